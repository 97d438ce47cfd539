"""Dropping the fewest pairs so that no surface cue tells which answer is the chosen one."""

from collections import Counter
from collections.abc import Sequence

from preference.core.filters.separability import surface_counts

# A cue is telling from this many standard errors, and is then brought within this share of the kept pairs.
TELLING = 2.0
SLACK = 0.01

Unit = Sequence[tuple[str, str]]  # the (chosen, rejected) of pairs that stay or go together


def to_drop(units: Sequence[Unit]) -> tuple[list[int], Counter[str]]:
    """The indexes of the units to drop, and how many pairs go for each cue."""
    import numpy as np
    from scipy.optimize import linprog

    names = list(surface_counts(""))
    owners = np.array([index for index, unit in enumerate(units) for _ in unit])
    counts = np.array(
        [[list(surface_counts(text).values()) for text in pair] for unit in units for pair in unit]
    )
    leads = counts[:, 0] - counts[:, 1]
    # Both how often and by how much a side leads: a classifier can use either.
    by_pair = np.hstack([np.sign(leads), leads / np.maximum(np.sqrt((leads**2).mean(axis=0)), 1e-9)])
    cues = np.zeros((len(units), by_pair.shape[1]))
    np.add.at(cues, owners, by_pair)
    sizes = np.bincount(owners)

    kept, bound = np.ones(len(units), dtype=bool), np.zeros(cues.shape[1], dtype=bool)
    while True:
        lean = cues[kept].sum(axis=0)
        noise = np.sqrt((cues[kept] ** 2).sum(axis=0))
        telling = (np.abs(lean) > np.maximum(TELLING * noise, SLACK * sizes[kept].sum())) & ~bound
        if not telling.any():
            break
        bound |= telling
        limits = np.vstack([cues[:, bound].T, -cues[:, bound].T]) - SLACK * sizes
        kept = linprog(-sizes, A_ub=limits, b_ub=np.zeros(len(limits)), bounds=(0, 1)).x > 0.5

    dropped = np.flatnonzero(~kept).tolist()
    lean = cues.sum(axis=0) / np.maximum(np.sqrt((cues**2).sum(axis=0)), 1e-9) * bound
    causes = Counter[str]()
    for index in dropped:
        causes[names[int((np.sign(cues[index]) * lean).argmax()) % len(names)]] += len(units[index])
    return dropped, causes
