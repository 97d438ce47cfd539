"""Reading a run's files of rows, a job for each and a batch at a time, and again once they are mapped."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from django.core.files.uploadedfile import UploadedFile
from django.db.models import Max

from preference.core import imports, limits
from preference.core.errors import Conflict, UserError
from preference.core.imports.rows import SkippedRow
from preference.db.locks import writing
from preference.imports.import_files import LocalFile, Upload, on_disk
from preference.imports.import_runs import WAITS_FOR_MAPPING, ImportReport, ListedRow, Problem, ReadsFiles
from preference.models import Job, JobKind, Run
from preference.models.kinds import job_kinds
from preference.runs import files, jobs, lifecycle

LISTED_ROWS = 1000


def names_of(given: Sequence["Path | UploadedFile[bytes]"]) -> list[str]:
    """Raises if an upload is too large."""
    for file in given:
        if not isinstance(file, Path):
            limits.check_size(file.size or 0, limits.IMPORT_BYTES, str(file.name))
    return [os.fsencode(file.name or "").decode(errors="replace") for file in given]


def receive(run: Run, given: Sequence["Path | UploadedFile[bytes]"], map_first: bool) -> None:
    """A path is read where it lies, so its job is reserved for the caller; an upload is stored first.

    With `map_first`, no upload is read until `remap` is called.
    """
    names = ReadsFiles.of(run).files
    places = [
        LocalFile.at(file, name)
        if isinstance(file, Path)
        else Upload(name=name, file=files.store(run, name, file).pk)
        for name, file in zip(names, given, strict=True)
    ]
    with writing(run.project_id):
        lifecycle.received(run)
        if map_first:
            jobs.wait(run, WAITS_FOR_MAPPING)
        else:
            _enqueue_next(run, places, 0)


def _enqueue_next(run: Run, waiting: Sequence[LocalFile | Upload], position: int) -> None:
    """One file after the other, so that it is always the later of two like pairs that is the duplicate."""
    if waiting:
        step = job_kinds()[run.kind].model_validate({"waiting": waiting, "position": position})
        jobs.enqueue(run, step, reserved=isinstance(waiting[0], LocalFile))


def remap(run: Run, mapping: Mapping[str, str]) -> None:
    """Read the uploads that wait, with their fields mapped."""
    with writing(run.project_id):
        run.refresh_from_db()
        if run.jobs.exists():
            raise Conflict("Wait until this import has ended.")
        kept = [Upload(name=file.name, file=file.pk) for file in run.files.all()]
        names, options, report = {place.name for place in kept}, ReadsFiles.of(run), ImportReport.of(run)
        report.problems = [problem for problem in report.problems if problem.file not in names]
        report.save(run)
        options.mapping = dict(mapping)
        options.save(run)
        _enqueue_next(run, kept, run.pairs.aggregate(last=Max("position", default=0))["last"] + 1)
        lifecycle.resume(run)


class ReadRows(JobKind):
    """A subclass has the `kind` of its run."""

    runs_in_command = True  # a worker may not see the command's files

    waiting: list[LocalFile | Upload]  # this job's file comes first
    position: int
    done: int = 0

    def read(self, job: Job, path: Path, name: str) -> None:
        """Store each of the file's `batches`, and `count` it in the same transaction."""
        raise NotImplementedError

    def count(self, report: ImportReport, batch: Sequence[object]) -> None:
        skipped = [row for row in batch if isinstance(row, SkippedRow)]
        self.done += len(batch)
        report.rows.update(read=len(batch))
        report.skipped.update(row.cause for row in skipped)
        report.skipped_rows += [
            ListedRow(file=self.waiting[0].name, line=row.line, cause=row.cause, detail=row.detail)
            for row in skipped[: LISTED_ROWS - len(report.skipped_rows)]
        ]

    def perform(self, job: Job) -> None:
        run, (place, *waiting), problem = job.run, self.waiting, None
        try:
            with on_disk(run, place) as path:
                self.read(job, path, place.name)
        except imports.UnknownShape as error:
            problem = Problem(file=place.name, cause=str(error), fields=list(error.fields))
        except UserError as error:
            problem = Problem(file=place.name, cause=str(error))
        with jobs.finishing(job, ImportReport) as report:
            if problem:
                report.problems.append(problem)
            if isinstance(place, Upload) and (not problem or problem.fields is None):
                files.discard(run, place.file)
            _enqueue_next(run, waiting, self.position + self.done)
