"""Which runs a command is waiting for, and which of them it keeps from the workers."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar

from django.db import Error
from django.db.models import QuerySet
from django.utils import timezone

from preference.db.locks import renewing, writing
from preference.models import Endpoint, Project, Run, Worker
from preference.runs import jobs

RENEW_SECONDS = 1
_in_command = ContextVar("in_command", default=False)


@contextmanager
def as_command() -> Iterator[None]:
    """The runs that are made in this block are reserved from before any worker can see them."""
    token = _in_command.set(True)
    try:
        yield
    finally:
        _in_command.reset(token)


def reserve_if_in_command(run: Run) -> None:
    if _in_command.get():
        reserve(run)


def endpoints_of(run: Run) -> QuerySet[Endpoint]:
    return Endpoint.objects.filter(name__in=run.endpoint_names)


def reserve(run: Run) -> None:
    """A run that needs a key is exclusive if this shell has it, because a server's worker may not."""
    variables = endpoints_of(run).values_list("key_env", flat=True)
    needed = [name for name in variables if name]
    with writing(run.project_id):
        run.exclusive = bool(needed) and all(os.environ.get(name) for name in needed)
        run.reserved_until = timezone.now() + jobs.LEASE
        run.save(update_fields=["exclusive", "reserved_until"])


@contextmanager
def reserved(run: Run) -> Iterator[None]:
    """Renews what `reserve` began."""
    row = Run.objects.filter(pk=run.pk)

    def renew() -> None:
        row.update(reserved_until=timezone.now() + jobs.LEASE)

    try:
        with renewing(RENEW_SECONDS, renew):
            yield
    finally:
        with suppress(Error), writing(run.project_id):
            row.update(reserved_until=None)


def without_worker(project: Project) -> QuerySet[Run]:
    running = project.runs.filter(state=Run.State.RUNNING).order_by("pk")
    return running.none() if Worker.objects.alive().exists() else running


def is_abandoned(run: Run) -> bool:
    """Waits to see whether a command renews its reservation, or lets it run out."""
    same = Run.objects.filter(pk=run.pk, state=Run.State.RUNNING, reserved_until=run.reserved_until)
    while same.exists():
        if not run.reserved_until or run.reserved_until < timezone.now():
            return True
        time.sleep(0.1)
    return False
