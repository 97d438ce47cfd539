"""Cutting a line of text into sentences."""

import re
from functools import cache
from itertools import groupby

_STOPS = tuple("`.!?؟।۔。！？")
_MARKERS = r"(?: ?\[\d{1,2}\]){0,9}"
CLOSERS = "\"'”’»)\\]）」』"
_ABBREVIATIONS = (
    "Mr Mrs Ms Dr Prof St Jr Sr No Nos no nos Fig Figs fig figs Eq eq Sec Ch Vol Mk Inc Ltd Co vs cf al pp "
    "ca sp approx resp incl Jan Feb Aug Sep Sept Oct Nov Dec bzw Nr"
)
# An initial too, though not a unit: "John F. Kennedy" goes on, and "12 V. It" does not.
_INITIAL = r"(?<!\d )[^\W\d_]"


@cache
def _end(stops: str) -> re.Pattern[str]:
    """A search skips to its first character, quickest where there is just one. Code is matched to pass it."""
    # A look-behind takes words of one length only.
    by_length = ("|".join(words) for _, words in groupby(sorted(_ABBREVIATIONS.split(), key=len), len))
    unabbreviated = "".join(rf"(?<!(?<![^\s(.])(?:{words})\.)" for words in (_INITIAL, *by_length))
    tail = rf"[{CLOSERS}]{{0,3}}{_MARKERS}"
    spaced = rf"(?<=[.!?؟।۔]){tail}(?= +[^ ]){unabbreviated}"
    return re.compile(rf"[{stops}](?:(?<=`)[^`\n]{{1,200}}`|{spaced}|(?<=[。！？]){tail})")


def spaced_sentences(line: str) -> list[str]:
    """Each sentence with the space after it, so that joined they are the line again."""
    sentences, start = [], 0
    for stop in _end("".join([stop for stop in _STOPS if stop in line]) or ".").finditer(line):
        mark, end = stop[0][0], stop.end()
        after = line[end : end + 9]
        if mark != "`" and not (mark in ".!?" and after.lstrip()[:1].islower()) and after not in ("", " "):
            end += after[0] == " "
            sentences.append(line[start:end])
            start = end
    sentences.append(line[start:])
    return sentences


def split_sentences(line: str) -> list[str]:
    return list(filter(None, map(str.strip, spaced_sentences(line))))
