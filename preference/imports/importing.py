"""Import runs: a job for each file, which stores it a batch at a time while others check the pairs."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import asdict
from functools import partial
from pathlib import Path

from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile

from preference.authoring import creating
from preference.checking import judge_registry
from preference.core.errors import UserError
from preference.core.imports.batches import ReadyRow, ready_batches
from preference.core.imports.rows import SkippedRow
from preference.core.policy import Policy
from preference.db import sql
from preference.db.locks import preparing_in_bulk
from preference.documents import splits
from preference.endpoints.choice import BUILT_IN, ModelChoice
from preference.imports import reading, trusting
from preference.imports.import_runs import Import, ImportReport
from preference.models import Job, Pair, Project, Run
from preference.runs import ahead, jobs, lifecycle, pacing

LARGE_BYTES = 10 * 2**20


def start(
    project: Project,
    given: Sequence["Path | UploadedFile[bytes]"],
    *,
    judges: Sequence[str] = (),
    policy: Policy | None = None,
    mapping: Mapping[str, str] | None = None,
    trust_labels: bool = False,
    map_first: bool = False,
    by: User | None = None,
    choice: ModelChoice = BUILT_IN,
) -> Run:
    """See `reading.receive` for paths and for `map_first`."""
    if not given:
        raise UserError("Choose at least one file.")
    run = lifecycle.create(
        project,
        Import(files=reading.names_of(given), mapping=dict(mapping or {}), trust_labels=trust_labels),
        by,
        policy,
        judges=judge_registry.checked_names(judges),
        **asdict(choice),
    )
    reading.receive(run, given, map_first)
    return run


class ReadFile(reading.ReadRows):
    kind = Import.kind

    def read(self, job: Job, path: Path, name: str) -> None:
        options = Import.of(job.run)
        call = partial(ready_batches, path, name, options.mapping, options.trust_labels, self.done)
        with ahead.reading(call) if is_large([path]) else closing(call()) as batches:
            for batch in batches:
                _store(job, self, batch, options.trust_labels)


def is_large(paths: Iterable[Path]) -> bool:
    """Whether more processes are worth starting."""
    return sum(path.stat().st_size for path in paths) > LARGE_BYTES


def _store(job: Job, step: ReadFile, batch: list[ReadyRow | SkippedRow], trusted: bool) -> None:
    """The whole batch gets its splits at once, so they don't depend on the size of its parts."""
    run, read = job.run, [row for row in batch if isinstance(row, ReadyRow)]
    there = dict(sql.lookup(Pair, run.project_id, "identity", (row.pair.identity for row in read), "id"))
    draw = splits.Draw(run.project, [row.keys for row in read if row.pair.identity not in there])
    for part in pacing.parts(run.project_id, batch):
        own = [row for row in part if isinstance(row, ReadyRow)]
        new = [row for row in own if row.pair.identity not in there]
        pairs = [row.pair for row in new]
        with preparing_in_bulk(run.project_id):
            texts = creating.store_texts(pairs)
            with jobs.storing(job, ImportReport) as report:
                for pair, split in zip(pairs, draw.keep(len(pairs)), strict=True):
                    pair.split = split
                added = creating.store(run, pairs, step.position + step.done, texts=texts)
                if trusted:
                    earlier = [there[row.pair.identity] for row in own if row.pair.identity in there]
                    report.rows["newly_trusted"] += trusting.trust(run, earlier)
                report.unused = sorted({*report.unused, *(name for row in new for name in row.unused)})
                step.count(report, part)
                trimmed = sum([row.trimmed for row in new])
                report.rows.update(already_there=len(own) - len(added), trimmed=trimmed)
