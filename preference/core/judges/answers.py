"""An answer as a layout and a list of claims, each with the passages that it cites."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from preference.core.layouts import Layout
from preference.core.text.markup import CITATION, ITEM, table_rows
from preference.core.text.sentences import split_sentences

MOST_SENTENCES = 40  # the local judges abstain on longer answers
_VERDICT = re.compile(r"(Yes|No)(?:[,.!] ?|$)")
_FENCE = re.compile(r"\A```(?:json)?\s|\s```\Z")


class Claim(NamedTuple):
    text: str  # without citations and verdict
    cites: tuple[int, ...]
    verdict: str  # the "Yes" or "No" that leads it, if any


class Answer:
    def __init__(self, text: str) -> None:
        self.layout, parts = _layout_and_parts(text.strip())
        self.claims = list(_claims(parts))
        self.own = self.claims

    def set_against(self, other: "Answer") -> None:
        """Note, on both sides, the claims that the other side doesn't make."""
        ours, theirs = set(self.claims), set(other.claims)
        self.own = [claim for claim in self.claims if claim not in theirs]
        other.own = [claim for claim in other.claims if claim not in ours]


def _layout_and_parts(text: str) -> tuple[Layout | None, list[str]]:
    bare = _FENCE.sub("", text).strip() if text.startswith("```") else text
    if bare[:1] in ("{", "["):
        try:
            return Layout.JSON, list(_strings(json.loads(bare)))
        except (ValueError, RecursionError):
            pass
    lines = list(filter(str.strip, text.splitlines()))
    if len(lines) > 2 and all(line.startswith("|") for line in lines):
        return Layout.TABLE, [" ".join(row[row[0].isdigit() :]) for row in table_rows(text)[1:]]
    items = list(map(ITEM.match, lines))
    if not any(items):
        return Layout.PROSE if len(lines) == 1 else None, lines
    parts = [line[item.end() :] if item else line for line, item in zip(lines, items, strict=True)]
    numbered = {bool(item["number"]) for item in items if item}
    if all(items) and len(numbered) == 1:
        return Layout.NUMBERED if True in numbered else Layout.BULLETS, parts
    return None, parts  # a mixture, which neither keeps nor breaks an order for certain


def _strings(data: object) -> Iterator[str]:
    if isinstance(data, dict | list):
        for item in data.values() if isinstance(data, dict) else data:
            yield from _strings(item)
    else:
        yield str(data)


def _claims(parts: list[str]) -> Iterator[Claim]:
    verdict = ""
    for part in parts:
        for sentence in split_sentences(part):
            cites: tuple[int, ...] = ()
            if "[" in sentence:
                cites = tuple(int(n) for group in CITATION.findall(sentence) for n in group.split(","))
                sentence = CITATION.sub("", sentence).strip()
            if lead := _VERDICT.match(sentence):
                verdict, sentence = lead[1], sentence[lead.end() :]
            if sentence:
                yield Claim(sentence, cites, verdict)
                verdict = ""
    if verdict:
        yield Claim(verdict, (), "")
