"""The margin that the judges saw, beside the one that the generator expected."""

from preference.core.schemas import Margin

# The signals that each judged margin covers, from the first up to the second.
SIGNALS = {Margin.SMALL: (0.0, 0.80), Margin.MEDIUM: (0.80, 0.95), Margin.LARGE: (0.95, 1.01)}


def judged_margin(signal: float) -> Margin:
    return next(margin for margin, (_, end) in SIGNALS.items() if signal < end)


def far_apart(expected: str, judged: str) -> bool:
    return {expected, judged} == {Margin.SMALL, Margin.LARGE}
