"""Pairs on the team's own questions. Their words are fixed, so only some defects can be made of them."""

from collections import deque
from functools import partial

from preference.core.endpoints.chat import Unusable
from preference.core.generation.tasks import GroundedAnswer, Mistake
from preference.core.generation.writer import answers, mistakes, near_misses
from preference.core.generation.writer.instructions import ANSWER_FIELDS, EDIT_FIELDS
from preference.core.generation.writer.recipes import Made, Reading, Recipe
from preference.core.generation.writer.replies import Given
from preference.core.schemas import Defect, Margin

_OPPOSITE = """Where the passages lack some or all of what was asked, the answer says so in the first person,
and gives the nearest thing that they do say. `opposite` is one more edit, which keeps the length. If
`answerable` is "yes", it claims that the passages lack the main thing asked, in place of all that gives it.
Otherwise it makes up a plausible answer in place of the admission. To replace the whole answer, leave `find`
empty.
If the mistake that was asked for doesn't suit this question, leave `mistakes` empty."""
_FIELDS = (
    f'{ANSWER_FIELDS}, "mistakes": [{EDIT_FIELDS}], '
    f'"answerable": "yes, partly or no", "opposite": {EDIT_FIELDS}'
)
# Few real questions ask two things, so an omission would mostly be paid for in vain.
_DEFECTS = (
    Defect.SUBTLE_FACTUAL_ERROR,
    Defect.UNSUPPORTED_INFERENCE,
    Defect.REASONING_ERROR,
    Defect.CITATION_MISMATCH,
)

_Pair = tuple[GroundedAnswer, Mistake]


class OwnQuestions:
    """Where declining wins, the counterweight is a needless refusal of another question."""

    def __init__(self) -> None:
        self._guesses: deque[_Pair] = deque()
        self._refusals: deque[_Pair] = deque()
        self.recipes = {defect: self._recipe(defect) for defect in _DEFECTS}

    def _recipe(self, defect: Defect) -> Recipe:
        usual = near_misses.RECIPES[defect]
        instruction, read = f"{usual.instruction}\n{_OPPOSITE}", partial(self._read, defect)
        return usual._replace(
            instruction=instruction, shape=Given, read=read, fields=_FIELDS, suits=lambda span: True
        )

    def _read(self, defect: Defect, reading: Reading, reply: Given) -> Made:
        brief, declines = reading.brief, reply.answerable != "yes"
        if declines and reading.policy.closed_book:
            raise Unusable("the passages don't answer the question")
        derived = near_misses.derived_figures(defect)
        answer = answers.grounded(brief, brief.selection.turns, reply.answer, reply.claims, derived, declines)
        if opposite := self._opposite(reading, answer, reply):
            (self._guesses if declines else self._refusals).append((answer, opposite))
        if self._guesses and self._refusals:
            return [self._refusals.pop(), self._guesses.popleft()]
        if opposite and declines:
            return []  # until a question comes that can be declined needlessly
        return [(answer, near_misses.best_mistake(reading, answer, reply.mistakes, defect))]

    def _opposite(self, reading: Reading, answer: GroundedAnswer, reply: Given) -> Mistake | None:
        policy = reading.policy
        if not reply.opposite or policy.closed_book or not policy.defects.get(Defect.UNHELPFUL_REFUSAL):
            return None
        defect = Defect.UNHELPFUL_REFUSAL if reply.answerable == "yes" else Defect.UNSUPPORTED_INFERENCE
        try:
            mistake = mistakes.mistake_of(answer, reply.opposite, defect, Margin.LARGE)
            mistakes.require_even(answer, mistake, policy, has_counterweight=True)
        except Unusable:
            return None
        return mistake
