"""Many patterns in one pass. RE2 never backtracks, so no text can make a filter slow."""

import unicodedata
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import re2

from preference.core.pairs import PairText

_INVISIBLE = (0xAD, *range(0x200B, 0x2010), *range(0x202A, 0x202F), *range(0x2060, 0x2065), 0xFEFF)
_REPLACED = dict.fromkeys(map(chr, _INVISIBLE), "") | {"’": "'", "ʼ": "'"}
_OPTIONS = re2.Options()
_OPTIONS.max_mem = 32 << 20  # room for the automaton's states, which are built as text calls for them


def plain(text: str) -> bytes:
    """Text for patterns: full-width forms, curly apostrophes and invisible characters hide nothing."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
        for character, replacement in _REPLACED.items():
            if character in text:
                text = text.replace(character, replacement)
    return text.encode(errors="replace").strip()


def any_of(*patterns: str) -> str:
    """Any of these in any letter case. A space stands for any white space."""
    return "(?i:" + "|".join(patterns).replace(" ?", r"\s*").replace(" ", r"\s+") + ")"


class ScannedPair:
    """A pair made `plain` once for all filters."""

    __slots__ = ("chosen", "messages", "pair", "rejected", "turns", "visible")

    def __init__(self, pair: PairText) -> None:
        self.pair = pair
        self.chosen = plain(pair.chosen)
        self.rejected = plain(pair.rejected)
        self.messages = pair.prompt.rendered()
        self.turns = [plain(turn["content"]) for turn in self.messages]
        self.visible = b"\n\n".join([*self.turns, self.chosen, self.rejected])


class Patterns:
    """Named patterns, compiled on first use so that commands start fast."""

    def __init__(self, patterns: Mapping[str, str]) -> None:
        self._patterns = patterns
        self.names = list(patterns)
        self._compiled: dict[str, Any] = {}

    @cached_property
    def _set(self) -> Any:
        together = re2.Set.SearchSet(_OPTIONS)
        for pattern in self._patterns.values():
            together.Add(pattern)
        together.Compile()
        return together

    def found_in(self, text: bytes) -> list[str]:
        found = self._set.Match(text)
        return [self.names[index] for index in sorted(found)] if found else []

    def matches(self, name: str, text: bytes) -> list[bytes]:
        """Every match of one pattern or, where it has a group, of that group."""
        if name not in self._compiled:
            self._compiled[name] = re2.compile(self._patterns[name].encode(), _OPTIONS)
        return list(self._compiled[name].findall(text))
