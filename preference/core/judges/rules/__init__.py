"""The judge that needs no model. It decides only what it can verify from a pair's own text."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from preference.core.judges.answers import MOST_SENTENCES, Answer
from preference.core.judges.base import Comparison, Opinion
from preference.core.judges.rules import citations, contradictions, instructions, overlap, refusals
from preference.core.judges.rules.case import Case

# Each check says why the first answer beats the second, or gives "".
CHECKS: tuple[Callable[[Case, Answer, Answer], str], ...] = (
    citations.wrong_passage,
    instructions.wrong_layout,
    contradictions.wrong_conclusion,
    refusals.needless_refusal,
    refusals.baseless_answer,
    contradictions.wrong_claim,
    instructions.unanswered_question,
)

# Signals are multiples of 1/64, so that 1 − signal is exact.
VERIFIED = 62 / 64
# A fault was found, but the better answer says more than rules can verify. This can dispute a label.
SUSPECTED = 48 / 64


class RulesJudge:
    name = "rules"
    cost = 0

    def judge(self, comparisons: Sequence[Comparison]) -> list[Opinion]:
        return [_opinion(comparison) for comparison in comparisons]


def _opinion(comparison: Comparison) -> Opinion:
    first, second = Answer(comparison.first), Answer(comparison.second)
    if not (0 < len(first.claims) <= MOST_SENTENCES and 0 < len(second.claims) <= MOST_SENTENCES):
        return Opinion()
    first.set_against(second)
    case = Case(comparison)
    for_first, for_second = _fault(case, first, second), _fault(case, second, first)
    if bool(for_first) == bool(for_second):
        opinion = Opinion(overlap.hint(case, first, second))
    else:
        better, worse = (first, second) if for_first else (second, first)
        if case.is_out_of_frame(better, worse):
            return Opinion()
        decisive = case.upholds(better)
        signal = VERIFIED if decisive else SUSPECTED
        opinion = Opinion(signal if for_first else 1 - signal, decisive, rationale=for_first or for_second)
    unsupported = [contradictions.refuted_sentence(case, answer) for answer in (first, second)]
    if any(unsupported):
        return replace(opinion, first_unsupported=unsupported[0], second_unsupported=unsupported[1])
    return opinion


def _fault(case: Case, better: Answer, worse: Answer) -> str:
    for check in CHECKS:
        if fault := check(case, better, worse):
            return fault
    return ""
