"""What an export holds and what it left out, for its card, its page and the command."""

from collections import Counter
from typing import Any

from preference.checking import measures
from preference.core.errors import UserError
from preference.core.formats.training import kto_weights
from preference.core.splits import SPLITS
from preference.db import sql
from preference.exports import changes
from preference.exports.choices import Choices, held_back_ties, partner_is_fit, wanted
from preference.exports.writing import Writer
from preference.models import Job, Project, Run
from preference.pairs import tallies


def summarise(
    run: Run, choices: Choices, writer: Writer, balanced_on: Counter[str], unfit: Counter[str]
) -> dict[str, Any]:
    """`balanced_on` counts the pairs dropped for each cue, and `unfit` the labelled answers left out."""
    left_out = writer.left_out + _never_offered(run.project, choices, balanced_on)
    if not writer.rows:
        causes = "; ".join(f"{cause} ({count:,})" for cause, count in (left_out + unfit).items())
        raise UserError(f"No pair is left to export: {causes}.")
    names = dict(run.project.documents.values_list("pk", "name"))
    policies = []
    for values in (
        run.project.runs.filter(pk__in=writer.runs).order_by("pk").values_list("routing_policy", flat=True)
    ):
        policies += [] if values in policies else [values]
    summary = {
        "format": choices.format,
        "parquet": choices.parquet,
        "choices": choices.described(),
        "date": run.created_at.date().isoformat(),
        "pairs": writer.defects.total(),
        "reviewed": writer.reviewed,
        "rows": {split: writer.rows[split] for split in SPLITS if writer.rows[split]},
        "left_out": dict(left_out.most_common()),
        "held_out_sharing_a_passage": writer.overlap.rows_sharing(),
        "cut_rows": writer.cut,
        "max_length": writer.max_length,
        "rows_with_earlier_turns": writer.conversations,
        "changes": changes.since_last(run, choices, writer.written),
        "unfinished_runs": _unfinished(run.project),
        "defects": {name or "unlabelled": count for name, count in writer.defects.most_common()},
        "sources": [(names[pk] if pk else "imported", count) for pk, count in writer.documents.most_common()],
        "policies": policies,
        "error_rate": measures.error_rate(tallies.Counts(run.project, "audit_result", "reason")),
        "blind_probe": writer.blind_probe(),
    }
    if writer.answers or unfit:
        summary["real_answers"] = {"pairs": writer.students, "unpaired": writer.unpaired, "left_out": unfit}
        of = (run.project.answers.filter(pk__in=ids) for ids in sql.batches(writer.answers, 900))
        summary["answer_files"] = sorted(
            {name for some in of for name in some.values_list("file", flat=True)}
        )
    if writer.format.labelled_row:
        true, false = writer.labels[True], writer.labels[False]
        summary["kto"] = {"desirable": true, "undesirable": false, **kto_weights(true, false)}
    return summary


def _unfinished(project: Project) -> list[str]:
    """The runs with work left that could still change what is approved."""
    runs = project.runs.filter(pk__in=Job.objects.values("run")).exclude(kind__in=["export", "preview"])
    return [
        f"{run} ({'checking an edit' if run.state == 'done' else run.state})" for run in runs.order_by("pk")
    ]


def _never_offered(project: Project, choices: Choices, balanced_on: Counter[str]) -> Counter[str]:
    """Why wanted pairs didn't reach the writer."""
    causes = Counter({f"dropped to balance {cue}": count for cue, count in balanced_on.items()})
    coupled = wanted(project, choices).exclude(partner=None)
    fit = "reviewed" if choices.reviewed else "approved"
    alone, ties = coupled.exclude(partner_is_fit(choices)).count(), held_back_ties(project, choices)
    causes[f"the counterweight or partner is not {fit}"] = alone
    causes["it is a tie with a hard fault or with text that a filter flagged"] = ties
    return causes
