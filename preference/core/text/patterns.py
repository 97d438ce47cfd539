"""Many patterns in one pass. RE2 never backtracks, so no text can make that pass slow."""

import re
from collections.abc import Hashable, Mapping
from functools import cached_property
from typing import Any, Generic, TypeVar

import re2

Name = TypeVar("Name", bound=Hashable)

_OPTIONS = re2.Options()
_OPTIONS.max_mem = 32 << 20  # room for the automaton's states, which are built as text calls for them
_LOOKAROUND = re.compile(r"\(\?<?[=!](?:[^()]|\([^()]*\))*\)")


class Patterns(Generic[Name]):
    """Named patterns, compiled on first use so that commands start fast."""

    def __init__(self, patterns: Mapping[Name, str]) -> None:
        self.patterns = patterns
        self.names = list(patterns)
        self._compiled: dict[Name, Any] = {}

    @cached_property
    def _set(self) -> Any:
        together = re2.Set.SearchSet(_OPTIONS)
        for pattern in self.patterns.values():
            together.Add(pattern)
        together.Compile()
        return together

    def found_in(self, text: bytes) -> list[Name]:
        found = self._set.Match(text)
        return [self.names[index] for index in sorted(found)] if found else []

    def matches(self, name: Name, text: bytes) -> list[bytes]:
        """Every match of one pattern or, where it has a group, of that group."""
        if name not in self._compiled:
            self._compiled[name] = re2.compile(self.patterns[name].encode(), _OPTIONS)
        return list(self._compiled[name].findall(text))


class ScreenedPatterns(Generic[Name]):
    """Named patterns that need Python's `re`, for look-arounds or for words in any script.

    In ASCII text, RE2 finds all that `re` does once the look-arounds are gone, so it rules most of them out.
    """

    def __init__(self, patterns: Mapping[Name, str]) -> None:
        self._exact = {name: re.compile(pattern) for name, pattern in patterns.items()}
        self._screen = Patterns({name: "(?m)" + _LOOKAROUND.sub("", one) for name, one in patterns.items()})

    def found_in(self, text: str) -> list[Name]:
        possible = self._screen.found_in(text.encode()) if text.isascii() else self._screen.names
        return [name for name in possible if self._exact[name].search(text)]
