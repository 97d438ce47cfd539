"""Which pairs are duplicates, and which contradict one another. Only `states` acts on it."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from preference.core.reasons import Reason
from preference.core.routing import Ruling
from preference.db import sql
from preference.models import Pair

DUPLICATE, CONTRADICTION = int(Reason.DUPLICATE), int(Reason.CONTRADICTION)
CLASHES = DUPLICATE | CONTRADICTION
WITHDRAWN = int(Reason.WITHDRAWN)


class Entry(NamedTuple):
    """As much of a pair as comparing needs."""

    id: int
    revision_id: int
    fingerprint: int
    flags: int = 0
    ruling: str = ""
    state: str = ""

    @classmethod
    def of(cls, pair: Pair) -> "Entry":
        return cls(pair.pk, pair.revision_id, pair.fingerprint, pair.flags, pair.ruling, pair.state)


def stored_like(project_id: int, fingerprints: Iterable[int]) -> dict[int, Entry]:
    """By id, the pairs that have one of these texts, with either preference."""
    among, marks = sql.among({mark ^ side for mark in fingerprints for side in (0, 1)})
    columns = ", ".join(Entry._fields)
    query = f"SELECT {columns} FROM preference_pair WHERE project_id = %s AND fingerprint IN ({among})"
    return {row[0]: Entry._make(row) for row in sql.select(query, project_id, *marks)}


def flags_of(entries: Iterable[Entry], arriving: Collection[int]) -> dict[int, int]:
    """The clashes of each pair that isn't withdrawn. `arriving` are new, restored or have new text."""
    alike = defaultdict(list)
    for entry in entries:
        if not entry.flags & WITHDRAWN:
            alike[entry.fingerprint].append(entry)
    flags = {}
    for mark, group in alike.items():
        original = group[0] if len(group) == 1 else _original(group, arriving)
        opposed = CONTRADICTION if mark ^ 1 in alike else 0
        for entry in group:
            flags[entry.id] = opposed if entry is original else opposed | DUPLICATE
    return flags


def _original(group: list[Entry], arriving: Collection[int]) -> Entry:
    """The oldest text, but a pair that people have decided on keeps its place."""

    def rank(entry: Entry) -> tuple[bool, bool, int]:
        if entry.id in arriving:
            return False, True, entry.revision_id
        return bool(entry.flags & DUPLICATE), entry.ruling in (Ruling.NONE, Ruling.REVIEW), entry.revision_id

    return min(group, key=rank)


def approved_opposite(pair: Pair) -> int | None:
    """The id of the approved pair with the same text and the other preference."""
    others = stored_like(pair.project_id, [pair.fingerprint]).values() if pair.flags & CONTRADICTION else ()
    return next((e.id for e in others if e.fingerprint != pair.fingerprint and e.state == "approved"), None)
