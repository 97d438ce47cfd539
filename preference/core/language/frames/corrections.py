"""Text that replaces what is said elsewhere, such as errata and bulletins, and what it may be about."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from preference.core.language.frames.rivals import figures_of, subject_of, words_of
from preference.core.language.outline import outline_of
from preference.core.language.statements import Statement
from preference.core.language.terms import kind_of, terms_of
from preference.core.prompts import HEADING_SEPARATOR, Passage
from preference.core.text.doubts import Doubt, doubts_in, plain

_CHANGES = re.compile(
    r"\b(?:changes|change ?log|updates?|what's new|release notes|revisions?|notices? of|news|effective"
    r"|(?:from|since|after) (?:20\d\d|next|\d\d? [a-z]+|[a-z]+ 20\d\d)|new)\b"
)
_PRICES = frozenset(terms_of("price fee cost charge tariff"))
_AMOUNTS = _PRICES.union(terms_of("limit rate interval allowance deposit period"))


class Correction(NamedTuple):
    title: str
    text: str  # of its passage
    place: int
    is_express: bool  # false: it only tells of a change
    terms: frozenset[str]  # with those of the next sentence, which may give the new figure


@lru_cache(maxsize=2048)
def corrections_in(passage: Passage) -> list[Correction]:
    sentences, found = outline_of(passage.text), []
    for place, sentence in enumerate(sentences):
        frames = (passage.source, *sentence.under)
        is_express = any(Doubt.CORRECTION in doubts_in(text) for text in (sentence.text, *frames))
        if is_express or Doubt.CHANGE in doubts_in(sentence.text) or any(map(_announces_changes, frames)):
            terms = frozenset(term for near in sentences[place : place + 2] for term in terms_of(near.text))
            found.append(Correction(passage.title, passage.text, place, is_express, terms))
    return found


@lru_cache(maxsize=2048)
def _announces_changes(heading: str) -> bool:
    return bool(doubts_in(heading) & Doubt.CORRECTION or _CHANGES.search(plain(heading)))


class Corrections:
    """Of another document's, only those that name a statement's subject or figure can be about it."""

    def __init__(self, corrections: Iterable[Correction]) -> None:
        self._by_title: dict[str, list[Correction]] = {}
        self._by_term: dict[str, list[Correction]] = {}
        for correction in corrections:
            self._by_title.setdefault(correction.title, []).append(correction)
            for term in correction.terms:
                self._by_term.setdefault(term, []).append(correction)

    def may_correct(self, statement: Statement, passage: Passage) -> bool:
        if not self._by_title:
            return False
        terms = subject_of(statement).union(figure.term for figure in figures_of(statement.text))
        near = chain(self._by_title.get(passage.title, ()), *(self._by_term.get(term, ()) for term in terms))
        return any(may_correct(correction, statement, passage) for correction in near)


def may_correct(correction: Correction, statement: Statement, passage: Passage) -> bool:
    if correction.text == passage.text and (
        correction.place in statement.places or _announces_changes(passage.source)
    ):
        return False
    terms, words, subject = correction.terms, words_of(statement.terms), subject_of(statement)
    figures = {figure.term for figure in figures_of(statement.text)}
    kinds = {kind_of(term) for term in terms} - {"#number"}
    has_like_figure = any(figure in terms or kind_of(figure) in kinds for figure in figures)
    if correction.title != passage.title:
        is_about = bool(subject) and subject <= terms and correction.is_express and words & terms != subject
        return is_about or (has_like_figure and bool(subject & terms or figures & terms))
    named = (
        terms_of(passage.heading.rpartition(HEADING_SEPARATOR)[2]) if passage.heading != passage.title else ()
    )
    is_named = (
        (subject and subject <= terms) or (figures and subject & terms) or (named and terms.issuperset(named))
    )
    shared = words & terms
    # "The fee was abolished" and "Prices rose" need say no more of what they change.
    if figures and (subject & terms & _AMOUNTS or (subject & _PRICES and terms & _PRICES)):
        return True
    if correction.is_express:
        is_loose = not passage.source  # nothing says which text a loose passage belongs to
        return bool(is_loose or has_like_figure or is_named or shared.difference(terms_of(passage.title)))
    return bool(has_like_figure or (is_named and shared - subject)) or len(shared) > max(2, len(words) / 2)
