"""Why a pair is held back. A set of reasons is stored as one integer."""

from enum import IntFlag
from functools import cache


class Reason(IntFlag):
    # The values are in users' databases: add new ones at the end, and never renumber.
    EMPTY_ANSWER = 1 << 0
    IDENTICAL_SIDES = 1 << 1
    DUPLICATE = 1 << 2
    CONTRADICTION = 1 << 3
    REASONING_LEAK = 1 << 4
    CONTROL_TOKENS = 1 << 5
    LENGTH_BAND = 1 << 6
    SEPARABLE = 1 << 7
    BORDERLINE_SEPARABILITY = 1 << 8
    SENSITIVE_DATA = 1 << 9
    PROMPT_INJECTION = 1 << 10
    UNGROUNDED = 1 << 11
    JUDGE_DISAGREEMENT = 1 << 12
    WEAK_SIGNAL = 1 << 13
    UNJUDGED = 1 << 14
    AUDIT_SAMPLE = 1 << 15
    WITHDRAWN = 1 << 16

    @property
    def code(self) -> str:
        """The name that users see, such as `length_band`."""
        return str(self.name).lower()


@cache
def codes(reasons: int) -> tuple[str, ...]:
    return tuple(reason.code for reason in Reason(reasons))
