"""Values that could be mistaken for a right one: of the same type and shape, and surely wrong."""

import random
import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from preference.core.generation.builtin.shuffling import shuffled
from preference.core.language.editing import capitalised, replaced
from preference.core.language.lexicon import usual_tag
from preference.core.language.questions.specificity import has_placeholder
from preference.core.language.statements import read_passage
from preference.core.language.tagging import tagged
from preference.core.language.terms import terms_of
from preference.core.language.units import CHINESE_NUMBERS, MONTHS, in_words
from preference.core.language.values import Value, find_values, may_follow, read_figure, values_and_names
from preference.core.text.words import word_set

_CODE_SHAPES = (
    ("literal", r"(?i:none|true|false|null|nil)"),
    ("long option", r"--[\w-]+"),
    ("option", r"-\w+"),
    ("variable", r"\$?[A-Z_][A-Z0-9_]+"),
    ("path", r"[~.]?/\S+"),
    ("extension", r"\.[a-z]\w{0,4}"),
    ("file", r"[\w-]+\.(?:conf|cfg|ini|json|toml|ya?ml|txt|md|html|py|js|sh|log|xml|cf)"),
    ("call", r"[\w.]+\(.*\)"),
    ("setting", r"[a-z]+[_.][\w.]+"),
    ("word", r"[a-z][a-z_-]+\d{0,2}[a-z]{0,4}"),
    ("type", r"[A-Z][\w-]+"),
    ("command", r"[a-z][\w-]+ [^{}]{1,40}"),
)
# Any kind of name can follow these.
_BEFORE_ANYTHING = word_set("of for to with using and or as on at about like")
_ALTERNATIVE = re.compile(r"^Or |(?i:\b(?:also|alternativ\w+|instead|as well)\b)")
_PLAUSIBLE_RATIO = 12


class Mention(NamedTuple):
    value: Value
    sentence: str


def shape_of(value: Value, sentence: str) -> str:
    """Values of one shape fit in each other's place. Empty for one that can't be swapped."""
    after = sentence[value.end :].lstrip().partition(" ")[0].rstrip(".,")
    noun = after if usual_tag(after) in ("NN", "NNS", "JJ") or after == "per" else ""
    if value.kind == "code":
        # "The `os` module" can only be mistaken for another module.
        shape = next((name for name, form in _CODE_SHAPES if re.fullmatch(form, value.text[1:-1])), "")
        return f"{shape} {noun}" if shape else ""
    if value.kind == "name":
        # Nothing here tells a person from a place, but the words around a name and its spelling come close.
        before = sentence[: value.start].rstrip().rpartition(" ")[2].lower()
        is_whole = not re.match(r"['’]s|-| [a-z]+ing\b| \d| and [a-z]", sentence[value.end : value.end + 12])
        is_placed = before.isalpha() and (noun or before not in _BEFORE_ANYTHING)
        spelling = "capitals" if value.text.isupper() else min(2, value.text.count(" "))
        noun = noun or (value.text.rpartition(" ")[2] if before == "the" and " " in value.text else "")
        spelling = "adjective" if usual_tag(value.text) == "JJ" else spelling
        return f"name {before} {spelling} {noun}" if is_placed and is_whole and len(value.text) > 2 else ""
    if value.amount is None:
        return value.kind + re.sub("[A-Za-z]{2,}", "a", re.sub(r"\d+", "0", value.text))
    # "one" is often no count, and 1 would need another plural.
    if value.figure.lower() in ("one", "1", "zero", "0", "一") or sentence[value.end : value.end + 1] in (
        ")",
        ".",
    ):
        is_last = value.end >= len(sentence) - 1 and value.figure.lower() not in (
            "one",
            "1",
            "zero",
            "0",
            "一",
        )
        if not is_last:
            return ""
    around = value.text.replace(value.figure, "").strip(" -")
    return f"{value.kind} {around} {'.' in value.figure and not around}"


@lru_cache(maxsize=4096)
def mentions_in(passage: str) -> dict[str, list[Mention]]:
    """The passage's values by shape."""
    found: dict[str, dict[str, Mention]] = {}
    for statement in read_passage(passage).statements:
        for value in values_and_names(statement.text):
            if (shape := shape_of(value, statement.text)) and not has_placeholder(tagged(value.text)):
                found.setdefault(shape, {}).setdefault(value.term, Mention(value, statement.text))
    return {shape: list(mentions.values()) for shape, mentions in found.items()}


