"""The prompt and passages of a pair, and what they bear out."""

from collections.abc import Sequence
from functools import cached_property

from preference.core.judges.answers import Answer, Claim
from preference.core.judges.base import Comparison
from preference.core.judges.rules.conclusions import holds
from preference.core.judges.rules.premises import is_of_another_time, names_other_case
from preference.core.language.advice import HARM
from preference.core.language.frames.sources import Sources
from preference.core.language.requests import asked_terms, questions_in
from preference.core.language.statements import Passage, Statement, read_passage
from preference.core.language.terms import NOT, terms_of
from preference.core.language.values import find_values, values_and_names
from preference.core.text.doubts import doubts_in
from preference.core.text.refusals import is_refusal

# A sentence answers with this share of a question's terms, and is about something else under that one.
ANSWERS = 0.8
UNRELATED = 0.5


class Case:
    def __init__(self, comparison: Comparison) -> None:
        self._comparison = comparison
        self.request = comparison.prompt.question
        self.passages = list(map(read_passage, comparison.passages))
        self.standing: list[Statement] = []  # those found to stand, under this prompt too

    @cached_property
    def questions(self) -> list[str]:
        return questions_in(self.request)

    def cited_by(self, claim: Claim) -> list[Passage]:
        return [self.passages[n] for n in self._positions(claim)]

    def _positions(self, claim: Claim) -> Sequence[int]:
        """Of the passages that a claim rests on: those it cites, or else all."""
        positions = range(len(self.passages))
        return [n for n in positions if n + 1 in claim.cites] if claim.cites else positions

    def source_of(self, claim: Claim) -> Statement | None:
        """A statement with the claim's words, whether or not its frame lets it stand."""
        for position in self._positions(claim):
            if source := self.passages[position].stating(claim.text):
                return source
        return None

    def is_stated(self, text: str) -> bool:
        return any(passage.stating(text) for passage in self.passages)

    def upholds(self, answer: Answer) -> bool:
        """Whether everything in the answer is supported."""
        return bool(self.passages) and all(
            self._verdict_fits(claim)
            and (
                self.source_of(claim)
                or holds(claim, answer.claims[:n])
                or (len(answer.claims) == 1 and is_refusal(claim.text))
            )
            for n, claim in enumerate(answer.claims)
        )

    def is_out_of_frame(self, answer: Answer, other: Answer) -> bool:
        """Whether the answer has a passage's words where the passages or the prompt leave them in doubt."""
        asked = asked_terms(self.request)
        # A question may offer the other answer's wrong value.
        known = {term for claim in answer.claims for term in terms_of(claim.text)}
        offered = (value.text for claim in other.own for value in values_and_names(claim.text))
        known.update(
            term
            for text in offered
            if not any(text in c.text for c in answer.claims)
            for term in terms_of(text)
        )
        if not any(map(self.source_of, answer.claims)):
            return False
        # Reading the frames is slow, and needless where no choice of sources could cover the prompt.
        if names_other_case(self._comparison.prompt, known | self._terms_within_reach(answer)):
            return True
        found = []
        for claim in filter(self.source_of, answer.claims):
            standing = ((n, self._sources.stating(claim.text, n, asked)) for n in self._positions(claim))
            position, source = next(((n, source) for n, source in standing if source), (0, None))
            if source is None or is_of_another_time(claim.text, self.request):
                return True
            found.append(source)
            known.update(terms_of(self._comparison.prompt.passages[position].source))
            # In "6 bar on the A1 and 4 bar on the B2", each name goes with one figure only.
            if source.is_derived or (len(find_values(source.text)) < 2 and not doubts_in(source.text)):
                known.update(source.terms)
        if names_other_case(self._comparison.prompt, known):
            return True
        self.standing += found
        return False

    def _terms_within_reach(self, answer: Answer) -> set[str]:
        """Those of every statement and heading that the answer could rest on."""
        terms = set[str]().union(*(terms_of(each.source) for each in self._comparison.prompt.passages))
        for passage in self.passages:
            claims = [claim for claim in answer.claims if passage in self.cited_by(claim)]
            # Picking out the statements near each claim pays only where most are near none.
            if len(passage.statements) <= 2 * len(claims):
                terms.update(*(statement.terms for statement in passage.statements))
            else:
                terms.update(*(one.terms for claim in claims for one in passage.near(claim.text)))
        return terms

    @cached_property
    def _sources(self) -> Sources:
        return Sources(self._comparison.prompt.passages)

    def _verdict_fits(self, claim: Claim) -> bool:
        """A "Yes" must lead a claim that repeats the question, and a "No" one that departs from it."""
        if not claim.verdict:
            return True
        if len(self.questions) != 1 or NOT in (asked := asked_terms(self.questions[0])):
            return False
        said = set(terms_of(claim.text))
        repeats = asked <= said and NOT not in said
        if repeats and " safe " in self.questions[0] and HARM.search(claim.text) and said - asked:
            return claim.verdict == "No"
        return repeats if claim.verdict == "Yes" else not repeats and len(asked - said) <= len(asked) / 2


def relevance(claim: Claim, question: str) -> float:
    asked = asked_terms(question)
    return len(asked.intersection(terms_of(claim.text))) / len(asked)
