"""A running count of how often each word has been on the winning side, so that cues can be evened out."""

import re
from collections import Counter
from functools import lru_cache

_WORD = re.compile(r"`[^`]+`|\w+(?:[.,]\d+)?")
_NEGATION = re.compile(r"n['’]t\b|\bcannot\b|\bnever\b")


@lru_cache(maxsize=4096)
def _words(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(_NEGATION.sub(" not", text.lower())))


class Balance:
    def __init__(self) -> None:
        self._lead: Counter[str] = Counter()

    def record(self, chosen: str, rejected: str) -> None:
        winning, losing = _words(chosen), _words(rejected)
        self._lead.update(winning - losing)
        self._lead.subtract(losing - winning)

    def lead(self, text: str) -> int:
        """How many more times its words have won than lost."""
        return sum(self._lead[word] for word in _words(text))

    def evens_out(self, chosen: str, rejected: str) -> int:
        """The higher, the more a pair with these sides lets winning words lose and losing words win."""
        return self.lead(rejected) - self.lead(chosen)
