"""Where a figure really starts and ends: the 10 of "10⁶" and the 500 of "12 500" are only parts."""

import re

from preference.core.language.units import NUMBER_WORDS, SCALES, UNITS, one_of

_WORD = one_of([*NUMBER_WORDS, *SCALES])
_UNIT = one_of(UNITS)
_SPACE = "[ \u00a0\u2009\u202f]"
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻₀-₉¼-¾⅐-⅞"
_NUMBER = r"\d{1,15}(?:[.,]\d{1,9}){0,5}"
_PARTS = r"(?:half|halves|thirds?|quarters?|fifths?|eighths?|tenths?|hundredths?|thousandths?)"
_MORE = (
    rf"{_SPACE}?[{_RAISED}]{{1,9}}|{_SPACE}?(?:\*\*|\+/-|[\^×x*·±/⁄∕]){_SPACE}?[({{]?[-−+]?{_NUMBER}[)}}]?"
    rf"|[,'’_:]{_NUMBER}|[eE][-−+]?\d{{1,3}}|[ -]and[ -](?:a|one|two|three)[ -]{_PARTS}|[ -]{_PARTS}\b"
    rf"|{_SPACE}?(?:bn|mn|mio|mil|lakhs?|crores?|[万亿千百半])(?![a-z])| to the power(?: of)? \w{{1,9}}"
    r"| (?:squared|cubed)\b"
)
_AFTER_NUMBER = re.compile(
    rf"(?:{_MORE}|{_SPACE}{_NUMBER}|-\d/\d{{1,2}}|{_SPACE}[kKM]\b| (?:point )?(?:{_WORD})\b"
    rf"|(?:(?<=hundred)|(?<=thousand)) and (?:{_WORD})\b){{1,9}}(?:{_SPACE}?(?:{_UNIT})(?![A-Za-z]))?"
)
# "5 ft 3 in" and "2 hours and 30 minutes" are one figure each.
_SMALLER = r"(?:minutes?|mins?|seconds?|s|inch(?:es)?|in|oz|ounces?|cm|cents?|months?|days?|hours?)"
_AFTER_UNIT = re.compile(
    rf"(?:{_MORE}|(?:,| and)? (?:{_NUMBER}|{_WORD}) ?{_SMALLER}\b|{_SPACE}?\d\d\b(?![ .,]?\w)){{1,9}}"
)
_BEFORE = re.compile(
    rf"(?:[\^√{_RAISED}]|(?<!\w)[–—]"
    rf"|\b(?:(?i:minus|negative) |(?i:a|one) {_PARTS} of (?:an? )?|(?i:half) (?:an? |of )?))$"
)
# A thousand in German, and one in English.
_AMBIGUOUS = re.compile(r"[-−]?[1-9]\d{0,2}\.\d{3}")


def extent_of_figure(text: str, start: int, end: int, earliest: int, has_unit: bool) -> tuple[int, int]:
    before = _BEFORE.search(text, max(earliest, start - 18), start)
    is_priced = not text[start].isalnum() and text[end - 1].isdigit()
    after = (_AFTER_UNIT if has_unit and not is_priced else _AFTER_NUMBER).match(text, end)
    return before.start() if before else start, after.end() if after else end


def is_ambiguous(figure: str) -> bool:
    return "." in figure and bool(_AMBIGUOUS.fullmatch(figure))
