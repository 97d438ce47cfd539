"""Cutting text into lines, list items and sentences, and putting sentences together again."""

import re
from collections.abc import Iterator
from itertools import pairwise

from preference.core.language.lexicon import is_common_word

CODE = r"`[^`\n]{1,120}`"
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
ITEM = re.compile(r"[ \t]{0,12}(?:(?P<number>\d{1,3})[.)]|[-*+•])[ \t]+")
# `items[0]` is an index; a citation stands apart from the Latin word before it.
CITATION = re.compile(r" ?(?<![A-Za-z0-9_`])\[(\d{1,2}(?:, ?\d{1,2}){0,9})\]")

_MARKERS = r"(?: ?\[\d{1,2}\]){0,9}"
CLOSERS = "\"'”’»)\\]）」』"
# It starts with one set of characters, which a search skips to quickly. Code is matched to pass it by.
_END = re.compile(
    r"[`.!?؟।۔。！？](?:(?<=`)[^`\n]{1,200}`"
    rf"|(?<=[.!?؟।۔])[{CLOSERS}]{{0,3}}{_MARKERS}(?= +[^ ])|(?<=[。！？])[{CLOSERS}]{{0,3}}{_MARKERS})"
)
# An initial too, though not a unit: "John F. Kennedy" goes on, and "12 V. It" does not.
_ABBREVIATION = re.compile(
    r"(?<![^\s(.])(?:(?<!\d )[^\W\d_]|Mrs?|Ms|Dr|Prof|St|Jr|Sr|[Nn]os?|[Ff]igs?|[Ee]q|Sec|Ch|Vol|Mk|Inc"
    r"|Ltd|Co|vs|cf|al|pp|ca|sp|approx|resp|incl|Jan|Feb|Aug|Sept?|Oct|Nov|Dec|bzw|Nr)$"
)
_ASIDE = re.compile(rf"({CODE})| \((?:{CODE}|[^()`]){{1,200}}\)|（[^（）]{{1,200}}）")
# Words that tie a sentence to the one before or give it a label, and say nothing on their own.
_LINKS = re.compile(
    r"(?:(?:However|Also|Furthermore|Moreover|Therefore|Thus|Hence|Likewise|Indeed|Overall|Instead|Yet|Today"
    r"|First|Second|Third|Of course|As a result|On the other hand|More recently|In (?:all cases|any case)"
    r"|In (?:addition|fact|particular|general|other words|contrast|summary|short|practice|total|turn)"
    r"|(?:Addition|Actu|Basic|Essenti|Fin|Intern|Natur|Specific)ally"
    r"|(?:Alternative|Consequent|Similar|Notab|Last|Important|Interesting|Surprising|Unfortunate)ly),"
    r"|For (?:example|instance),?|(?:Please n|N)ote (?:also )?that|Remember that|Be aware that|Please|But|And"
    r"|(?:Although|Unlike|Like|In addition to|[A-Z][a-z]+ed (?:in|for|by)) [^,]{1,90},(?= [^a-z]| the| we)"
    r"|We (?:also )?(?:note|find|found|observe|show|see) that"
    r"|(?!Myth|Wrong|Bad|False|Incorrect|Do|No|Never|Avoid|If|Old|Before)"
    r"[A-Z][\w-]{0,30}(?: [\w-]{1,30}){0,3}[:!](?= [A-Z`])) "
)
_FORBIDDING = re.compile(r"(?i)\b(?:not|never|avoid|prohibited|forbidden)\b|n['’]t\b")
_ARTICLE = re.compile(r"\b([Aa])n? $")
_VOWEL_SOUND = re.compile(
    r"[`\"“]?(?:(?i:(?!uni|us[ae]|eu|one)[aeiou]|hour)|[FHLMNRSX](?:[A-Z0-9]{1,2}\b|[B-DF-GJ-NP-SV-Z]{2})|8|1[18]\b)"
)


def sentence_ends(line: str) -> Iterator[int]:
    for stop in _END.finditer(line):
        mark, end = stop[0][0], stop.end()
        is_abbreviated = stop[0] == "." and _ABBREVIATION.search(line, max(0, end - 8), end - 1)
        goes_on = mark in ".!?" and line[end : end + 9].lstrip()[:1].islower()
        if mark != "`" and not is_abbreviated and not goes_on:
            yield end


def split_sentences(line: str) -> list[str]:
    cuts = pairwise((0, *sentence_ends(line), len(line)))
    return [sentence for start, end in cuts if (sentence := line[start:end].strip())]


def sentences_by_line(passage: str) -> Iterator[list[str]]:
    """The sentences of each line that is no table row. An item under "Do not:" is said with those words."""
    lead_in = ""
    for line in passage.splitlines():
        if line.startswith("|"):
            continue
        item = ITEM.match(line)
        sentences = split_sentences(line[item.end() :] if item else line)
        if not item:
            last = sentences[-1] if sentences else ""
            lead_in = last[:-1] if last.endswith(":") and len(last) < 200 and _FORBIDDING.search(last) else ""
        elif sentences:
            first = sentences[0] + "." * (sentences[0][-1].isalnum() or sentences[0][-1] == "`")
            joint = ", " if lead_in.startswith(("If ", "When ")) else " "
            sentences[0] = f"{lead_in}{joint}{first[0].lower()}{first[1:]}" if lead_in else first
        yield sentences


def without_asides(sentence: str) -> str:
    """The sentence without what it says in brackets."""
    if "(" not in sentence and "（" not in sentence:
        return sentence
    return _ASIDE.sub(lambda match: match[1] or "", sentence)


def without_links(sentence: str) -> str:
    at = 0
    while link := _LINKS.match(sentence, at):
        at = link.end()
    return sentence[at:]


def capitalised(text: str) -> str:
    """With a capital first letter, unless the first word is a name such as npm or iRobot."""
    first = text.partition(" ")[0].rstrip(",")
    is_plural = text.startswith(("s are ", "s have ", "s do ", "s can "), len(first) - 1) and first.isalpha()
    is_coined = first.isalpha() and first.endswith(("ity", "tion", "ment", "ness"))
    plain = first.islower() and (is_plural or is_coined or is_common_word(re.split("['’-]", first)[0]))
    return text[0].upper() + text[1:] if plain else text


def replaced(text: str, start: int, end: int, new: str) -> str:
    """The text with one stretch replaced, and an "a" or "an" before it made to fit."""
    article = r"\1n " if _VOWEL_SOUND.match(new) else r"\1 "
    return _ARTICLE.sub(article, text[:start]) + new + text[end:]


def cited(sentence: str, number: int | None) -> str:
    """The sentence with its citation before the full stop."""
    if number is None:
        return sentence
    body = sentence.rstrip(".。!！")
    return f"{body} [{number}]{sentence[len(body) :]}"
