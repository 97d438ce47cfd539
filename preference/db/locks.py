"""Taking turns to write."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import IO

from django.core.files import locks
from django.db import Error, OperationalError, connection, transaction

CHECKPOINT_SECONDS = 0.25
GIVES_WAY_SECONDS = 0.1  # no longer, so that no stream of votes stops the jobs
# The timeout frees the lock of a machine that has frozen or dropped off the network.
ADVISORY_LOCK = """SELECT pg_advisory_xact_lock(%s),
    set_config('idle_in_transaction_session_timeout', '2min', true)"""
_last_checkpoint = 0.0


def _lock_file(suffix: str) -> IO[bytes]:
    return open(f"{connection.settings_dict['NAME']}.{suffix}", "ab", buffering=0)  # noqa: PTH123


@contextmanager
def file_lock(suffix: str = "lock", how: int = locks.LOCK_EX) -> Iterator[None]:
    with _lock_file(suffix) as file:
        locks.lock(file, how)
        try:
            yield
        finally:
            locks.unlock(file)


@contextmanager
def _sqlite_turn() -> Iterator[None]:
    with file_lock("waiting.lock", locks.LOCK_SH), file_lock():
        yield


@contextmanager
def writing(project_id: int = 0) -> Iterator[None]:
    """A transaction in which nobody else changes the project. Keep it short: voters wait for it.

    One lock a project rules out lost updates and deadlocks alike. SQLite's own lock would do, but it
    is polled with growing pauses, so a vote would starve behind an import.
    """
    if connection.vendor == "postgresql":
        with transaction.atomic(savepoint=False), connection.cursor() as cursor:
            cursor.execute(ADVISORY_LOCK, [project_id])
            yield
    elif connection.in_atomic_block:
        yield
    else:
        with _sqlite_turn(), transaction.atomic():
            yield


@contextmanager
def writing_in_bulk(project_id: int) -> Iterator[None]:
    """`writing` for jobs. They queue behind a lock of their own, so a vote waits for one of them at most."""
    with preparing_in_bulk(project_id), writing(project_id):
        yield


@contextmanager
def preparing_in_bulk(project_id: int) -> Iterator[None]:
    """Begins the transaction of a `writing_in_bulk`, to insert rows that nothing points at yet.

    On PostgreSQL no vote waits for that. SQLite has one writer at a time.
    """
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute(ADVISORY_LOCK, [~project_id])
            yield
    else:
        with file_lock("jobs.lock"):
            _give_way()
            with writing(project_id):
                yield
            _checkpoint()  # the log starts over only if nobody writes meanwhile


def _give_way() -> None:
    """A file's lock has no queue, so a job could take it again before the vote that waits for it wakes."""
    deadline = time.monotonic() + GIVES_WAY_SECONDS
    with _lock_file("waiting.lock") as file:
        while not locks.lock(file, locks.LOCK_EX | locks.LOCK_NB) and time.monotonic() < deadline:
            time.sleep(0.001)
        locks.unlock(file)


def _checkpoint() -> None:
    """Left to itself, SQLite copies its log to the database inside a commit, while voters wait."""
    global _last_checkpoint
    if time.monotonic() - _last_checkpoint > CHECKPOINT_SECONDS:
        # It is refused while this connection reads, and can then wait for the next time.
        with suppress(OperationalError), connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(PASSIVE)")
        _last_checkpoint = time.monotonic()


@contextmanager
def renewing(seconds: float, renew: Callable[[], object]) -> Iterator[None]:
    """While the block runs, another thread calls `renew` this often. That must be one UPDATE of one row."""
    done = threading.Event()

    def repeat() -> None:
        while not done.wait(seconds):
            with suppress(Error):
                connection.ensure_connection()
                # Beside a busy thread this one is slow, and votes would wait for it. SQLite has one writer.
                with _sqlite_turn() if connection.vendor == "sqlite" else nullcontext():
                    renew()
            connection.close()

    thread = threading.Thread(target=repeat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join(1)  # so that a renewal under way doesn't outlast the block
