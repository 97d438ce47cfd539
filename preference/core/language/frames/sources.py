"""Passages that are read together, and the statements of theirs that all the rest leaves standing."""

from collections import defaultdict
from collections.abc import Sequence, Set
from functools import cached_property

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
        self._documents: dict[str, _Document] = {}
        for position, passage in enumerate(passages):
            self._documents.setdefault(passage.title, _Document(ignored)).passages[position] = passage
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


class _Document:
    def __init__(self, ignored: Set[str]) -> None:
        self._ignored = ignored
        self.passages: dict[int, Passage] = {}

    @cached_property
    def voided(self) -> set[int]:
        return voided_passages(self.passages)

    @cached_property
    def fallen(self) -> set[int]:
        return self.voided | under_unsafe_headings(self.passages)

    def contests(self, statement: Statement, position: int) -> bool:
        """Whether another statement denies this one, or gives another figure for it."""
        heading = self.passages[position].heading
        holders = min((self._by_term[term] for term in sorted(statement.terms - {NOT})), key=len, default=[])
        if any(rivals.denies(other, statement) for other in holders):
            return True
        rules = (rule for term in rivals.subject_of(statement) for rule in self._sweeping.get(term, ()))
        if any(rivals.overrides(rule, statement) for rule in rules):
            return True
        figures = rivals.figures_of(statement.text)[:_MOST_FIGURES]
        for figure in figures:
            for at, other in self._by_kind[figure.kind]:
                gap = abs(other.places[0] - statement.places[0]) if at == position else 1
                is_near = gap <= _NEAR and self.passages[at].heading == heading
                if gap and rivals.is_rival(other, statement, figure, is_near):
                    return True
        own = {(position, place) for place in statement.places}
        return any(figure.amount for figure in figures) and bool(self._rescalings[heading] - own)

    @cached_property
    def _statements(self) -> list[tuple[int, Statement]]:
        """What stands under a heading such as "Myths" contests nothing."""
        return [
            (position, statement)
            for position, passage in self.passages.items()
            if doubts_in(passage.heading) & (Doubt.VOID | Doubt.CORRECTION) != Doubt.VOID
            for statement in read_passage(passage.text).statements
            if statement.text not in self._ignored
        ]

    @cached_property
    def _sweeping(self) -> dict[str, list[Statement]]:
        found = defaultdict(list)
        for _, statement in self._statements:
            for term in statement.terms if rivals.is_sweeping(statement) else ():
                found[term].append(statement)
        return found

    @cached_property
    def _by_term(self) -> dict[str, list[Statement]]:
        found = defaultdict(list)
        for _, statement in self._statements:
            for term in statement.terms:
                found[term].append(statement)
        return found

    @cached_property
    def _by_kind(self) -> dict[str, list[tuple[int, Statement]]]:
        found = defaultdict(list)
        for position, statement in self._statements:
            for kind in {figure.kind for figure in rivals.figures_of(statement.text)}:
                found[kind].append((position, statement))
        return found

    @cached_property
    def _rescalings(self) -> dict[str, set[tuple[int, int]]]:
        found: dict[str, set[tuple[int, int]]] = defaultdict(set)
        for position, passage in self.passages.items():
            places = (n for n, sentence in enumerate(outline_of(passage.text)) if rescales(sentence.text))
            found[passage.heading].update((position, place) for place in places)
        return found
