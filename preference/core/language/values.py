"""Typed values in text: quantities, dates, times, versions, code and names.

Two spellings of one value, such as "three", "3" and "3.0", or "2 minutes" and "120 s", get the same term.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from preference.core.language.figures import extent_of_figure, is_ambiguous
from preference.core.language.lexicon import is_common_word
from preference.core.language.units import (
    CHINESE_NUMBERS,
    MONTHS,
    NUMBER_WORDS,
    SCALE_LETTERS,
    SCALES,
    SMALL_NUMBERS,
    TENS,
    UNITS,
    one_of,
)
from preference.core.text.markup import CODE

# A figure in a notation that isn't read here, such as 10⁶ or 1 1/2. It equals itself, and is never compared.
UNREAD = "unread"


class Value(NamedTuple):
    start: int
    end: int
    text: str
    kind: str  # "code", "name", "date", "clock", "version", "year", "number", UNREAD, or what a unit measures
    term: str
    amount: float | None = None  # in the measure's first unit
    figure: str = ""  # the number as it is written
    unit: str = ""


_MONTH = rf"(?:{one_of([*MONTHS, *(month[:3] for month in MONTHS)])})\b"
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?\b"
_SPELLED = rf"(?i:(?:{one_of(TENS)})(?:[- ](?:{one_of(SMALL_NUMBERS[1:10])}))?|{one_of(SMALL_NUMBERS)})\b"
_DIGITS = r"(?:(?<![^ (])[-−])?(?:\d{1,3}(?:,\d{3}){1,5}(?!\d)|\d{1,15}(?:,\d\d?(?!\d))?)(?:\.\d{1,9})?"
_VALUE = re.compile(
    rf"""(?P<code>{CODE})
    |(?<![A-Za-z0-9_./])(?<![A-Za-z]-)(?:
        (?P<date>\d{{4}}-\d\d-\d\d\b|{_DAY}\ (?:of\ )?{_MONTH}(?:,?\ \d{{4}}\b)?
            |{_MONTH}\ (?:\d{{4}}\b|{_DAY}(?:\ ?,?\ \d{{4}}\b)?))
        |(?P<clock>[0-2]?\d(?::[0-5]\d)?\ ?(?i:[ap]m\b|[ap]\.m\.)|[0-2]?\d:[0-5]\d\b)
        |(?P<version>(?:v?\d{{1,4}}(?:\.[\dx]{{1,4}}){{2,4}}|v\d{{1,4}}(?:\.\d{{1,4}})?)\b)
        |(?P<currency>[$€£])?(?P<figure>{_DIGITS}|{_SPELLED})
            (?P<scale>(?:\ (?:{one_of(SCALES)})){{1,2}}|[kKMB](?![A-Za-z]))?
            (?:[ \u00a0-]?(?P<unit>{one_of(UNITS)}))?(?:(?<![A-Za-z0-9])|(?![A-Za-z0-9_]|\.\d)))
    |(?<![{"".join(CHINESE_NUMBERS)}百千])(?P<chinese>[{"".join(CHINESE_NUMBERS)}])
        (?P<measure>{one_of(unit for unit in UNITS if unit >= "一")})""",
    re.VERBOSE,
)
# Trying the large pattern only where a value can begin is many times faster than searching with it.
_SIGN = re.compile(rf"[0-9`$€£−{''.join(CHINESE_NUMBERS)}](?<![0-9]{{2}})")
_VALUE_WORDS = frozenset(
    map(str.encode, (*NUMBER_WORDS, *map(str.title, NUMBER_WORDS), *MONTHS, *(month[:3] for month in MONTHS)))
)
_SPACED = bytes(byte if chr(byte).isalpha() and byte < 128 else 32 for byte in range(256))
_AFTER_CAPITAL = r"[A-Za-z0-9]{0,30}(?:[-/&.][A-Za-z0-9]{1,30}){0,3}[®™]?"
# The capital comes first, so that a search skips to it.
_NAME = re.compile(
    rf"[A-Z](?<![A-Za-z0-9_'’./~$-].){_AFTER_CAPITAL}"
    rf"(?: (?:of )?[A-Z]{_AFTER_CAPITAL}){{0,5}}(?![A-Za-z_à-ÿ])"
)
_YEAR = re.compile(r"(?:1\d|20)\d(?:0s|\d(?: ?年)?)")
_AT_LEAST = re.compile(
    r"(?i)\b(?:over|above|(?:more|greater|larger|longer|higher) than|least|exceed\w*|after) $"
)
_AT_MOST = re.compile(
    r"(?i)\b(?:under|below|(?:less|fewer|smaller|lower) than|most|up to|within|before|by) $"
)
_ROUGHLY = re.compile(r"(?i)(?:\b(?:about|around|roughly|approximately|nearly|almost|some|circa) |[~≈约] ?)$")
_OR_BEYOND = re.compile(
    r" (?:or|and) (?:(more|greater|higher|later|newer|above|longer)|less|fewer|lower|earlier|older|below)"
)


@lru_cache(maxsize=8192)
def find_values(text: str) -> tuple[Value, ...]:
    """Every value but the names, in reading order."""
    starts = list(map(re.Match.start, _SIGN.finditer(text)))
    # One byte a character, so that places in it are places in the text.
    letters = text.encode("ascii", "replace").translate(_SPACED)
    for word in _VALUE_WORDS.intersection(letters.split()):
        starts += map(re.Match.start, re.finditer(word, letters))
    found, end = [], 0
    for start in sorted(starts):
        if start < end:
            continue
        is_prefixed = start > end and text[start - 1] in "-v"
        if match := (is_prefixed and _VALUE.match(text, start - 1)) or _VALUE.match(text, start):
            found.append(_whole(_read(match), text, end))
            end = found[-1].end
    return tuple(found)


def _whole(value: Value, text: str, earliest: int) -> Value:
    """The value, or where it is only a part of a figure, all of that figure."""
    if value.amount is None:
        return value
    start, end = extent_of_figure(text, value.start, value.end, earliest, bool(value.unit))
    if (start, end) == (value.start, value.end) and not is_ambiguous(value.figure):
        return value
    return Value(start, end, text[start:end], UNREAD, f"#{UNREAD} {text[start:end]}")


def _read(match: re.Match[str]) -> Value:
    (start, end), text = match.span(), match[0]
    if figure := match["figure"] or match["chinese"]:
        unit = match["unit"] or match["currency"] or match["measure"] or ""
        if _is_year(match):
            kind, term, amount = "year", f"#number {text.removesuffix('年').strip()}", read_figure(figure)
        else:
            kind, term, amount = _quantity(figure, match["scale"] or "", unit)
        return Value(start, end, text, kind, term, amount, figure, unit)
    where = (start, end, text)
    if match["code"]:
        return Value(*where, "code", text)
    if match["version"]:
        return Value(*where, "version", "#version " + text.lstrip("v"))
    if match["date"]:
        return Value(*where, "date", "#date " + _date(text))
    hour, minute, *_ = (*map(int, re.findall(r"\d+", text)), 0)
    if "m" in text.lower():
        hour = hour % 12 + 12 * ("p" in text.lower())
    return Value(*where, "clock", f"#clock {hour}:{minute:02}")


@lru_cache(maxsize=4096)
def _quantity(figure: str, scales: str, unit: str) -> tuple[str, str, float]:
    """Its kind, term and amount."""
    amount = read_figure(figure)
    for scale in scales.split():
        amount *= SCALES.get(scale) or SCALE_LETTERS[scale]
    kind, size = UNITS.get(unit, ("number", 1))
    return kind, f"#{kind.replace(' ', '-')} {amount * size:.12g}", amount * size


def _is_year(match: re.Match[str]) -> bool:
    if not _YEAR.fullmatch(match[0]):
        return False
    before = match.string[max(0, match.start() - 8) : match.start()].lower()
    if before.endswith(("nearly ", "almost ", "than ", "least ", "most ", "up to ")):
        return False
    return (
        match[0] >= "19" or before.endswith(("in ", "since ", "until ", "the ", "(")) or match[0][-1] == "年"
    )


def read_figure(figure: str) -> float:
    if figure in CHINESE_NUMBERS:
        return float(CHINESE_NUMBERS[figure])
    if figure[0].isalpha():
        return float(sum([NUMBER_WORDS.get(word, 0) for word in figure.casefold().replace("-", " ").split()]))
    decimal_comma = "." not in figure and "," in figure[-3:]
    return float(figure.replace(",", "." if decimal_comma else "").replace("−", "-"))


def _date(text: str) -> str:
    numbers = re.findall(r"\d+", text)
    month = next((n for n, name in enumerate(MONTHS, 1) if name[:3] in text), None)
    if month is None:
        return "-".join(str(int(number)) for number in numbers)
    year = next((number for number in numbers if len(number) == 4), "")
    day = next((str(int(number)) for number in numbers if len(number) < 3), "")
    return f"{year}-{month}-{day}"


@lru_cache(maxsize=8192)
def values_and_names(sentence: str) -> tuple[Value, ...]:
    values = find_values(sentence)
    names = []
    for match in _NAME.finditer(sentence):
        (start, end), text = match.span(), match[0]
        if start == 0 and (first := text.partition(" ")[0]).istitle() and is_common_word(first):
            start = len(first) + (4 if text.startswith(first + " of ") else 1)
            text = text[start:]
        if len(text) > 1 and not (values and any(v.start < end and start < v.end for v in values)):
            names.append(Value(start, end, text, "name", text.lower()))
    return tuple(sorted((*values, *names))) if names else values


def may_follow(claimed: Value, claim: str, stated: Value) -> bool:
    """Whether the value in the claim could be true, given the stated one: "over 400" is, given 500."""
    if UNREAD in (claimed.kind, stated.kind):
        return True
    if claimed.kind == "name":
        ours, theirs = claimed.term.split(), stated.term.split()
        initials = {"".join(word[0] for word in words if word != "of") for words in (ours, theirs)}
        shared = any(a[:4] == b[:4] for a in ours for b in theirs)
        return shared or claimed.term in initials or stated.term in initials
    if claimed.amount is None or stated.amount is None:
        ours, theirs = (re.findall(r"[^\W_]+", value.term) for value in (claimed, stated))
        if claimed.kind != "code" and _OR_BEYOND.match(claim, claimed.end):
            return True
        if claimed.kind == "date":
            parts = zip(claimed.term[6:].split("-"), stated.term[6:].split("-"), strict=False)
            return all(a == b or not a or not b for a, b in parts)
        # `ls` is a rough way to say `ls -l`, and 3.1 to say 3.1.4.
        one, other = (" ".join(parts) + " " * (claimed.kind != "code") for parts in (ours, theirs))
        return one.startswith(other) or other.startswith(one)
    before = claim[max(0, claimed.start - 16) : claimed.start]
    beyond = _OR_BEYOND.match(claim, claimed.end)
    if beyond:
        # "2.4 and newer" follows from "2.1 and newer", and "needs 2.0 or newer" from "needs 2.1 or newer".
        return claimed.kind in ("number", "year") or (claimed.amount <= stated.amount) == bool(beyond[1])
    if _AT_LEAST.search(before):
        return claimed.amount <= stated.amount or _is_turned(claim, claimed)
    if _AT_MOST.search(before):
        return claimed.amount >= stated.amount or _is_turned(claim, claimed)
    gap = abs(claimed.amount - stated.amount)
    if claimed.kind == stated.kind == "year" and claimed.unit != stated.unit:
        return gap < 10  # a year and its decade
    if _ROUGHLY.search(before):
        return gap <= (3 if claimed.kind == "year" else 0.2 * abs(stated.amount))
    rounded = claimed.kind != "year" and (
        claimed.unit != stated.unit or len(claimed.figure) < len(stated.figure)
    )
    return gap <= (0.04 * abs(stated.amount) if rounded or _is_round(claimed) else 0)


def _is_round(value: Value) -> bool:
    return value.kind != "year" and value.figure.endswith("00")


def _is_turned(claim: str, bound: Value) -> bool:
    """A negation or a condition turns a bound around, so either direction may follow."""
    return bool(
        re.search(r"(?i)\b(?:not|cannot|never|no|if|when|unless|once)\b|n['’]t", claim[: bound.start])
    )
