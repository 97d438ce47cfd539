"""A running count of how often each word, and the longer answer, has won, so that cues can be evened out."""

import re
from collections import defaultdict
from functools import lru_cache

_WORD = re.compile(r"`[^`]+`|\w+(?:[.,]\d+)?")
_NEGATION = re.compile(r"n['’]t\b|\bcannot\b|\bnever\b")


@lru_cache(maxsize=4096)
def _words(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(_NEGATION.sub(" not", text.lower())))


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)


class CueBalance:
    def __init__(self) -> None:
        self._lead = defaultdict[str, int](int)
        self._uncounted: list[tuple[str, str]] = []  # most defects never ask for a word's lead
        self._longer = 0  # how many more times the longer answer has won than the shorter

    def record(self, chosen: str, rejected: str) -> None:
        self._uncounted.append((chosen, rejected))
        self._longer += _sign(len(chosen) - len(rejected))

    def lead(self, text: str) -> int:
        """How many more times its words have won than lost."""
        while self._uncounted:
            winning, losing = map(_words, self._uncounted.pop())
            for word in winning ^ losing:
                self._lead[word] += 1 if word in winning else -1
        return sum(map(self._lead.__getitem__, _words(text)))

    def evens_out(self, chosen: str, rejected: str) -> int:
        """The higher, the more a pair with these sides lets winning words and lengths lose."""
        return (
            self.lead(rejected) - self.lead(chosen) + _sign(len(rejected) - len(chosen)) * self._longer // 2
        )
