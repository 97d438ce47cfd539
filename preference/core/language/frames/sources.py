"""Passages that are read together, and the statements of theirs that all the rest leaves standing."""

from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from functools import cached_property, lru_cache
from typing import NamedTuple

from preference.core.language.frames import rivals
from preference.core.language.frames.corrections import Corrections, corrections_in
from preference.core.language.frames.neighbours import rescales
from preference.core.language.frames.sections import under_unsafe_headings, voided_passages
from preference.core.language.frames.wholeness import is_kept_whole
from preference.core.language.frames.within import standing_in
from preference.core.language.outline import outline_of
from preference.core.language.statements import Statement, read_passage
from preference.core.language.terms import NOT, terms_of
from preference.core.prompts import Passage
from preference.core.text.doubts import Doubt, doubts_in

_MOST_FIGURES = 12
_NEAR = 2  # sentences


class Sources:
    """Passages are named by their position. Those with one title are one document, in reading order."""

    def __init__(self, passages: Sequence[Passage], ignored: Set[str] = frozenset()) -> None:
        """Sentences whose text is `ignored` contest nothing."""
        self._passages, self._ignored = passages, ignored
        self._documents = defaultdict[str, _Document](lambda: _Document(ignored))
        for position, passage in enumerate(passages):
            self._documents[passage.title].passages[position] = passage
        self._stands: dict[tuple[int, Statement], bool] = {}

    def stating(self, claim: str, position: int, asked: Set[str]) -> Statement | None:
        """That passage's statement which makes the claim, and stands. `asked` are the question's terms."""
        passage = self._passages[position]
        given = asked | frozenset(terms_of(passage.source))
        making = (s for s in read_passage(passage.text).near(claim) if s.states(claim))
        return next((s for s in making if is_kept_whole(claim, s, given) and self.stands(s, position)), None)

    def stands(self, statement: Statement, position: int) -> bool:
        if (position, statement) not in self._stands:
            passage = self._passages[position]
            self._stands[position, statement] = (
                standing_in(passage.text, passage.heading).places.issuperset(statement.places)
                and position not in self._documents[passage.title].fallen
                and not self.is_contested(statement, position)
            )
        return self._stands[position, statement]

    def is_voided(self, position: int) -> bool:
        """Whether the document's title or its other passages take all of this one back."""
        return position in self._documents[self._passages[position].title].voided

    def is_contested(self, statement: Statement, position: int) -> bool:
        passage = self._passages[position]
        is_corrected = self._corrections.may_correct(statement, passage)
        return is_corrected or self._documents[passage.title].contests(statement, position)

    @cached_property
    def _corrections(self) -> Corrections:
        found = (correction for passage in self._passages for correction in corrections_in(passage))
        return Corrections(one for one in found if outline_of(one.text)[one.place].text not in self._ignored)


class _Claims(NamedTuple):
    """What a passage has that could contest a statement."""

    statements: list[Statement]
    by_kind: dict[str, list[Statement]]  # of their figures
    sweeping: list[Statement]
    has_negation: bool
    rescalings: list[int]  # places


@lru_cache(maxsize=2048)
def _claims_in(text: str, heading: str) -> _Claims:
    """What stands under a heading such as "Myths" contests nothing."""
    is_void = doubts_in(heading) & (Doubt.VOID | Doubt.CORRECTION) == Doubt.VOID
    statements = [] if is_void else read_passage(text).statements
    by_kind: dict[str, list[Statement]] = {}
    for statement in statements:
        for kind in {figure.kind for figure in rivals.figures_of(statement.text)}:
            by_kind.setdefault(kind, []).append(statement)
    return _Claims(
        statements,
        by_kind,
        list(filter(rivals.is_sweeping, statements)),
        any(NOT in statement.terms for statement in statements),
        [place for place, sentence in enumerate(outline_of(text)) if rescales(sentence.text)],
    )


class _Document:
    def __init__(self, ignored: Set[str]) -> None:
        self._ignored = ignored
        self.passages: dict[int, Passage] = {}
        self._by_kind: dict[str, list[tuple[int, Statement]]] = {}

    @cached_property
    def voided(self) -> set[int]:
        return voided_passages(self.passages)

    @cached_property
    def fallen(self) -> set[int]:
        return self.voided | under_unsafe_headings(self.passages)

    def contests(self, statement: Statement, position: int) -> bool:
        """Whether another statement denies this one, or gives another figure for it."""
        heading = self.passages[position].heading
        if self._denies(statement):
            return True
        rules = (rule for term in rivals.subject_of(statement) for rule in self._sweeping.get(term, ()))
        if any(rivals.overrides(rule, statement) for rule in rules):
            return True
        figures = rivals.figures_of(statement.text)[:_MOST_FIGURES]
        for figure in figures:
            for at, other in self._with_figure(figure.kind):
                gap = abs(other.places[0] - statement.places[0]) if at == position else 1
                is_near = gap <= _NEAR and self.passages[at].heading == heading
                if gap and rivals.is_rival(other, statement, figure, is_near):
                    return True
        return any(figure.amount for figure in figures) and any(
            self.passages[at].heading == heading and (at != position or place not in statement.places)
            for at, place in self._rescalings
        )

    def _denies(self, statement: Statement) -> bool:
        if not self._has_negation and NOT not in statement.terms:
            return False
        holders = min((self._by_term[term] for term in sorted(statement.terms - {NOT})), key=len, default=[])
        return any(rivals.denies(other, statement) for other in holders)

    def _with_figure(self, kind: str) -> list[tuple[int, Statement]]:
        if kind not in self._by_kind:
            self._by_kind[kind] = [
                (position, statement)
                for position, claims in self._claims.items()
                for statement in claims.by_kind.get(kind, ())
                if statement.text not in self._ignored
            ]
        return self._by_kind[kind]

    @cached_property
    def _claims(self) -> dict[int, _Claims]:
        return {position: _claims_in(one.text, one.heading) for position, one in self.passages.items()}

    @cached_property
    def _has_negation(self) -> bool:
        return any(claims.has_negation for claims in self._claims.values())

    @cached_property
    def _sweeping(self) -> dict[str, list[Statement]]:
        return self._by_their_terms(rule for claims in self._claims.values() for rule in claims.sweeping)

    @cached_property
    def _by_term(self) -> dict[str, list[Statement]]:
        return self._by_their_terms(one for claims in self._claims.values() for one in claims.statements)

    def _by_their_terms(self, statements: Iterable[Statement]) -> dict[str, list[Statement]]:
        found = defaultdict(list)
        for statement in statements:
            for term in statement.terms if statement.text not in self._ignored else ():
                found[term].append(statement)
        return found

    @cached_property
    def _rescalings(self) -> list[tuple[int, int]]:
        return [(position, place) for position, claims in self._claims.items() for place in claims.rescalings]
