"""Enqueueing jobs, storing their results, and moving their run on. `attempts` runs them."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import TypeVar

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from preference.db import sql
from preference.db.locks import writing_in_bulk
from preference.models import Job, JobKind, Report, Run
from preference.models.kinds import job_kinds

LEASE = timedelta(seconds=settings.KNOVARYN_LEASE_SECONDS)
R = TypeVar("R", bound=Report)
# Votes wait for a job's transaction, so its usual steps are plain SQL.
RUN_OF_LEASED = """SELECT r.state, r.message, CAST(r.report AS text) FROM preference_job j
    JOIN preference_run r ON r.id = j.run_id WHERE j.id = %s AND j.attempts = %s AND j.state = %s"""
JOBS_OF_RUN = "SELECT count(*) FROM preference_job WHERE run_id = %s"


class Superseded(Exception):
    """The job was stopped or has passed to another worker, so this attempt must store nothing."""


class Paused(Exception):
    """The run can't go on until a person acts. The message says what to do."""


def enqueue(run: Run, step: JobKind, *, reserved: bool = False, urgent: bool = False) -> Job:
    """`reserved` keeps workers off the job for a lease, because the caller will `perform` it.

    An `urgent` job, which a person waits for, goes first, and whatever the state of its run.
    """
    held = run.state == Run.State.STOPPED and not (urgent or step.is_free(run))
    job = Job(
        run=run,
        kind=step.kind,
        payload=step.model_dump(mode="json"),
        # Each run's first jobs go before any run's hundredth, so a large import holds nobody up.
        priority=-1 if urgent else sql.select(JOBS_OF_RUN, run.pk)[0][0],
        state=Job.State.HELD if held else Job.State.PENDING,
        due_at=timezone.now() + (LEASE if reserved else timedelta()),
    )
    return sql.create(job)


def last_untried(run: Run, kind: str) -> Job | None:
    """Inside `writing`. The run's latest job of this kind, if no worker has taken it yet."""
    latest = "id = (SELECT max(id) FROM preference_job WHERE run_id = %s AND kind = %s)"
    found = sql.instances(Job, f"{latest} AND attempts = 0 AND state = 'pending'", run.pk, kind)
    return found[0] if found else None


def still_leased(job: Job) -> QuerySet[Job]:
    """The job's row, unless it was stopped or has passed to another attempt."""
    return Job.objects.filter(pk=job.pk, attempts=job.attempts, state=Job.State.RUNNING)


def still_wanted(job: Job) -> None:
    """For long work that stores nothing on the way: raises once the run is stopped."""
    if not still_leased(job).exists():
        raise Superseded


@contextmanager
def storing(job: Job, report_type: type[R]) -> Iterator[R]:
    """A transaction for part of a job's result. Yields the run's report, and saves it and `job.step`."""
    run = job.run
    with writing_in_bulk(run.project_id):
        if not (found := sql.select(RUN_OF_LEASED, job.pk, job.attempts, Job.State.RUNNING.value)):
            raise Superseded
        [(run.state, run.message, stored)] = found
        run.report = json.loads(stored)
        yield (report := report_type.of(run))
        job.payload, job.failures, job.due_at = job.step.model_dump(mode="json"), 0, timezone.now() + LEASE
        sql.save(job, ["payload", "failures", "due_at"])
        run.report = report.as_stored()
        sql.save(run, ["report", "message"])


@contextmanager
def finishing(job: Job, report_type: type[R]) -> Iterator[R]:
    """The transaction for the last of a job's result. After it, the job is gone."""
    with writing_in_bulk(job.run.project_id):
        with storing(job, report_type) as report:
            yield report
        still_leased(job).delete()
        advance_run(job)


def leave_failed(run: Run, step: JobKind, message: str) -> None:
    """Inside `finishing`: the part that couldn't be done fails the run, and `resume` tries it again."""
    run.jobs.filter(pk=enqueue(run, step).pk).update(state=Job.State.FAILED)
    run.message = message


def serve_waiting(run: Run) -> bool:
    """Whether waiting jobs will be served. If nothing else is left to do, the job for that is enqueued."""
    if not run.jobs.filter(state=Job.State.WAITING).exists():
        return False
    serving = next(kind for kind in job_kinds().values() if kind.serves_waiting)
    if run.jobs.filter(kind=serving.kind, state=Job.State.FAILED).exists():
        return False  # the run fails, and `resume` tries that job again
    if run.state == Run.State.RUNNING and not run.jobs.open().exists():
        enqueue(run, serving())
    return True


def wake(run: Run, job_ids: Iterable[int]) -> None:
    for ids in sql.batches(job_ids, 500):
        run.jobs.filter(pk__in=ids, state=Job.State.WAITING).update(
            state=Job.State.PENDING, due_at=timezone.now(), sent_until=timezone.now()
        )


def wait(run: Run, message: str) -> None:
    """Inside `finishing`: nothing can be done until a person brings results."""
    run.state, run.message = Run.State.WAITING, message
    run.save(update_fields=["state", "message"])


def advance_run(ended: Job) -> None:
    run = ended.run
    if run.state != Run.State.RUNNING or run.jobs.open().exists() or serve_waiting(run):
        return
    failed, planner = run.jobs.exists(), run.traits.planner
    if planner and ended.kind != planner.kind and not failed:
        enqueue(run, planner())
        return
    run.state, run.finished_at = Run.State.FAILED if failed else Run.State.DONE, timezone.now()
    run.save(update_fields=["state", "finished_at"])


def hold(run: Run, state: Run.State, message: str = "") -> None:
    held = run.jobs.open()
    if state == Run.State.STOPPED:
        held = held.of_kind(lambda kind: not kind.is_free(run))
    held.update(state=Job.State.HELD)
    Run.objects.filter(pk=run.pk).update(state=state, message=message)
