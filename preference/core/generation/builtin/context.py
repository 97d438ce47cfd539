"""What a defect's maker works with, and what it hands back."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

from preference.core.filters.length_band import check_length_band
from preference.core.generation.builtin.index import NEAR, PASSAGE_TOKENS, Found, SpanIndex
from preference.core.generation.builtin.shuffling import shuffled
from preference.core.generation.builtin.usage import Usage
from preference.core.generation.cues import CueBalance
from preference.core.generation.tasks import Unfit
from preference.core.language.questions.facts import Fact, Role
from preference.core.language.questions.phrasing import after_comma
from preference.core.language.questions.rewording import reworded
from preference.core.language.statements import Passage
from preference.core.language.terms import kind_of
from preference.core.policy import Policy
from preference.core.schemas import Defect, Margin
from preference.core.text.markup import cited
from preference.core.tokens import approximate_tokens

NOT_ENGLISH = (
    "outside English the built-in engine makes only wrong values and citations (a model does better)"
)
# A sentence with more of a question's terms than this might be taken for its answer.
_OFF_TOPIC = 0.34
_NEAR_FACTS = 80
_VERBS = (" is", " are", " does", " was")
_ASKING = (
    *("{direct}",) * 12,
    "Can you tell me {indirect}?",
    "Do you know {indirect}?",
    "Tell me {indirect}.",
    "I need to know {indirect}.",
    "I'd like to know {indirect}.",
)


class Retrieved(NamedTuple):
    """The passages of one prompt."""

    shown: list[int]
    supporting: list[int]
    closed_book: bool

    def cite(self, sentence: str, position: int) -> str:
        return cited(sentence, None if self.closed_book else self.shown.index(position) + 1)


class FactPair(NamedTuple):
    """What a maker makes of a fact."""

    about: Found
    retrieved: Retrieved
    request: str
    chosen: str
    rejected: str
    defect: Defect
    margin: Margin
    note: str


@dataclass(slots=True)
class Context:
    index: SpanIndex
    home: Found
    policy: Policy
    rng: random.Random
    balance: CueBalance
    is_free: Callable[[Found], bool]  # whether another fact can still get a pair of the kind being made
    usage: Usage

    @property
    def fact(self) -> Fact:
        return self.home.fact

    @property
    def from_wrong_span(self) -> bool:
        return self.policy.negative_strategy == "answer_from_wrong_span"

    def near_spans(self, count: int | None = NEAR, any_section: bool = False) -> list[int]:
        """Where a mistake can come from: this section, or under the other strategy, other spans like this."""
        if self.from_wrong_span:
            return self.index.partners(self.home.position, count, any_section=True)
        return [self.home.position, *self.index.partners(self.home.position, count, any_section)]

    def near_facts(self, any_section: bool = False) -> Iterator[Found]:
        """Facts from other sentences that have room for a pair, the nearest first."""
        spans, source, answer = self.near_spans(None, any_section), self.fact.source, self.fact.answer
        facts = chain.from_iterable(shuffled(self.index.found[n], self.rng) for n in spans)
        uses, most = self.usage.of_fact, self.usage.most
        for found in islice(facts, _NEAR_FACTS):
            other = found.fact
            if other.source != source and other.answer != answer and uses[other] < most:
                yield found

    def retrieve(self, answering: Sequence[Found], also: Sequence[int] = ()) -> Retrieved:
        """A prompt's passages: those that answer, those that a mistake comes from, and distractors."""
        supporting = list(dict.fromkeys(found.position for found in answering))
        if self.policy.closed_book:
            return Retrieved(supporting, supporting, closed_book=True)

        def distracts(position: int) -> bool:
            return not any(may_answer(self.index.passages[position], found.fact) for found in answering)

        needed = list(dict.fromkeys([*supporting, *also]))
        if sum(self.index.sizes[n] for n in needed) > PASSAGE_TOKENS:
            raise Unfit("the passages would make the prompt too long")
        if not all(distracts(n) for n in also if n not in supporting):
            raise Unfit("a similar passage may answer the question too")
        return Retrieved(self.index.pick_passages(needed, self.rng, distracts), supporting, closed_book=False)

    def is_in_evidence(self, other: Found, answering: Sequence[Found]) -> bool:
        """A closed-book pair has no distractors, so a true sentence must come from its own spans."""
        return not self.policy.closed_book or any(other.position == found.position for found in answering)

    def ask(self, fact: Fact) -> str:
        question = fact.question
        # "Tell me what the risk of ... is" loses its verb from sight.
        if not question.indirect or (question.indirect.count(" ") > 7 and question.indirect.endswith(_VERBS)):
            return question.direct
        return self.rng.choice(_ASKING).format(direct=question.direct, indirect=question.indirect)

    def say(self, fact: Fact) -> str:
        """The answer, away from the passage's own wording where the language allows."""
        text = reworded(fact, self.rng)
        if fact.question.role is Role.TRUTH and fact.clause:
            return f"{'No' if fact.clause.is_negative else 'Yes'}, {after_comma(text, fact.clause)}"
        return text

    def is_even(self, chosen: str, rejected: str) -> bool:
        return check_length_band(approximate_tokens(chosen) / approximate_tokens(rejected), self.policy)

    def need_english(self) -> None:
        if not self.fact.english:
            raise Unfit(NOT_ENGLISH)

    def need_first_question(self) -> None:
        """For a maker that asks its own question, and would ask it again for the clause's second fact."""
        if not self.fact.is_first:
            raise Unfit("another pair asks the same")

    def need_passages(self) -> None:
        if self.policy.closed_book:
            raise Unfit("the defect needs passages in the prompt, and the run is closed-book")


class Maker(NamedTuple):
    """One way to make a defect."""

    id: str  # in its pairs' stored keys, so it never changes
    make: Callable[[Context], list[FactPair]]  # one pair, or a pair and its counterweight
    # How many more pairs it can make of a fact, with another mistake or partner, once all have had a turn.
    repeats: int = 0
    from_wrong_span: bool = False  # whether it can take its mistake from a passage that doesn't apply


def may_answer(passage: Passage, fact: Fact, share: float = 0.75) -> bool:
    """Whether the passage makes the claim, or has a sentence with over this share of the question."""
    return passage.may_state(fact.terms) or passage.has_sentence_with(fact.asked, share)


def is_off_topic(answer: Fact, question: Fact) -> bool:
    """Whether the one fact's answer is surely no answer to the other's question."""
    if len(answer.terms & question.asked) > _OFF_TOPIC * len(question.asked):
        return False
    shared = answer.terms & question.sought
    return not shared or (len(shared) <= len(question.sought) / 5 and not any(map(kind_of, shared)))


def looks_alike(one: str, other: str) -> bool:
    """Whether neither text has code or quotation marks that the other lacks."""
    return _marks(one) == _marks(other) or all(
        bool(ours) == bool(theirs) and abs(ours - theirs) <= 2
        for ours, theirs in zip(_marks(one), _marks(other), strict=True)
    )


@lru_cache(maxsize=4096)
def _marks(text: str) -> tuple[int, ...]:
    return tuple(map(text.count, '`"“'))


def is_stand_in(one: Fact, other: Fact, leeway: float = 0.2) -> bool:
    """Whether one answer can take the other's place with nothing on the surface to tell."""
    return abs(one.size - other.size) <= leeway * min(one.size, other.size) and looks_alike(
        one.answer, other.answer
    )
