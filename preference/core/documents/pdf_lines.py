"""The lines of a PDF page, with their place and type size."""

import re
import unicodedata
from ctypes import byref, create_string_buffer
from dataclasses import dataclass
from itertools import groupby
from math import hypot
from typing import Any, NamedTuple

from pypdfium2 import raw

from preference.core.documents.blocks import ITEM_MARKER, superscript

# PDFium writes U+FFFE for a hyphen at a line's end, and no line break after it.
WORD = re.compile(r"[^\s\ufffe]+\ufffe?")
RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
MAY_BE_RAISED = re.compile(r"[\d*∗†‡][.,;:)]?$")
NUMBERING = re.compile(r"[A-Z\d]{1,2}(?:\.\d{1,2}){0,4}\.?")
BOLD = re.compile(rb"bold|black|heavy|-medi|demi|bx\d|-bd|ital|obli", re.IGNORECASE)
MONOSPACED = re.compile(rb"courier|mono(?!type)|consol|menlo|monl|cmtt|sftt|txtt", re.IGNORECASE)
LOOSE_ACCENT = re.compile(" ?[¨´ˇ˘˜ˆ¸]")
CELL_GAP = 1.1  # in line heights; a wider gap parts two cells or columns


class Box(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float


@dataclass(slots=True)
class Line:
    text: str  # the cells of a table's row are parted by tabs
    left: float
    right: float
    y: float  # of its middle, upwards
    size: float
    bold: bool  # or italic
    monospaced: bool
    page: int


class PageText:
    def __init__(self, page: Any, number: int) -> None:
        self._number = number
        self._textpage = page.get_textpage()
        self._handle = self._textpage.raw
        self._rotation = page.get_rotation()
        self._rect, self._matrix, self._font = raw.FS_RECTF(), raw.FS_MATRIX(), create_string_buffer(200)
        count = self._textpage.count_chars()
        self._text: str = self._textpage.get_text_range(errors="replace")
        if len(self._text) != count:
            # Positions in the text must be PDFium's character indexes.
            codes = (raw.FPDFText_GetUnicode(self._handle, index) for index in range(count))
            self._text = "".join("\ufffe" if code == 2 else chr(min(code, 0x10FFFF)) for code in codes)

    def lines(self) -> list[Line]:
        """In the order in which the page draws them, parted at wide gaps."""
        runs: list[list[tuple[re.Match[str], Box, Box]]] = []
        anchor = last = Box(0, 0, 0, 0)
        both_ways = RIGHT_TO_LEFT.search(self._text) is not None
        for word in WORD.finditer(self._text):
            first, end = self._box(word.start()), self._box(word.end() - 1)
            height = anchor.top - anchor.bottom
            level = min(first.top, anchor.top) - max(first.bottom, anchor.bottom)
            gap = first.left - last.right
            marker = runs and len(runs[-1]) == 1 and _is_marker(runs[-1][0][0][0])
            near = both_ways or -2 * height < gap < height * (4 if marker else CELL_GAP)
            if not (runs and near and level > 0.4 * min(height, first.top - first.bottom)):
                runs.append([])
                anchor = first
            elif first.top - first.bottom > height:
                anchor = first
            runs[-1].append((word, first, end))
            last = end
        return [line for run in runs for line in self._lines_of(run)]

    def _box(self, index: int) -> Box:
        rect = self._rect
        raw.FPDFText_GetLooseCharBox(self._handle, index, rect)
        if not self._rotation:
            return Box(rect.left, rect.right, rect.bottom, rect.top)
        box = Box(rect.left, rect.right, rect.bottom, rect.top)
        for _ in range(self._rotation // 90):
            box = Box(box.bottom, box.top, -box.right, -box.left)
        return box

    def _lines_of(self, run: list[tuple[re.Match[str], Box, Box]]) -> list[Line]:
        # The word of middling height is neither raised nor in small capitals.
        words = [entry for entry in run if entry[0][0][0].isalpha()] or run
        word, box, _ = sorted(words, key=lambda entry: entry[1].top - entry[1].bottom)[len(words) // 2]
        matrix = self._matrix
        raw.FPDFText_GetMatrix(self._handle, word.start(), byref(matrix))
        along, across = (matrix.b, matrix.a) if self._rotation % 180 else (matrix.a, matrix.b)
        if abs(across) > 0.2 * abs(along):
            return []  # a watermark, a stamp in the margin or the label of an axis
        size = round(raw.FPDFText_GetFontSize(self._handle, word.start()) * hypot(matrix.c, matrix.d), 1)
        start, end = run[0][0].start(), run[-1][0].end()
        fonts = [self._font_name(index) for index in (start, word.start(), end - 1)]
        bold, monospaced = all(map(BOLD.search, fonts)), all(map(MONOSPACED.search, fonts))
        if RIGHT_TO_LEFT.search(self._text, start, end):
            pieces = self._logical_order(start, end, size)
        else:
            pieces = [(self._words(run, box), run[0][1].left, run[-1][2].right)]
        y = (box.top + box.bottom) / 2
        return [
            Line(text, left, right, y, abs(size) or 1, bold, monospaced, self._number)
            for text, left, right in pieces
            if len(text) > 1 or text not in ".,"
        ]

    def _font_name(self, index: int) -> bytes:
        raw.FPDFText_GetFontInfo(self._handle, index, self._font, len(self._font), None)
        return self._font.value

    def _words(self, run: list[tuple[re.Match[str], Box, Box]], body: Box) -> str:
        height = body.top - body.bottom
        text, edge = "", 0.0
        for word, first, last in run:
            # PDFium breaks the line around raised text, where the page has no space.
            touching = first.left - edge < 0.08 * height and self._text[word.start() - 1] == "\n"
            space = "" if touching else " "
            edge, letters = last.right, word[0]
            if mark := MAY_BE_RAISED.search(letters):
                end = cut = word.start() + mark.start() + 1
                while cut > word.start() and _is_raised(self._box(cut - 1), body):
                    cut -= 1
                if cut < end and not self._text[end : end + 3].lstrip().startswith(("⁄", "/")):
                    stem = self._text[word.start() : cut]
                    power = superscript(f"{text} {stem}".rstrip(), self._text[cut:end])
                    letters, space = stem + power + self._text[end : word.end()], space if stem else ""
            text += space + letters
        return LOOSE_ACCENT.sub("", text).replace("\ufffe", "-").strip()

    def _logical_order(self, start: int, end: int, size: float) -> list[tuple[str, float, float]]:
        """Rebuilds a line with right-to-left text from where its glyphs are."""
        indexes = [index for index in range(start, end) if not self._text[index].isspace()]
        marks = [index for index in indexes if unicodedata.combining(self._text[index])]
        glyphs = []
        for box, same in groupby((index for index in indexes if index not in marks), self._box):
            letters = "".join(self._text[index] for index in same)
            # PDFium turns the letters of a ligature round with the rest of the line.
            turned = RIGHT_TO_LEFT.match(letters) and not re.fullmatch("ل[اأإآ]", letters)
            glyphs.append(_Glyph(letters[::-1] if turned else letters, box.left, box.right))
        for index in marks if glyphs else ():
            left, _, right, _ = self._textpage.get_charbox(index)
            min(glyphs, key=lambda glyph: abs(glyph.left + glyph.right - left - right)).text += self._text[
                index
            ]
        glyphs.sort(key=lambda glyph: -glyph.left - glyph.right)
        pieces: list[list[_Glyph]] = []
        for before, glyph in zip([None, *glyphs], glyphs, strict=False):
            gap = before.left - glyph.right if before else 0
            if not before or gap > 1.5 * size:
                pieces.append([])
            elif gap > 0.12 * size or _changes_script(before.text, glyph.text):
                pieces[-1].append(_Glyph(" ", glyph.right, glyph.right))
            pieces[-1].append(glyph)
        return [(_reading_order([g.text for g in piece]), piece[-1].left, piece[0].right) for piece in pieces]


@dataclass(slots=True)
class _Glyph:
    text: str
    left: float
    right: float


def _changes_script(before: str, after: str) -> bool:
    return (
        before.isascii() and before.isalpha() and RIGHT_TO_LEFT.match(after) is not None and after.isalpha()
    )


def _reading_order(glyphs: list[str]) -> str:
    """Takes glyphs from right to left, and turns round the runs that read the other way."""
    kinds = "".join(
        "R" if RIGHT_TO_LEFT.match(g) and not g.isdigit() else "L" if g.isalnum() else "n" for g in glyphs
    )
    other_way = "R(?:n*R)*"
    if kinds.count("L") > 2 * kinds.count("R"):
        glyphs, kinds = glyphs[::-1], kinds[::-1]
    else:
        other_way = "L(?:n*L)*"
    for run in re.finditer(other_way, kinds):
        glyphs[run.start() : run.end()] = glyphs[run.start() : run.end()][::-1]
    return "".join(glyphs)


def _is_marker(word: str) -> bool:
    return bool(
        (len(word) < 5 and ITEM_MARKER.match(word + " x")) or ("." in word and NUMBERING.fullmatch(word))
    )


def _is_raised(box: Box, body: Box) -> bool:
    height = body.top - body.bottom
    return box.top - box.bottom < 0.9 * height and box.bottom > body.bottom + 0.2 * height
