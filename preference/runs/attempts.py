"""Doing a job exactly once, however often it is delivered and whoever dies on the way."""

import logging
import os
import socket
from contextlib import suppress
from datetime import timedelta

from django.db import Error, InterfaceError, OperationalError, connection
from django.db.models import QuerySet
from django.utils import timezone

from preference.core.endpoints.chat import Deferred
from preference.core.errors import UserError
from preference.db import sql
from preference.db.locks import renewing, writing
from preference.models import Job, Project, Run
from preference.models.kinds import job_kinds
from preference.runs import jobs
from preference.runs.jobs import LEASE, Paused, Superseded

logger = logging.getLogger(__name__)

MAX_FAILURES = 3
PROJECT_OF_JOB = """SELECT r.project_id FROM preference_job j
    JOIN preference_run r ON r.id = j.run_id WHERE j.id = %s"""


def worker_name() -> str:
    """Shared by a Celery worker and its pool, so that it can hand back their jobs when it stops."""
    return os.environ.get("KNOVARYN_WORKER") or f"{os.getpid()}@{socket.gethostname()}"


def perform(job_id: int) -> None:
    if connection.errors_occurred:
        connection.close_if_unusable_or_obsolete()
    if not (job := _claim(job_id)):
        return
    try:
        with renewing(LEASE.total_seconds() / 4, lambda: _renew(job)):
            try:
                job.step.perform(job)
            except Deferred:
                _defer(job)
    except Superseded:
        pass
    except Paused as pause:
        with writing(job.run.project_id):
            if jobs.still_leased(job).exists():
                jobs.hold(job.run, Run.State.PAUSED, str(pause))
    except UserError as error:
        _fail(job, str(error), final=True)
    except OSError as error:
        _fail(job, f"{error.strerror or error}.")
    except (OperationalError, InterfaceError) as error:
        message = f"The database can't be used: {str(error).partition(chr(10))[0].rstrip('.')}."
        logger.warning("Job %s (%s) was interrupted. %s", job.pk, job.kind, message)
        connection.close()
        _fail(job, message)
    except Exception as error:
        logger.exception("Job %s (%s) failed", job.pk, job.kind)
        _fail(
            job,
            f"The step '{job.kind}' failed with {type(error).__name__}. The worker's log has the details.",
        )
    except KeyboardInterrupt:
        release(jobs.still_leased(job))
        raise


def _claim(job_id: int) -> Job | None:
    if not (found := sql.select(PROJECT_OF_JOB, job_id)):
        return None
    [(project_id,)] = found
    with writing(project_id):
        job = next(iter(sql.instances(Job, "id = %s AND state IN ('pending', 'running')", job_id)), None)
        if not job or (job.state == Job.State.RUNNING and job.due_at > timezone.now()):
            return None
        [job.run] = sql.instances(Run, "id = %s", job.run_id)
        [job.run.project] = sql.instances(Project, "id = %s", project_id)
        job.failures += job.state == Job.State.RUNNING
        if job.failures >= MAX_FAILURES:
            _give_up(job, f"The step '{job.kind}' ended its worker {MAX_FAILURES} times. Is memory short?")
            return None
        job.state, job.worker, job.due_at = Job.State.RUNNING, worker_name(), timezone.now() + LEASE
        job.attempts += 1
        job.sent_until = timezone.now()
        sql.save(job, ["state", "worker", "due_at", "attempts", "failures", "sent_until"])
        return job


def _renew(job: Job) -> None:
    jobs.still_leased(job).update(due_at=timezone.now() + LEASE)


def _defer(job: Job) -> None:
    """The job is run again from its start when replies are in."""
    with writing(job.run.project_id):
        jobs.still_wanted(job)
        for record in job.before_waiting:
            record()
        jobs.still_leased(job).update(state=Job.State.WAITING, failures=0)
        job.run.refresh_from_db(fields=["state"])
        jobs.serve_waiting(job.run)


def _fail(job: Job, message: str, final: bool = False) -> None:
    # With the database away too, the lease runs out and the job is tried again all the same.
    with suppress(Error), writing(job.run.project_id):
        if not jobs.still_leased(job).exists():
            return
        if final or job.failures + 1 >= MAX_FAILURES:
            _give_up(job, message)
        else:
            retry_at = timezone.now() + timedelta(seconds=1 + job.failures)
            jobs.still_leased(job).update(state=Job.State.PENDING, failures=job.failures + 1, due_at=retry_at)


def _give_up(job: Job, message: str) -> None:
    if job_kinds()[job.kind].never_given_up:
        later = timezone.now() + 4 * LEASE
        Job.objects.filter(pk=job.pk).update(state=Job.State.PENDING, failures=0, due_at=later)
        return
    Job.objects.filter(pk=job.pk).update(state=Job.State.FAILED)
    Run.objects.filter(pk=job.run_id).update(message=message)
    # An edit is checked under a run that ended long ago; it must show the failure too.
    Run.objects.filter(pk=job.run_id, state=Run.State.DONE).update(state=Run.State.RUNNING)
    job.run.refresh_from_db(fields=["state"])
    jobs.advance_run(job)


def release(running: QuerySet[Job]) -> None:
    """Hand back jobs at once, and not as failures, when their worker is stopped on purpose."""
    running.filter(state=Job.State.RUNNING).update(state=Job.State.PENDING, due_at=timezone.now())
