"""Large transactions are quickest, but a vote waits for each. So jobs take small ones while people review."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import TypeVar

from django.db import connection
from django.utils import timezone

from preference.db import sql
from preference.models import Project

T = TypeVar("T")
ROWS_BESIDE_VOTERS = {"sqlite": 30, "postgresql": 60}  # they take about as long as a vote
PRESENCE = timedelta(minutes=2)


def note_reviewing(project: Project) -> None:
    """Inside `writing`. Most calls write nothing."""
    now = timezone.now()
    if not project.reviewed_at or project.reviewed_at < now - PRESENCE / 2:
        Project.objects.filter(pk=project.pk).update(reviewed_at=now)


def rows_at_once(project_id: int, most: int) -> int:
    """SQLite has one lock for all projects."""
    query = "SELECT id FROM preference_project WHERE reviewed_at > %s"
    reviewed = sql.select(query, sql.time_value(timezone.now() - PRESENCE))
    voters_wait = (project_id,) in reviewed if connection.vendor == "postgresql" else reviewed
    return min(most, ROWS_BESIDE_VOTERS[connection.vendor]) if voters_wait else most


def parts(project_id: int, rows: Sequence[T]) -> Iterator[Sequence[T]]:
    """The rows for each transaction. There is at least one."""
    size = rows_at_once(project_id, len(rows))
    for start in range(0, len(rows), size) if rows else [0]:
        yield rows[start : start + size]
