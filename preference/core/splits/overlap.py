"""Counting the held-out rows of an export that share a passage with train."""

from array import array
from collections.abc import Sequence


class Overlap:
    """Keeps a hash of each passage, so that a million rows take a few tens of megabytes."""

    def __init__(self) -> None:
        self._train = array("q")
        self._held_out: list[tuple[tuple[int, ...], int]] = []

    def add(self, split: str, hashes: Sequence[int], rows: int) -> None:
        if split == "train":
            self._train.extend(hashes)
        elif hashes:
            self._held_out.append((tuple(hashes), rows))

    def rows_sharing(self) -> int:
        shared = {value for hashes, _ in self._held_out for value in hashes}.intersection(self._train)
        return sum(rows for hashes, rows in self._held_out if not shared.isdisjoint(hashes))
