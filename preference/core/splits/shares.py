"""Which split new text goes to: 90/5/5 by size, with the held-out splits drawn from many sources."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import islice
from math import ceil
from statistics import median
from typing import NamedTuple

HELD_OUT_SHARE = 0.05
FEWEST_SOURCES = 10
# How far a held-out split may grow in a small project, to have its ten sources.
LARGEST_SHARE = {"test": 0.2, "validation": 0.1}
ENOUGH = 100  # units that give pairs, for ten within either share
TRAINS_ON = 3  # units that give pairs, which train gets before any is held out


class Unit(NamedTuple):
    """Text that stays together: a section, a document, or rows that are linked."""

    size: int
    source: int  # its document; for rows, the unit itself


@dataclass
class Shares:
    """What a project's splits have so far."""

    sizes: dict[str, int] = field(default_factory=dict)
    sources: dict[str, list[int]] = field(default_factory=dict)  # the first FEWEST_SOURCES of each
    giving: int = 0  # how many of its TRAINS_ON units train has

    def add(self, split: str, unit: Unit) -> None:
        self.sizes[split] = self.sizes.get(split, 0) + unit.size
        sources = self.sources.setdefault(split, [])
        if len(sources) < FEWEST_SOURCES and unit.source not in sources:
            sources.append(unit.source)

    def assign(
        self, units: Mapping[int, Unit], gives_pairs: Callable[[int], bool] | None = None
    ) -> dict[int, str]:
        """A split for each new unit, by its digest, whose order is the random draw.

        A held-out split takes its ten sources from units that give pairs, as far as there are any.
        """
        rest = dict(sorted(units.items()))
        total = sum(self.sizes.values()) + sum([unit.size for unit in rest.values()])
        target = HELD_OUT_SHARE * total
        many = len({unit.source for unit in rest.values()}.union(*self.sources.values())) >= FEWEST_SOURCES
        splits = {}

        def give(key: int, split: str) -> None:
            splits[key] = split
            self.add(split, rest.pop(key))

        if gives_pairs and self.giving < TRAINS_ON:
            largest_first = sorted(rest, key=rest.__getitem__, reverse=True)
            for key in islice(filter(gives_pairs, largest_first), TRAINS_ON - self.giving):
                if not self.giving or len(rest) > len(LARGEST_SHARE.keys() - self.sizes.keys()):
                    self.giving += 1
                    give(key, "train")
        if rest and "train" not in self.sizes:
            give(max(rest, key=rest.__getitem__), "train")
        for split, largest in LARGEST_SHARE.items():
            # The last unit is kept for validation, if that has none.
            kept = int(split == "test" and "validation" not in self.sizes)
            if len(sources := self.sources.setdefault(split, [])) < FEWEST_SOURCES:
                room = largest * total if many else target
                # At random among those that leave room for the others; the very smallest say too little.
                small = min(room / FEWEST_SOURCES, median([unit.size for unit in units.values()] or [0]))
                by_size = sorted(rest, key=lambda key: max(rest[key].size, small))
                # Units that give pairs may be rare, so of those too it takes no more than its share.
                giving = list(islice(filter(gives_pairs, by_size), ENOUGH)) if gives_pairs and many else []
                most = min(FEWEST_SOURCES, len(sources) + ceil(largest * len(giving)))
                for candidates, wanted in ((giving, most), (by_size, FEWEST_SOURCES)):
                    for key in candidates:
                        if len(sources) == wanted or len(rest) == kept:
                            break
                        size, source = units[key]
                        if key in rest and source not in sources and self.sizes.get(split, 0) + size <= room:
                            give(key, split)
            for key, unit in list(rest.items()):
                if self.sizes.get(split, 0) + unit.size / 2 <= target and len(rest) > kept:
                    give(key, split)
            if rest and split not in self.sizes:
                give(min(rest, key=rest.__getitem__), split)
        for key in list(rest):
            give(key, "train")
        return splits
