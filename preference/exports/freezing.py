"""The export run: from a lead's choices to files in the database."""

import hashlib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User

from preference import files, jobs, measures, records, runs, scratch, summaries, tallies
from preference.core.errors import UserError
from preference.core.formats import FORMATS
from preference.core.formats.training import kto_weights
from preference.core.splits import SPLITS
from preference.database import writing
from preference.exports import card
from preference.exports.choices import Choices, held_back_ties, unbalancing, wanted, with_partners
from preference.exports.writing import Writer
from preference.models import Export, Job, Project, Run


def start(project: Project, choices: Choices, by: User | None = None, *, reserved: bool = False) -> Run:
    if choices.parquet and not FORMATS[choices.format].parquet:
        having = [name for name, format in FORMATS.items() if format.parquet]
        raise UserError(f"Parquet is for {' and '.join(having)}.")
    if not wanted(project, choices).exists():
        among = " among those chosen" if choices.described() else ""
        states = summaries.states_line(tallies.states_of(project))
        raise UserError(f"There is no approved pair to export{among}. The project has {states}")
    with writing(project.pk):
        run = runs.create(project, Run.Kind.EXPORT, by, options=choices.model_dump(mode="json"))
        jobs.enqueue(run, "export", reserved=reserved)
    return run


def write_export(job: Job) -> None:
    run = job.run
    files.discard(run)  # what an earlier attempt left
    with scratch.folder() as folder:
        summary = _write_rows(job, folder)
        texts = FORMATS[summary["format"]].descriptors(list(summary["rows"]))
        for name, text in (texts | {"README.md": card.render(run.project.name, summary)}).items():
            (folder / name).write_text(text, encoding="utf-8")
        paths = sorted(folder.iterdir())
        with ThreadPoolExecutor(1) as other_core:
            checksums = other_core.map(_checksum, paths)
            stored = [_store(run, path) for path in paths]
            summary["checksums"] = {path.name: value for path, value in zip(paths, checksums, strict=True)}
        listing = folder / "SHA256SUMS"
        listing.write_text("".join(f"{value}  {name}\n" for name, value in summary["checksums"].items()))
        stored.append(_store(run, listing))
    with jobs.finishing(job):
        run.files.exclude(pk__in=stored).delete()
        Export.objects.create(run=run, format=summary["format"], summary=summary)


def _store(run: Run, path: Path) -> int:
    with path.open("rb") as source:
        return files.store(run, path.name, source).pk


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _write_rows(job: Job, folder: Path) -> dict[str, Any]:
    project, choices = job.run.project, Choices.model_validate(job.run.options)
    pairs = with_partners(wanted(project, choices), choices)
    dropped, cues = unbalancing(pairs, choices) if choices.balanced else (set(), Counter[str]())
    with Writer(folder, choices) as writer:
        # The order of a hash is a shuffle, and the same one each time.
        for batch in records.in_batches(pairs.order_by("fingerprint")):
            for record in batch:
                if record.id not in dropped:
                    writer.add(record)
            writer.flush()
        writer.flush(last=True)

    left_out = writer.left_out + Counter({f"dropped to balance {cue}": count for cue, count in cues.items()})
    coupled = wanted(project, choices).exclude(partner=None)
    alone = coupled.count() - with_partners(coupled, choices).count()
    left_out += Counter(
        {f"its counterweight or partner is not {'reviewed' if choices.reviewed else 'approved'}": alone}
    )
    left_out += Counter(
        {
            "it is a tie with a hard fault, sensitive data or an order to a model": held_back_ties(
                project, choices
            )
        }
    )
    if not writer.rows:
        causes = "; ".join(f"{cause} ({count:,})" for cause, count in left_out.items())
        raise UserError(f"No pair is left to export: {causes}.")
    return _summary(job.run, choices, writer, left_out)


def _summary(run: Run, choices: Choices, writer: Writer, left_out: Counter[str]) -> dict[str, Any]:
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
        "cut_rows": writer.cut,
        "defects": {name or "unlabelled": count for name, count in writer.defects.most_common()},
        "sources": [(names[pk] if pk else "imported", count) for pk, count in writer.documents.most_common()],
        "policies": policies,
        "error_rate": measures.error_rate(tallies.Counts(run.project, "audit_result", "reason")),
        "blind_probe": measures.probe(writer.sample, by_defect=False),
    }
    if writer.format.labelled_row:
        true, false = writer.labels[True], writer.labels[False]
        summary["kto"] = {"desirable": true, "undesirable": false, **kto_weights(true, false)}
    return summary
