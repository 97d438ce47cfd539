"""Which of a document's passages stand, going by their headings and by what other passages say of them."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache

from preference.core.language.frames.neighbours import MEASURES, Reach
from preference.core.language.frames.topics import is_title, is_topic
from preference.core.language.frames.within import standing_in
from preference.core.language.outline import outline_of
from preference.core.language.statements import read_passage
from preference.core.language.terms import terms_of
from preference.core.prompts import HEADING_SEPARATOR, Passage
from preference.core.text.doubts import AGAINST, Doubt, doubts_in, plain

_WIDE_SUBJECT = re.compile(
    r"\b(?:this (?:document|manual|guide|page|handbook|edition|leaflet|policy|article)|everything|nothing"
    rf"|^none of th\w+|^all (?:the )?{MEASURES}|^all (?:the )?\w+ in this"
    rf"|{MEASURES} (?:\w+ )?(?:above|in this)|(?:section|chapter|part)s? (?:\d|above)|the above"
    r"|(?:previous|preceding|earlier|last|next|following|first|second|other) (?:\w+ )?(?:section|chapter"
    r"|page)s?)\b(?:(?!\b(?:if|when|that|which|how)\b)[^,;:]){0,50}?\b(?:is|are|was|were|has|have|no longer"
    r"|do|does)\b(.{0,40})"
)
# How a banner speaks of the text under it, and of its being past or yet to come.
_ITSELF = re.compile(
    r"\b(?:you(?:'re| are) (?:reading|viewing|browsing|looking at)|(?:docs|documentation) for"
    r"|(?:this|these) (?:docs|documentation|document|page|article|guide|manual|policy|post|version|release"
    r"|content|section|chapter|instructions|product|feature|service|offer|plan|api)s?)\b"
    r"|\b(?:each|every) (?:section|chapter|entry)\b|^these \w+s\b"
    r"|\bwe(?: have)? (?:collect|gather|compil|list)"
    r"|^\W*(?:status\W*:|draft\W+(?:not|do not|for|$)|valid (?:until|through))"
)
_NOT_CURRENT = re.compile(
    r"\b(?:archived|retired|discontinued|unsupported|unmaintained|expired|stale|end.of.life|unreleased"
    r"|(?:stopped|ceased) \w+ing|(?:not|n't) (?:been |being |yet )?(?:updated|maintained|approved|adopted"
    r"|reviewed|in force)|replaced by|rejected|abandoned|drafts?|propos\w+|no longer|years (?:ago|old)"
    r"|worst|beliefs?|(?:valid|applied) (?:until|through))\b"
)
_ABOVE = re.compile(r"\b(?:above|previous|preceding|foregoing|th(?:at|ose) \w+ (?:is|are|was|were))\b")
_BELOW = re.compile(
    r"\b(?:below(?! ?[\d)])|following|follows?|here|(?:this|these) (?:section|chapter|appendix|part"
    r"|page)s?)\b"
)


def under_unsafe_headings(passages: Mapping[int, Passage]) -> set[int]:
    """Of one document's passages, by position, those under a heading that may pass a verdict."""
    title = next(iter(passages.values())).title
    fallen: set[int] = set()
    for path, positions in _sections(passages).items():
        heading = path.rpartition(HEADING_SEPARATOR)[2]
        if heading != title and not is_topic(heading):
            body = set(terms_of(title)).union(*(read_passage(passages[n].text).terms for n in positions))
            fallen.update(() if is_topic(heading, body) else positions)
    return fallen


def voided_passages(passages: Mapping[int, Passage]) -> set[int]:
    """Those that the document's title or its other passages take back."""
    title = next(iter(passages.values())).title
    if not is_title(title) or any(_voids_document(passage.text) for passage in passages.values()):
        return set(passages)
    under, fallen = _sections(passages), set[int]()
    for position, (text, _, heading) in passages.items():
        if _is_notice(text):
            fallen.update(passages if heading in ("", title) else under[heading])
        standing = standing_in(text, heading)
        if not standing.back and not standing.ahead:
            continue
        section = {n for n in under[heading] if passages[n].heading == heading} - {position}
        if Reach.SECTION in (standing.back, standing.ahead):
            fallen |= section
        # Passages without a title or heading are a prompt's, and may come in any order.
        is_shuffled = not title and not heading
        if standing.back and _casts_doubt(outline_of(text)[0].text, _ABOVE):
            fallen |= section if is_shuffled else {position - 1} & passages.keys()
        if standing.ahead:
            fallen |= section if is_shuffled else {position + 1}.intersection(under[heading])
            if any(_casts_doubt(sentence.text, _BELOW) for sentence in outline_of(text)):
                fallen |= set(under[heading]) - {position}
    return fallen


def _sections(passages: Mapping[int, Passage]) -> dict[str, list[int]]:
    under: dict[str, list[int]] = defaultdict(list)
    for position, passage in passages.items():
        for path in _paths(passage.heading):
            under[path].append(position)
    return under


@lru_cache(maxsize=2048)
def _paths(heading: str) -> list[str]:
    """The paths of a section and of those around it."""
    headings = heading.split(HEADING_SEPARATOR)
    return [HEADING_SEPARATOR.join(headings[:depth]) for depth in range(1, len(headings) + 1)]


def _casts_doubt(sentence: str, pointer: re.Pattern[str]) -> bool:
    return bool(doubts_in(sentence) & (AGAINST | Doubt.REPORT) and pointer.search(plain(sentence)))


@lru_cache(maxsize=2048)
def _is_notice(passage: str) -> bool:
    """Whether it opens like "You're reading the docs for a release that we have stopped supporting"."""
    return any(
        _ITSELF.search(words := plain(sentence.text))
        and (doubts_in(sentence.text) & Doubt.VOID or _NOT_CURRENT.search(words))
        for sentence in outline_of(passage)[:3]
    )


@lru_cache(maxsize=2048)
def _voids_document(passage: str) -> bool:
    """Like "This manual is obsolete" and "The figures in section 2 are wrong"."""
    if any(s.number and s.text.lower() in ("false.", "incorrect.") for s in outline_of(passage)):
        return True  # the key to a quiz
    doubtful = (s.text for s in outline_of(passage) if doubts_in(s.text) & AGAINST)
    said = (_WIDE_SUBJECT.search(plain(sentence)) for sentence in doubtful)
    return any(match and doubts_in(match[0]) & (Doubt.VOID | Doubt.ERROR | Doubt.PAST) for match in said)
