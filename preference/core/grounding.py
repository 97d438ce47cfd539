"""What code can tell of whether an answer keeps to its passages: quotations, figures, names and code."""

import re
import unicodedata
from collections.abc import Iterator, Mapping

_FENCED = re.compile(r"(?ms)^[ \t]*(`{3,}|~{3,})[^\n]*\n(.*?)(?:^[ \t]*\1|\Z)")
_INLINE = re.compile(r"`([^`\n]+)`")
# `items[0]` is an index; a citation stands apart from the Latin word before it.
_CITATION = re.compile(r" ?(?<![A-Za-z0-9_])\[(\d{1,2}(?:, ?\d{1,2}){0,9})\]")
_CODE_OR_CITATION = re.compile(rf"(?ms:^[ \t]*(?:```|~~~).*?(?:```|~~~|\Z))|`[^`\n]+`|{_CITATION.pattern}")
_NOISE = re.compile(r"[\s*_`\"'‘’“”«»|\\]+")  # markup and spacing, which a copy may change
_DASHES = str.maketrans("‐‑–—−", "-----")
_ELLIPSIS = re.compile(r"\[?\.\.\.\]?")
_SHORTEST_QUOTATION = 8
_ITEM_NUMBER = re.compile(r"(?m)^[ \t]*\d{1,2}[.)] ")
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")
_SPACED_FIGURE = re.compile(r"(?<=\d) ?([.,]) ?(?=\d)|(?<=\d) (?=\d{3}\b)")
_COUNTS = "zero one two three four five six seven eight nine ten eleven twelve"
# A capital in mid-sentence, or inside a word.
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][A-Za-z]{2,}|\b[A-Za-z]+[A-Z][A-Za-z]*")
_NAME_STEM = 5
_WORD = re.compile(r"[^\W\d]\w+")
_OWN_TEXT = re.compile(
    r"(?m)(?:^|\s)(?:#|//) .*|\"[^\"\n]*\"|'[^'\n]*'|<[\w -]+>"
)  # comments, strings, blanks
_ASSIGNED = re.compile(r"(?m)^\s*(\w+) = |\b(?:as|for|def|class) (\w+)")
# In a block, the words that name something of the product's: options, members, calls and keys.
_INTERFACE = re.compile(r"(?:(?<=\s-)|(?<=--)|(?<=\w\.))[^\W\d][\w-]+|[^\W\d]\w+(?=[(=:])|[^\W\d]\w*_\w+")


def citations_in(answer: str) -> list[int]:
    """The passage numbers that an answer cites, in order. Brackets in code are none."""
    markers = filter(None, _CODE_OR_CITATION.findall(answer))
    return [int(number) for marker in markers for number in marker.split(",")]


def without_citations(answer: str) -> str:
    return _CODE_OR_CITATION.sub(lambda found: "" if found[1] else found[0], answer)


def renumbered(answer: str, numbers: Mapping[int, int]) -> str:
    """With each citation's number replaced by its entry in `numbers`."""

    def replaced(found: re.Match[str]) -> str:
        return re.sub(r"\d+", lambda old: str(numbers[int(old[0])]), found[0]) if found[1] else found[0]

    return _CODE_OR_CITATION.sub(replaced, answer)


def _letters(text: str) -> str:
    return _NOISE.sub("", unicodedata.normalize("NFKC", text).casefold().translate(_DASHES))


def is_quoted(quotation: str, passage: str) -> bool:
    """Whether the passage has these words, whatever their spacing and markup. "..." skips some."""
    parts = [part.strip(".,;:") for part in _ELLIPSIS.split(_letters(quotation))]
    text, at = _letters(passage), 0
    for part in parts:
        if (at := text.find(part, at)) < 0:
            return False
        at += len(part)
    return sum(map(len, parts)) >= min(_SHORTEST_QUOTATION, len(text))


def unknown_figures(answer: str, known: str) -> list[str]:
    figures = {
        _value(figure)
        for text in (known, _SPACED_FIGURE.sub(r"\1", known))
        for figure in _FIGURE.findall(text)
    }
    figures.update(part for figure in _FIGURE.findall(known) for part in figure.split(","))
    words = set(_WORD.findall(known.lower()))
    figures.update(str(count) for count, word in enumerate(_COUNTS.split()) if word in words)
    said = _FIGURE.findall(_ITEM_NUMBER.sub("", without_citations(answer)))
    return [figure for figure in dict.fromkeys(said) if _value(figure) not in figures]


def _value(figure: str) -> str:
    return re.sub(r",(?=\d{3}\b)|\.00$", "", figure)


def unknown_names(answer: str, known: str) -> list[str]:
    """Endings may differ, as in "Canada" and "Canadian"."""
    prose, letters = _INLINE.sub("", _FENCED.sub("", answer)), known.casefold()
    names = _NAME.findall(prose)
    return [name for name in names if name.casefold().removesuffix("s")[:_NAME_STEM] not in letters]


def unknown_code(answer: str, known: str) -> list[str]:
    letters = known.casefold()
    return [word for word in _code_words(answer) if word.casefold() not in letters]


def _code_words(answer: str) -> Iterator[str]:
    blocks = [_OWN_TEXT.sub(" ", block) for _, block in _FENCED.findall(answer)]
    own = {name for block in blocks for names in _ASSIGNED.findall(block) for name in names}
    for block in blocks:
        yield from (word for word in _INTERFACE.findall(block) if word not in own)
    for code in _INLINE.findall(_FENCED.sub("", answer)):
        yield from (word for word in _WORD.findall(code) if word not in own)
