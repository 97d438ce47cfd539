"""What can be counted in an answer without understanding it."""

import re
from collections.abc import Callable

from preference.core.filters.phrases import APOLOGY, HEDGE, PLEASANTRY, REFUSAL
from preference.core.text.patterns import Patterns
from preference.core.tokens import approximate_tokens

_LINE = r"(?m:^)[ \t]*"
_CAPITAL = "[A-ZÀ-ÖØ-ÞΑ-ΩА-Я]"
_NUMBERS = r"\[\^?[1-9]\d?(?:(?:, ?|-|–)\d\d?){0,2}\]"
_PATTERNS = Patterns(
    {
        "bullets": _LINE + r"(?:[-*+–—·→][ \t]|-[A-Za-z]{3,} [^\n]*\n-|[•◦▪▫‣⁃●○■□◆◇▶►▸➤・✓])| • |<li>",
        "numbered items": _LINE
        + r"(?:\d\d?[.)][ \t]|\d\d?、|\d\d?\.[^\x00-\x7f]|\(\d\d?\)|[a-h]\) |[一二三四五六七八九]、)",
        "headings": _LINE + r"(?:#{1,6}[ \t]+\S|={3,}\s*(?m:$))|\S\n-{3,}(?m:$)|<h[1-6]>",
        "table rows": _LINE + r"\|[^\n]*\||-\s?\|\s?:?--|<tr>",
        "block quotes": _LINE + r"> ",
        "emphasis": r"\*\*[^\s*][^*\n]*\*\*|(?:^|[^\w*])\*[^\s*./](?:[^*\n]*[^\s*])?\*(?:$|[^\w*])"
        r"|\b_[^\s_][^_\n]*_\b|\b__[^_\n]*[ \dA-Z][^_\n]*__\b|~~[^~\n]+~~|<(?:b|i|u|em|strong|mark)>",
        "code tags": r"<(?:code|pre|kbd|tt)>",
        "links": r"\]\([^\s()]+\)",
        # `items[0]` and `grid[1][2]` follow a name; a citation doesn't.
        "citation markers": rf"(?:^|[^\w\])=\[ ]|[^=] ){_NUMBERS}(?:,? ?{_NUMBERS})*|【\d[^】\n]*】"
        r"|[(\[](?i:source|passage|doc|document|ref)[ :#]*\d+[)\]]|[(\[](?i:source): ",
        "emoji": r"[\x{1F000}-\x{1FAFF}\x{2600}-\x{27BF}\x{2B50}\x{2B55}\x{231A}\x{231B}\x{23E9}-\x{23FA}]"
        r"\x{FE0F}?|\x{FE0F}"
        r"|\s[:;]-?[)D](?:\s|$)",
        # A row of short acronyms is no shouting.
        "capitals": rf"(?:{_CAPITAL}{{2,}} (?:\d+ |[AI] )?){{3,}}{_CAPITAL}{{2,}}"
        rf"|{_CAPITAL}{{5,}} (?:\d+ )?{_CAPITAL}{{4,}}"
        r"|\b(?:MUST|NEVER|ALWAYS|NOT|ONLY|VERY|EVERY|IMPORTANT|BEFORE|AFTER|REALLY|DEFINITELY)\b",
        "refusal phrases": REFUSAL,
        "apologies": APOLOGY,
        "hedging": HEDGE,
        "pleasantries": PLEASANTRY,
        "JSON": r'\A(?:\{\s*"|\[\s*["{])(?s:.*)[}\]]\z',
        "dashes": "—| [–-] |--\\s",
        "ellipses": r"\.\.\.",
    }
)
# What a match counts for, where that isn't one.
_SIZES: dict[str, Callable[[bytes], int]] = {
    "citation markers": lambda match: max(1, match.count(b"[")),
    "capitals": lambda match: match.count(b" ") + 1,
}
_MARKS = {
    "commas": b",",
    "semicolons": b";",
    "colons": b":",
    "exclamation marks": b"!",
    "question marks": b"?",
    "brackets": b"(",
    "quotation marks": b'"',
    "line breaks": b"\n",
}
_NOT_MARKS = bytes(set(range(256)) - set(b"".join(_MARKS.values())))
_FENCED = re.compile(rb"(```|~~~).*?(?:\1|\Z)", re.DOTALL)
_INLINE = re.compile(rb"`[^`\n]+`")
_ENDINGS = tuple(ending.encode() for ending in ".!?。\"')]}`|*”»।؟")

NAMES = (
    "tokens",
    *_PATTERNS.names,
    *_MARKS,
    "code fences",
    "inline code",
    "letter case",
    "no final punctuation",
)


def count_surface(answer: bytes) -> dict[str, int]:
    """The tokens of a `plain` answer, and every cue that it has at all."""
    text = answer.decode()
    counts = {"tokens": approximate_tokens(text)}
    # Code has stars, hashes and brackets of its own.
    if b"```" in answer or b"~~~" in answer:
        answer, counts["code fences"] = _FENCED.subn(b"``", answer)
    if b"`" in answer:
        answer, counts["inline code"] = _INLINE.subn(b"``", answer)
    for name in _PATTERNS.found_in(answer):
        matches = _PATTERNS.matches(name, answer)
        counts[name] = sum(map(_SIZES[name], matches)) if name in _SIZES else len(matches)
    marks = answer.translate(None, _NOT_MARKS)
    for name, mark in _MARKS.items():
        if found := marks.count(mark):
            counts[name] = found
    if _has_odd_case(text):
        counts["letter case"] = 1
    if not answer.endswith(_ENDINGS):
        counts["no final punctuation"] = 1
    return counts


def _has_odd_case(text: str) -> bool:
    """ALL CAPITALS, no capitals, or A Capital On Every Word."""
    if text.isupper() or (text[:1].islower() and text.islower()):
        return sum(word[0].lower() != word[0].upper() for word in text.split()) >= 3
    return text.istitle() and text[:1].isupper() and text.count(" ") >= 5
