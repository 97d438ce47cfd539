"""Users' text as safe HTML that keeps every character, with stretches of it marked.

Markdown's signs are styled and never removed, since a trainer sees them. Nothing is loaded.
"""

import re
from collections.abc import Iterator, Sequence
from html import escape

from django.utils.safestring import SafeString

from preference.core.text.markup import CITATION
from review.diff import Stretch

# Each begins with a fixed character, which a search skips to quickly.
STYLED = re.compile(
    r"`(?<![^\n ]`)``[^`\n]*\n(?P<block>(?s:.)*?(?:```[ ]*(?:\n|\Z)|\Z))"
    r"|\|(?<![^\n]\|)(?P<table>.*\n(?:\|.*(?:\n|\Z))+)"
    r"|`(?<!``)(?P<code>[^`\n]{1,200}`)(?!`)"
    r"|\*(?<![\w*)\]]\*)\*(?P<strong>[^\s*][^*\n]{0,200}(?<! )\*\*(?![\w(]))"
    r"|#(?<![^\n]#)(?P<heading>#{1,5} .*)"
)
STYLES = {
    "block": ('<code class="block">', "</code>"),
    "table": ('<code class="block">', "</code>"),
    "code": ("<code>", "</code>"),
    "strong": ("<strong>", "</strong>"),
    "heading": ("<strong>", "</strong>"),
}
# A browser draws nothing for these, or lets them reorder the text.
UNSEEN = "\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\xad\u200b\u2028-\u202e\u2060-\u2069\ufeff\U000e0000-\U000e007f"
# These are ordinary in some scripts and files, so they are named only where they are marked.
ORDINARY = "\r\xa0\u034f\u061c\u1680\u180e\u2000-\u200f\u202f\u205f\u3000\u3164\ufe00-\ufe0f"
NAMED, NAMED_IN_MARK = re.compile(f"[{UNSEEN}]"), re.compile(f"[{UNSEEN}{ORDINARY}]")
SPACING = {"\n": '<span data-sign="↵"></span>\n', "\t": '<span data-sign="→"></span>\t'}

Element = tuple[int, int, str, str]  # where it begins and ends, and its tags


def as_written(text: str, marks: Sequence[Stretch] = (), passages: int = 0) -> SafeString:
    """With `passages`, citations of them become links. An empty mark shows where the other has more."""
    parts: list[str] = []
    at, ahead = 0, [(start, end, "") for start, end in reversed(marks)]

    def write_up_to(end: int) -> None:
        """A mark may reach into the next element, and is then written in parts."""
        nonlocal at
        while ahead and (ahead[-1][0] < end or ahead[-1][1] == end):
            start, stop, kind = ahead.pop()
            if stop > end:
                ahead.append((end, stop, "continued"))
            parts.extend([_escaped(text[at:start], NAMED), _mark(text[start : min(stop, end)], kind)])
            at = min(stop, end)
        parts.append(_escaped(text[at:end], NAMED))
        at = end

    for start, end, opening, closing in _elements(text, passages):
        write_up_to(start)
        parts.append(opening)
        write_up_to(end)
        parts.append(closing)
    write_up_to(len(text))
    return SafeString("".join(parts).replace("\r", "&#13;"))  # a browser would read a bare one as \n


def _elements(text: str, passages: int) -> Iterator[Element]:
    at = 0
    for found in STYLED.finditer(text):
        yield from _citations(text, at, found.start(), passages)
        yield *found.span(), *STYLES[str(found.lastgroup)]
        at = found.end()
    yield from _citations(text, at, len(text), passages)


def _citations(text: str, start: int, end: int, passages: int) -> Iterator[Element]:
    for found in CITATION.finditer(text, start, end) if passages and "[" in text else ():
        if 1 <= (number := int(found[1].partition(",")[0])) <= passages:
            yield found.start(1) - 1, found.end(), f'<a class="citation" href="#passage-{number}">', "</a>"


def _escaped(text: str, named: re.Pattern[str]) -> str:
    safe = escape(text, quote=False)
    return named.sub(lambda found: f'<bdi data-sign="U+{ord(found[0]):04X}">{found[0]}</bdi>', safe)


def _mark(text: str, kind: str) -> str:
    if not text:
        return '<span class="gap"></span>'
    html = _escaped(text, NAMED_IN_MARK)
    if text.isspace():
        return f'<mark class="blank {kind}">{html.translate(str.maketrans(SPACING))}</mark>'
    return f'<mark class="{kind}">{html}</mark>' if kind else f"<mark>{html}</mark>"


def guidelines(source: str) -> SafeString:
    """A lead's own prose, which nobody judges, so its Markdown is rendered."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable(["table", "strikethrough"])
    return SafeString(parser.disable(["link", "image", "autolink", "reference"]).render(source))
