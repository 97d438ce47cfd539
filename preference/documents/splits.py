"""A project's memory of which split each passage, question and group belongs to."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from itertools import chain

from preference.core.splits.rows import SplitRow, assign_rows, keys_of, without_instructions
from preference.core.splits.shares import Shares
from preference.db import sql
from preference.models import Project, SplitKey

SHARES = """SELECT CAST(split_sizes AS text), CAST(split_sources AS text), split_giving
    FROM preference_project WHERE id = %s"""


def of_rows(project: Project, rows: Sequence[SplitRow]) -> list[str]:
    """A split for every row, which the project remembers. Call it inside `writing`."""
    return Draw(project, rows).keep(len(rows))


class Draw:
    """Splits for a batch of rows. They are drawn outside the lock, and kept a few at a time inside it."""

    def __init__(self, project: Project, rows: Sequence[SplitRow]) -> None:
        self._project, self._rows = project, without_instructions(rows)
        self._draw()

    def _draw(self) -> None:
        self._known, before = _recall(self._project, _keys(self._rows))
        after = deepcopy(before)
        self._splits = assign_rows(self._rows, self._known, after)
        self._unsaved: tuple[Shares, Shares] | None = before, after

    def keep(self, count: int) -> list[str]:
        """Inside `writing`: the next rows' splits. They are drawn again if another writer came between."""
        keys = _keys(self._rows[:count])
        with remembering(self._project, keys) as (known, shares):
            if not known.items() <= self._known.items() or (self._unsaved and self._unsaved[0] != shares):
                self._draw()
            known |= {key: self._known[key] for key in keys}
            if self._unsaved:
                shares.sizes, shares.sources = self._unsaved[1].sizes, self._unsaved[1].sources
        kept = self._splits[:count]
        self._rows, self._splits, self._unsaved = self._rows[count:], self._splits[count:], None
        return kept


def _keys(rows: Sequence[SplitRow]) -> set[int]:
    return set(chain.from_iterable(keys_of(rows)))


def _recall(project: Project, keys: Iterable[int]) -> tuple[dict[int, str], Shares]:
    [(sizes, sources, giving)] = sql.select(SHARES, project.pk)
    shares = Shares(json.loads(sizes), json.loads(sources), giving)
    return dict(sql.lookup(SplitKey, project.pk, "key", keys, "split")), shares


@contextmanager
def remembering(project: Project, keys: Iterable[int]) -> Iterator[tuple[dict[int, str], Shares]]:
    """The known splits of these keys, and the splits' shares. What the block adds to either is stored."""
    stored, shares = _recall(project, keys)
    yield (known := dict(stored)), shares
    added = [(project.pk, key, known[key]) for key in sorted(known.keys() - stored.keys())]
    sql.insert(SplitKey, ("project_id", "key", "split"), added)
    project.split_sizes, project.split_sources = shares.sizes, shares.sources
    project.split_giving = shares.giving
    sql.save(project, ["split_sizes", "split_sources", "split_giving"])
