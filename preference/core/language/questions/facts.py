"""Something that a span states, with a question that asks for it."""

from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from preference.core.language.clauses import Clause
from preference.core.language.requests import asked_terms
from preference.core.language.tables import Cell
from preference.core.language.terms import terms_of
from preference.core.tokens import approximate_tokens


class Role(StrEnum):
    """What the asked part of an answer is. Parts with the same role fit in each other's place."""

    THING = "thing"
    DEFINITION = "definition"
    ACTION = "action"
    MEANS = "means"
    PURPOSE = "purpose"
    REASON = "reason"
    CONDITION = "condition"
    OUTCOME = "outcome"
    EFFECT = "effect"
    CLAIM = "claim"
    QUALITY = "quality"
    SUBJECT = "subject"
    PLACE = "place"
    VALUE = "value"
    STEP = "step"
    TRUTH = "truth"  # a question for yes or no


class Question(NamedTuple):
    direct: str  # "How often is the filter replaced?"
    indirect: str  # "how often the filter is replaced"; empty where the language has no grammar here
    role: Role
    focus: str  # the words of the answer that it asks for


@dataclass(frozen=True, eq=False)
class Fact:
    question: Question
    wordings: tuple[str, ...]  # whole sentences that answer it and say the same
    source: str  # the sentence, row or steps that it comes from
    clause: Clause | None = None
    cell: Cell | None = None
    steps: tuple[str, ...] = ()  # two steps of a procedure, in their order
    is_first: bool = True  # of the facts that share this answer
    english: bool = field(default=True, kw_only=True)

    @cached_property
    def answer(self) -> str:
        return self.wordings[0]

    @cached_property
    def asked(self) -> frozenset[str]:
        return asked_terms(self.question.direct)

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms_of(self.answer))

    @cached_property
    def sought(self) -> frozenset[str]:
        """What the answer adds to the question."""
        return self.terms - self.asked

    @cached_property
    def size(self) -> int:
        return approximate_tokens(self.answer)
