"""Several judges' opinions, with the chosen answer first, as one result."""

from collections.abc import Mapping
from typing import NamedTuple

from preference.core.judges.base import Opinion

# A judge leans to a side once its signal is this far from 0.5.
LEAN = 0.2


class Panel(NamedTuple):
    signal: float | None  # None when no judge that can tell has scored the pair
    hint: float  # every score, hints included; orders the queue
    failed: bool
    disagreement: bool
    majority_agrees: bool  # most judges that can tell side with the label
    ungrounded: str  # a sentence of the chosen answer that the evidence doesn't support
    mistakes: frozenset[str] = frozenset()  # what the judges call the rejected answer's mistake


def combine(opinions: Mapping[str, Opinion]) -> Panel:
    scores, decisive, mistakes = [], [], set[str]()
    failed = disagreement = False
    ungrounded = ""
    for opinion in opinions.values():
        failed |= opinion.failed
        disagreement |= opinion.inconsistent
        ungrounded = ungrounded or opinion.first_unsupported
        if (signal := opinion.signal) is not None:
            scores.append(signal)
            disagreement |= signal <= 0.5 - LEAN
            if opinion.decisive:
                decisive.append(signal)
            if signal > 0.5:
                mistakes.update(opinion.mistakes.split())
    return Panel(
        signal=sum(decisive) / len(decisive) if decisive else None,
        hint=sum(scores) / len(scores) if scores else 0.5,
        failed=failed,
        disagreement=disagreement,
        majority_agrees=2 * len([signal for signal in decisive if signal > 0.5]) > len(decisive),
        ungrounded=ungrounded,
        mistakes=frozenset(mistakes),
    )
