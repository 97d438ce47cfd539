"""A passage as its sentences, each with the headings, lead-ins and label that it stands under."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from preference.core.text.markup import ITEM
from preference.core.text.sentences import CLOSERS, split_sentences


class Form(Enum):
    PROSE = auto()
    ITEM = auto()
    ROW = auto()
    LINE = auto()  # no sentence, such as "Default: 16"
    QUOTED = auto()


class Sentence(NamedTuple):
    text: str
    form: Form
    block: int  # a paragraph, or a whole list or table
    line: int
    follows: bool  # another sentence, on its line
    under: tuple[str, ...]  # the passage's own headings, and lead-ins
    label: str  # the last of its line, such as "Note"
    number: int | None = None  # of the step that it opens


_FENCE = re.compile(r"\s*(`{3,}|~{3,})[^`]*$")
_HEADING = re.compile(r"(#{1,6}) +(.*)")
_FINISHED = re.compile(rf"[.!?؟।۔。！？…][{CLOSERS}*_]{{0,3}}(?: ?\[\d{{1,2}}\]){{0,9}}$")
_LABEL = re.compile(
    r"(?=[^:：\])–—-]{0,66}+[:：\])–—-])"  # few sentences have one of its signs, and this finds out quickly
    r"[*_\[(]{0,2}([^\s:`][^:`]{0,60}?)(?:[*_]{0,2}(?::[*_]{0,2} |：)|[\])] (?=[A-Z])| [-–—] (?=[A-Z]))"
)
_CURLY_QUOTE = re.compile("[“”„«»]")
_FIGURE = re.compile(r"\D\d")
# The only negative lead-ins that can be said with each of their items.
_FORBIDDING = re.compile(
    r"(?i)(?:(?:warning|caution|danger): )?"
    r"((?:(?:if|when) [^,]{1,120}, )?(?:you (?:must|should) (?:not|never)|do not|don['’]t|never)):"
)


def introduces(text: str) -> bool:
    return text.rstrip("*_").endswith((":", "："))


@lru_cache(maxsize=2048)
def outline_of(passage: str) -> tuple[Sentence, ...]:
    found: list[Sentence] = []
    headings: list[tuple[int, str]] = []
    parents: list[tuple[int, str]] = []  # the items that the next may be indented under
    lead_in, block, last, quoted = "", 0, None, False
    for at, (line, is_apart) in enumerate(_lines(passage)):
        if line is None:
            lead_in, last = "", None  # code, which a lead-in before it has introduced
            continue
        text, form, number = _read(line)
        if form is not last or (is_apart and form is not Form.ITEM):
            block += 1
            before = found[-1].text if found and last is not None else ""
            if form in (Form.ITEM, Form.ROW):
                # An item's own paragraph or code interrupts a list, which then goes on under its lead-in.
                resumed = (
                    next((s.under for s in reversed(found[-20:]) if s.form is form), ())
                    if (number or 0) > 1
                    else ()
                )
                lead_in = (
                    resumed[-1] if resumed else before if last is Form.PROSE or introduces(before) else ""
                )
            else:
                lead_in = ""
            parents = []
        if form not in (Form.ITEM, Form.ROW) and found and last and introduces(found[-1].text):
            headings.append((7, found[-1].text))  # nothing says where the text that it introduces ends
        last = form
        if heading := _HEADING.fullmatch(text):
            headings = [*(h for h in headings if h[0] < len(heading[1])), (len(heading[1]), heading[2])]
            text = heading[2]
        indent = len(line) - len(line.lstrip())
        parents = [parent for parent in parents if parent[0] < indent]
        sentences = [text] if form is Form.ROW else split_sentences(text)
        forbidding = _FORBIDDING.fullmatch(lead_in) if form is Form.ITEM and not parents else None
        if forbidding and sentences:
            sentences[0] = f"{forbidding[1]} {sentences[0][0].lower()}{sentences[0][1:]}"
        frames = (*(h for _, h in headings[-9:]), "" if forbidding else lead_in, *(p for _, p in parents))
        under, label = tuple(filter(None, frames)), ""
        is_row, is_item = form is Form.ROW, form is Form.ITEM
        for n, sentence in enumerate(sentences):
            label = match[1] if not is_row and (match := _LABEL.match(sentence)) else label
            was_quoted = quoted and n > 0
            quoted = _ends_in_quotes(sentence, was_quoted)
            is_quote = (
                was_quoted or quoted or (sentence[0] in "\"“„«‘'" and sentence.rstrip(".")[-1:] in "\"”“»’'")
            )
            if is_item and (sentence[-1].isalnum() or sentence[-1] == "`"):
                sentence += "."
            step = None if n or forbidding else number
            found.append(
                Sentence(sentence, Form.QUOTED if is_quote else form, block, at, n > 0, under, label, step)
            )
        if form is Form.ITEM and sentences:
            parents.append((indent, sentences[-1]))
        elif form is Form.LINE and not heading and not label and not _is_figure_line(text):
            headings.append((7, text))
    return tuple(found)


def _lines(passage: str) -> Iterator[tuple[str | None, bool]]:
    """Each line, unwrapped, and whether an empty one is before it. None stands for a block of code."""
    fence, held, is_apart = "", "", False
    for line in (*passage.splitlines(), ""):
        mark = _FENCE.match(line)
        if fence:
            fence = "" if mark and mark[1].startswith(fence) else fence
            continue
        if held and line.lstrip()[:1].islower() and not _FINISHED.search(held[-40:]) and held[0] not in "#|":
            held += " " + line.strip()
            continue
        if held:
            yield held, is_apart
        is_apart, held = not held, "" if mark else line.rstrip()
        if mark:
            fence = mark[1]
            yield None, True


def _read(line: str) -> tuple[str, Form, int | None]:
    text = line.strip()
    if item := ITEM.match(line):
        return line[item.end() :], Form.ITEM, int(item["number"]) if item["number"] else None
    if text[0] in "|>":
        return (text, Form.ROW, None) if text[0] == "|" else (text.lstrip("> "), Form.QUOTED, None)
    is_prose = text[0] != "#" and (_FINISHED.search(text[-40:]) or introduces(text) or len(text) > 90)
    return text, Form.PROSE if is_prose else Form.LINE, None


def _is_figure_line(text: str) -> bool:
    """Like "The limit is 6 bar", which lacks only its full stop. "Prices in 2019" is a heading."""
    return bool(_FIGURE.search(text)) and bool(re.search(r"\b(?:is|are|has|have)\b", text))


def _ends_in_quotes(sentence: str, starts_in_quotes: bool) -> bool:
    if '"' not in sentence and (sentence.isascii() or not _CURLY_QUOTE.search(sentence)):
        return starts_in_quotes
    marks = len(
        re.findall(r"(?<!\d)\"|(?<=\d)\"(?=[.,]?$)(?<!^)|[“”„«»]", re.sub("`[^`]{1,200}`", "", sentence))
    )
    return starts_in_quotes != (marks % 2 == 1)
