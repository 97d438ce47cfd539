from argparse import ArgumentParser, RawDescriptionHelpFormatter
from pathlib import Path
from typing import Any

from preference.checking import judge_registry
from preference.core.errors import UserError
from preference.core.imports.row_store import UNPAIRED
from preference.imports import importing
from preference.management import reporting, waiting
from preference.management.terminal import (
    ProductCommand,
    add_run_options,
    assignments,
    model_choice,
    raise_problems,
    require_files,
)
from preference.projects import catalog

MAPPING = """ways to map the answers:
  chosen=F rejected=F     one field always holds the better answer
  answers=F,F or a list   with one of:
    winner=F                names the better one; winner_values=1,0 gives the value for each answer
    scores=F,F or a list    higher is better
    ranks=F,F or a list     lower is better
    signed_preference=F     under 0 for the first, over 0 for the second
  ranked_answers=F        a list, best first
  completion=F            one answer a row, with scores=F, ranks=F or a true or false label=F

Also: prompt, system, history, input, evidence, id, group, rejected_defect, expected_preference_margin.
A field inside objects is written as completions.response."""


class Command(ProductCommand):
    help = "Import pairs from JSONL, JSON, CSV, TSV, xlsx or Parquet, and check and route them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project")
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument(
            "--map", action="append", default=[], metavar="OURS=YOURS", help="name a field, as in chosen=good"
        )
        parser.add_argument(
            "--trust-labels",
            action="store_true",
            help="count each label as a verdict, and judge length and form over the whole set",
        )
        add_run_options(parser)
        parser.epilog, parser.formatter_class = MAPPING, RawDescriptionHelpFormatter

    def handle(self, *args: Any, files: list[Path], **options: Any) -> None:
        policy = catalog.policy_of(options["project"]).changed(assignments(options["set"], "--set"))
        judges, mapping = judge_registry.checked_names(options["judge"]), assignments(options["map"], "--map")
        require_files(files)
        project = catalog.named_or_new(options["project"])
        run = importing.start(
            project,
            files,
            judges=judges,
            policy=policy,
            mapping=mapping,
            trust_labels=options["trust_labels"],
            choice=model_choice(options),
        )
        waiting.until_done(run, large=importing.is_large(files))
        result = reporting.report(self, run, options["json"])
        raise_problems(result["problems"])
        if not (result["pairs"] or result["already_there"]):
            causes = "; ".join(f"{cause} ({count:,})" for cause, count in result["skipped"].items())
            advice = " `knovaryn correct` takes single labelled answers." * (UNPAIRED in result["skipped"])
            raise UserError(f"No row gave a pair{f': {causes}' if causes else ''}.{advice}")
