"""Joining wrapped lines. The document's own words tell "cor-pus" from "self-locking"."""

import re
from collections.abc import Iterable, Sequence

WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
# Words that keep their hyphen far more often than a typesetter breaks after them.
COMPOUNDING = {"self", "non", "well", "cross", "high", "low", "two", "three", "third", "half", "all", "built"}


class Vocabulary:
    def __init__(self, texts: Iterable[str]) -> None:
        tokens: set[str] = set()
        for text in texts:
            tokens.update(text.lower().split())
        self._words = {word for token in tokens if not token.endswith("-") for word in WORD.findall(token)}

    def unwrap(self, lines: Sequence[str]) -> str:
        parts = []
        for line, following in zip(lines, [*lines[1:], ""], strict=True):
            if line.endswith("\xad") or (
                line.endswith("/") and "/" in line.split()[-1][:-1] and "/" in following[:30]
            ):
                parts.append(line)
            elif following and line.endswith(("-", "‐")) and line[-2:-1].isalnum():
                parts.append(line[:-1] + self._hyphen(line[:-1].split()[-1], following.split()[0]))
            else:
                parts.append(line + "\n")
        return "".join(parts).rstrip()

    def _hyphen(self, before: str, after: str) -> str:
        if after in ("and", "or"):
            return "- "
        heads, tail = WORD.findall(before), WORD.match(after)
        if not heads or not tail or not before[-1].isalpha():
            return "-"
        head, rest = heads[-1].lower(), tail[0].lower()
        if head + rest in self._words:
            return ""
        compound = (
            f"{head}-{rest}" in self._words
            or head in COMPOUNDING
            or (after[0].isupper() and not before.isupper())
            or ("-" in head and head.rpartition("-")[2] in self._words)
            or (len(head) > 6 and head.endswith("ly"))
            or (len(head + rest) > 12 and min(len(head), len(rest)) > 3 and {head, rest} <= self._words)
        )
        return "-" if compound else ""