def borrowed(value: Value, sentence: str, passage: str) -> Iterator[str]:
    """Values of the passage that are right about something else, spelled like this one."""
    about = set(terms_of(sentence)) - set(terms_of(value.text))
    for other, source in mentions_in(passage).get(shape_of(value, sentence), ()):
        if (
            other.text in sentence
            or f" {other.text.strip('`')} " in sentence
            or not _is_plausible(value, other)
        ):
            continue
        # A tool or name from a sentence on the same matter may be just as right.
        is_rival = len(about.intersection(terms_of(source))) > len(about) / 3 or value.text in source
        if value.amount is None and (is_rival or _ALTERNATIVE.search(source)):
            continue
        text = other.text if other.amount is None else _like(value, other.figure, read_figure(other.figure))
        if text and is_wrong(value, sentence, text):
            yield text


def invented(value: Value, sentence: str, rng: random.Random) -> Iterator[str]:
    return (text for text in near_figures(value, sentence, rng) if is_wrong(value, sentence, text))


def near_figures(value: Value, sentence: str, rng: random.Random) -> Iterator[str]:
    """Up to eight, as round as this one, and as often above it as below. Not all of them are wrong."""
    if not shape_of(value, sentence) or value.kind in ("code", "name", "clock"):
        return
    steps = [sign * size for size in shuffled((1, 2, 3, 4), rng) for sign in shuffled((1, -1), rng)]
    yield from (text for text in _moved(value, steps) if text and text not in sentence)


def _moved(value: Value, steps: list[int]) -> list[str]:
    if month := next((name for name in MONTHS if name in value.text), None):
        return [value.text.replace(month, MONTHS[(MONTHS.index(month) + step) % 12]) for step in steps]
    if value.amount is None:
        if not (last := re.search(r"\d+$", value.text)):
            return []
        days = (int(last[0]) + step for step in steps)
        return [f"{value.text[: last.start()]}{day:0{len(last[0])}}" for day in days if 0 < day <= 28]
    number = Decimal(f"{read_figure(value.figure):.15g}")
    exponent = int(value.unit == "s") if value.kind == "year" else int(number.normalize().as_tuple().exponent)
    size = Decimal(10) ** exponent
    if value.kind != "year" and abs(number) >= 50 * size:
        size *= int(abs(number) / size / 12)
    return [_in_place_of(value, number, number + step * size) for step in steps]


def _in_place_of(value: Value, number: Decimal, moved_number: Decimal) -> str:
    if (
        moved_number * number <= 0
        or moved_number == 1
        or (value.kind == "percentage" and moved_number > 100 >= number)
    ):
        return ""
    places = len(value.figure.partition(".")[2])
    if "," in value.figure[-3:] and not places:
        return _like(value, f"{moved_number:f}".replace(".", ","), float(moved_number))
    return _like(value, f"{moved_number:{',' * (',' in value.figure)}.{places}f}", float(moved_number))


def _like(value: Value, figure: str, number: float) -> str:
    """The value with another figure, in words if its own is in words."""
    number = round(number, 6)
    if number == 1 and "." not in figure:
        return ""  # it would need the singular
    if value.figure in CHINESE_NUMBERS:
        figure = next((char for char, n in CHINESE_NUMBERS.items() if n == number and n > 2), "")
    elif value.figure[0].isalpha():
        figure = in_words(number) or ""
        figure = capitalised(figure) if figure and value.figure[0].isupper() else figure
    elif figure[0].isalpha():
        figure = f"{number:g}"
    return value.text.replace(value.figure, figure, 1) if figure else ""


def _is_plausible(value: Value, other: Value) -> bool:
    if value.kind == "code":
        # `diff` may do what `vimdiff` does, and a long command line stands out in a short one's place.
        short, long = sorted((value.text[1:-1], other.text[1:-1]), key=len)
        return short not in long and (" " not in long or len(long) <= 2 * len(short))
    if not value.amount or not other.amount:
        return True
    if abs(len(value.figure.partition(".")[2]) - len(other.figure.partition(".")[2])) > 1:
        return False
    if value.kind == "year":
        return abs(value.amount - other.amount) <= 60
    return 1 / _PLAUSIBLE_RATIO <= other.amount / value.amount <= _PLAUSIBLE_RATIO


def is_wrong(value: Value, sentence: str, text: str) -> bool:
    claim = swapped(sentence, value, text)
    claimed = next((other for other in values_and_names(claim) if other.text == text), None)
    if claimed is None or claimed.kind != value.kind or may_follow(claimed, claim, value):
        return False
    # A range that ends before it starts would be wrong on its face.
    ranks = [
        [
            (other.amount or 0) < (one.amount or 0)
            for other in find_values(sentence)
            if other.kind == one.kind and other != value
        ]
        for one in (value, claimed)
    ]
    return ranks[0] == ranks[1]


def swapped(sentence: str, value: Value, text: str) -> str:
    return replaced(sentence, value.start, value.end, text)


def with_number(value: Value, number: float) -> str:
    """The value's spelling, with another figure."""
    return _like(value, f"{round(number, 9):{',' * (',' in value.figure)}.12g}", number)
