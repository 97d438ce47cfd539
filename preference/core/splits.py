"""Sharing sources among train, validation and test."""

from collections.abc import Mapping, Sequence

SPLITS = ("train", "validation", "test")
HELD_OUT_SHARE = 0.05


def assign(sizes: Mapping[int, int], totals: dict[str, int]) -> dict[int, str]:
    """A split for each new source, by its digest. `totals` has each split's size, and grows."""
    rest = dict(sorted(sizes.items()))
    target = HELD_OUT_SHARE * (sum(totals.values()) + sum(rest.values()))
    splits = {}

    def give(source: int, split: str) -> None:
        splits[source] = split
        totals[split] = totals.get(split, 0) + rest.pop(source)

    if rest and "train" not in totals:
        give(max(rest, key=rest.__getitem__), "train")
    for split in SPLITS[1:]:
        for source, size in list(rest.items()):
            spare = len(rest) > 1 or split == "test" or "test" in totals
            if spare and totals.get(split, 0) + size / 2 <= target:
                give(source, split)
        if rest and split not in totals:
            give(min(rest, key=rest.__getitem__), split)
    for source in list(rest):
        give(source, "train")
    return splits


def assign_linked(
    rows: Sequence[tuple[Sequence[int], int]], known: dict[int, str], totals: dict[str, int]
) -> list[str]:
    """A split for each (keys, size), such that no key is in two. `known` has the keys' splits, and grows.

    A row whose keys are already in different splits gets none.
    """
    parents: dict[int, int] = {}

    def root(key: int) -> int:
        while (parent := parents.setdefault(key, key)) != key:
            parents[key] = key = parents[parent]
        return key

    for keys, _ in rows:
        for key in keys[1:]:
            parents[root(key)] = root(keys[0])
    clusters = {root(key): split for key, split in sorted(known.items())}
    sizes: dict[int, int] = {}
    for keys, size in rows:
        if (cluster := root(keys[0])) in clusters:
            totals[clusters[cluster]] = totals.get(clusters[cluster], 0) + size
        else:
            sizes[cluster] = sizes.get(cluster, 0) + size
    clusters |= assign(sizes, totals)

    splits = []
    for keys, _ in rows:
        split, *others = {known[key] for key in keys if key in known} or {clusters[root(keys[0])]}
        splits.append("" if others else split)
        if not others:
            known.update(dict.fromkeys(keys, split))
    return splits
