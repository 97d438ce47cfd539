"""The two measures, with intervals that are paired: every model is scored on the same draws of groups."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from benchmarks.teaching.sets import BY_PEOPLE, TURNED, UNSEEN, Pair

_DRAWS = 4000


def tables(pairs: list[Pair], untrained: Any, ours: Any, control: Any) -> Iterator[str]:
    """The trained models' margins have a row for each seed, and their wins are averaged over the seeds."""
    likelier = {"Untrained": _wins(untrained[None]), "Ours": _wins(ours), "Control": _wins(control)}
    yield from _table("The right answer is likelier", pairs, likelier)
    gained = {"Ours": _wins(ours - untrained), "Control": _wins(control - untrained)}
    yield from _table("The right answer gained more in training", pairs, gained)


def paired_interval(differences: Any, groups: list[str]) -> tuple[float, float]:
    """The 95% bootstrap interval of the mean."""
    _, group_of = np.unique(groups, return_inverse=True)
    sums, sizes = np.bincount(group_of, differences), np.bincount(group_of)
    draws = np.random.default_rng(0).integers(len(sums), size=(_DRAWS, len(sums)))
    low, high = np.quantile(sums[draws].sum(1) / sizes[draws].sum(1), (0.025, 0.975))
    return float(low), float(high)


def _wins(margins: Any) -> Any:
    return ((np.sign(margins) + 1) / 2).mean(0)


def _table(title: str, pairs: list[Pair], wins: dict[str, Any]) -> Iterator[str]:
    rivals = [name for name in wins if name != "Ours"]
    head = [title, "Pairs", *wins, *(f"Ours − {name.lower()}" for name in rivals)]
    yield "\n| " + " | ".join(head) + " |"
    yield "|---" * len(head) + "|"
    for label, kinds in _rows(pairs).items():
        if at := [n for n, pair in enumerate(pairs) if pair.kind in kinds]:
            cells = [label, str(len(at)), *(f"{won[at].mean():.3f}" for won in wins.values())]
            for name in rivals:
                lead = wins["Ours"][at] - wins[name][at]
                low, high = paired_interval(lead, [pairs[n].group for n in at])
                cells.append(f"{lead.mean():+.3f} ({low:+.3f} to {high:+.3f})")
            yield "| " + " | ".join(cells) + " |"


def _rows(pairs: list[Pair]) -> dict[str, set[str]]:
    defects = {pair.kind for pair in pairs} - {*BY_PEOPLE, TURNED}
    return {
        "**Written by people**": set(BY_PEOPLE),
        **{f"`{name}`": {name} for name in BY_PEOPLE},
        f"**{UNSEEN}**": defects,
        **{f"`{defect}`": {defect} for defect in sorted(defects)},
        f"**{TURNED}**": {TURNED},
    }
