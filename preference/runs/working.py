"""How a command gets its run done: by doing its jobs one after the other, as any helpers do too."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from django.db import Error, InterfaceError, OperationalError, connection

from preference.db.locks import writing
from preference.models import Job, Run, Worker
from preference.runs import attempts, processes, reservations

T = TypeVar("T")
DATABASE_PATIENCE_SECONDS = 60
MOST_HELPERS = 7
_SHORTEST_WAIT, _LONGEST_WAIT = 0.05, 0.25


def work_on(run: Run) -> None:
    """Returns when the run is no longer running."""
    idle_since = time.monotonic()

    def step() -> None:
        nonlocal idle_since
        if job := _next_job(run):
            attempts.perform(job.pk)
            idle_since = time.monotonic()
        else:  # less often as the wait goes on, since a local model may need the processor
            time.sleep(min(_LONGEST_WAIT, _SHORTEST_WAIT + (time.monotonic() - idle_since) / 20))
        run.refresh_from_db(fields=["state"])

    while run.state == Run.State.RUNNING:
        patiently(step)
    patiently(run.refresh_from_db)


def _next_job(run: Run) -> Job | None:
    reserved = run.jobs.of_kind(lambda kind: kind.runs_in_command).filter(state=Job.State.PENDING, failures=0)
    return reserved.first() or (None if _is_left_to_workers(run) else _next_due(run))


def _next_due(run: Run) -> Job | None:
    """The newest, which follows up on what this process has just read. But long jobs aren't left for last."""
    due = run.jobs.due()
    oldest_kinds = set(due.values_list("kind", flat=True)[: min(processes.cores(), 1 + MOST_HELPERS)])
    return due.first() if len(oldest_kinds) > 1 and not run.model else due.last()


def _is_left_to_workers(run: Run) -> bool:
    return not run.exclusive and Worker.objects.alive().exists()


@contextmanager
def helpers(run: Run, large: bool) -> Iterator[None]:
    """More processes that `work_on` the run. `large` says that there is enough work to pay for them."""
    count = processes.cores() - 1 if large and run.judges == ["rules"] else 0
    if "nli" not in run.judges and patiently(reservations.endpoints_of(run).filter(folder="").exists):
        count = 2  # while one job waits for its last replies, the others keep the model busy
    if count and patiently(lambda: _is_left_to_workers(run)):
        count = 0
    children = [processes.Child("assist", str(run.pk)) for _ in range(min(count, MOST_HELPERS))]
    try:
        with processes.stopping(*children):
            yield
    finally:
        for child in children:
            with suppress(Error), writing(run.project_id):
                attempts.release(run.jobs.filter(worker__startswith=f"{child.process.pid}@"))


def patiently(action: Callable[[], T]) -> T:
    """Tries again while the database is away."""
    deadline = None
    while True:
        try:
            return action()
        except (OperationalError, InterfaceError):
            deadline = deadline or time.monotonic() + DATABASE_PATIENCE_SECONDS
            if time.monotonic() > deadline:
                raise
            connection.close()
            time.sleep(0.5)
