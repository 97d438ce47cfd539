"""A command's wait for its run. With no worker about, the command does the jobs itself."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import Event, Thread

from django.db import DatabaseError, InterfaceError, connection

from preference import jobs, processes, runs, summaries
from preference.core.errors import UserError
from preference.database import writing
from preference.models import Job, Run, Worker

DATABASE_PATIENCE_SECONDS = 60
# These read or write the command's own files, and are quickest without a hand-over.
OWN_KINDS = ("import", "export")


def until_done(run: Run, large: bool = False) -> None:
    """`large` says that there is enough work to pay for starting a worker on the other cores."""
    extra = []
    slots = min(processes.cores() - 1, 7) if large and run.judges == ["rules"] else 0
    if run.model and run.makes_pairs and "nli" not in run.judges:
        slots = 2  # while one job waits for its last replies, the others keep the model busy
    if slots and not Worker.objects.alive().exists():
        extra = [processes.Child("worker", "--run", str(run.pk), "--processes", str(slots), REDIS_URL="")]
    try:
        with processes.stopping(*extra), _progress_bar(run):
            _work(run)
    except KeyboardInterrupt:
        runs.stop(run)
        print(f"\nStopped. `knovaryn resume {run.project.name}` goes on from here.", file=sys.stderr)
        raise
    finally:
        with suppress(DatabaseError), writing(run.project_id):
            for child in extra:
                jobs.release(run.jobs.filter(worker__startswith=f"{child.process.pid}@"))


def _work(run: Run) -> None:
    reached = time.monotonic()
    while run.state == Run.State.RUNNING:
        try:
            if job_id := _next_job(run):
                jobs.perform(job_id)
            else:
                time.sleep(0.05)
            run.refresh_from_db()
            reached = time.monotonic()
        except (DatabaseError, InterfaceError):
            if time.monotonic() - reached > DATABASE_PATIENCE_SECONDS:
                raise
            connection.close()
            time.sleep(1)


def _next_job(run: Run) -> int | None:
    own = run.jobs.filter(state=Job.State.PENDING, failures=0, kind__in=OWN_KINDS).first()
    job = own or (None if Worker.objects.alive().exists() else run.jobs.due().last())
    return job.pk if job else None


def raise_unless_done(run: Run) -> None:
    if run.state != Run.State.DONE:
        advice = f"`knovaryn resume {run.project.name}` goes on from here."
        raise UserError(f"The run is {run.state}. {run.message} {advice}".replace("  ", " "))


@contextmanager
def _progress_bar(run: Run) -> Iterator[None]:
    if not sys.stderr.isatty():
        yield
        return
    done = Event()
    with bar(run.get_kind_display()) as show:

        def watch() -> None:
            while not done.wait(0.25):
                with suppress(DatabaseError):
                    show(*summaries.progress(Run.objects.get(pk=run.pk)))
            connection.close()

        watcher = Thread(target=watch, daemon=True)
        watcher.start()
        try:
            yield
        finally:
            done.set()
            watcher.join()


@contextmanager
def bar(label: str) -> Iterator[Callable[[int, int | None], None]]:
    """Yields a function that takes how much is done, of how much. It shows on a terminal only."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = (label, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task(label, total=None)
        yield lambda done, total: progress.update(task, completed=done, total=total)
