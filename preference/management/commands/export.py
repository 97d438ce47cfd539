from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from preference.checking import measures
from preference.core.display import printable
from preference.core.errors import UserError
from preference.core.formats import FORMATS
from preference.core.schemas import Defect
from preference.db.locks import writing
from preference.exports import card, delivery, freezing
from preference.exports.choices import Choices
from preference.management import waiting
from preference.management.terminal import ProductCommand, add_json_option, json_line, positive
from preference.models import Export, Project, Run
from preference.projects import catalog
from preference.runs import files


class Command(ProductCommand):
    help = "Freeze a project's approved pairs and write them to a folder, for a trainer."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project")
        what = parser.add_mutually_exclusive_group(required=True)
        what.add_argument("--format", choices=FORMATS)
        what.add_argument("--again", type=positive, metavar="N", help="write the files of an earlier export")
        parser.add_argument("--out", required=True, type=Path, metavar="DIR", help="a new or empty folder")
        defects = [defect.value for defect in Defect]
        parser.add_argument("--defect", action="append", default=[], choices=defects, metavar="NAME")
        parser.add_argument("--run", action="append", default=[], type=positive, metavar="N")
        parser.add_argument("--reviewed", action="store_true", help="only pairs that people reviewed")
        parser.add_argument(
            "--balanced", action="store_true", help="drop pairs until surface cues tell nothing"
        )
        parser.add_argument("--parquet", action="store_true", help="write Parquet files too (TRL formats)")
        add_json_option(parser)

    def handle(self, *args: Any, out: Path, **options: Any) -> None:
        project = catalog.named(options["project"])
        delivery.check_folder(out)
        with delivery.new_folder(out) as folder:
            number = options["again"] or self.freeze(project, options, folder).pk
            if not (export := Export.objects.filter(run__project=project, run=number).first()):
                raise UserError(f"The project has no export {number}.")
            if not any(folder.iterdir()):
                delivery.write_files(export, folder)
        summary = export.summary
        if options["json"]:
            self.say(json_line({"export": number, "out": printable(str(out)), **summary}))
            return
        rows = ", ".join(f"{count:,} {split}" for split, count in summary["rows"].items())
        self.say(f"Export {number}: {summary['pairs']:,} pairs in {out} ({rows} rows).")
        self.say("\n".join(card.notes(summary)))
        self.say(f"Blind probe: {measures.probe_text(summary['blind_probe'])}.")
        self.say(f"The project's error rate: {measures.error_rate_text(summary['error_rate'])}.")

    def freeze(self, project: Project, options: dict[str, Any], folder: Path) -> Run:
        choices = Choices(defects=options["defect"], runs=options["run"], **options)
        waiting.finish_abandoned(project)
        run = freezing.start(project, choices, reserved=True)
        with freezing.copying(run, folder):
            waiting.until_done(run)
        if run.state != Run.State.DONE:
            files.discard(run)
            with writing(project.pk):
                run.delete()
            raise UserError(f"The export failed, and nothing was written. {run.message}")
        return run
