"""One pair's hearing: what the model is asked, in order of cost, and what its answers prove.

Scores are log-odds of entailment. A hearing is a generator that yields its questions and is sent their scores,
so that the questions of many pairs share a batch.
"""

import math
from collections.abc import Generator
from typing import NamedTuple, TypeVar

from preference.core.judges.base import Opinion
from preference.core.judges.nli.contrasts import Contrast, Difference, Statement, clauses

Question = tuple[str, str]  # premise, hypothesis
Result = TypeVar("Result")
Asking = Generator[list[Question], list[float], Result]
Scores = list[tuple[float, float]]  # for each contrast, the first answer's and the second's


class Look(NamedTuple):
    words: int  # of evidence
    winner_over: float  # every sentence of the better answer scores above this,
    loser_under: float  # and one of the worse answer below this,
    gap: float  # and by this much below its rival
    at_clauses: bool = False


GLANCE = Look(55, winner_over=2, loser_under=-3, gap=3)
READING = Look(170, winner_over=0, loser_under=2, gap=3)
CLAUSES = Look(110, winner_over=0, loser_under=0, gap=3, at_clauses=True)
# Above this, the losing sentence may be the winning one in other words.
FOLLOWS = -2.0
UNSUPPORTED = -4.0
SILENCE = 4.0  # the score of saying nothing where the other answer has a sentence
LEAD = 0.25  # the gap that whole sentences must show before their clauses may decide
MENTIONED = 0.5
# Signals are multiples of this, so that 1 − signal is exact.
STEP = 2**-20


def hear(difference: Difference) -> Asking[Opinion]:
    contrasts = difference.contrasts
    if not contrasts:
        return Opinion(0.5)
    lead = 0.0
    whole: Scores = []
    for look in (GLANCE, READING, CLAUSES):
        scores = yield from _scores(contrasts, look)
        gap = math.fsum(first - second for first, second in scores)
        side = 0 if gap > 0 else 1
        allowed = not look.at_clauses or _clauses_may_decide(contrasts, whole, side)
        if allowed and (fault := (yield from _fault(contrasts, scores, side, look))):
            unsupported = yield from _unsupported(difference.shared)
            signal = _signal(gap, 0.25 + 0.24 * math.tanh(abs(gap) / 10))
            reason = f"The passages support one answer, but not: {fault}"
            return Opinion(
                signal, True, first_unsupported=unsupported, second_unsupported=unsupported, rationale=reason
            )
        if look is not GLANCE:
            lead, whole = lead + gap, whole or scores
    first, second = (
        next(
            (
                c[side].text
                for c, s in zip(contrasts, whole, strict=True)
                if _is_unsupported(c[side], s[side])
            ),
            "",
        )
        for side in (0, 1)
    )
    return Opinion(
        _signal(lead, 0.25 * math.tanh(abs(lead) / 8)), first_unsupported=first, second_unsupported=second
    )


def _signal(gap: float, strength: float) -> float:
    return 0.5 + math.copysign(round(strength / STEP) * STEP, gap)


def _scores(contrasts: list[Contrast], look: Look) -> Asking[Scores]:
    questions = []
    for one, other in contrasts:
        texts = clauses(one.text, other.text) if look.at_clauses else (one.text, other.text)
        for statement, text in zip((one, other), texts, strict=True):
            if statement.text:
                questions.append((statement.evidence.premise(one.text, other.text, look.words), text))
    answers = iter((yield questions))
    return [
        (next(answers) if one.text else SILENCE, next(answers) if other.text else SILENCE)
        for one, other in contrasts
    ]


def _fault(contrasts: list[Contrast], scores: Scores, side: int, look: Look) -> Asking[str]:
    """A sentence that makes the other answer the worse one, if all that this side says is supported."""
    if any(score[side] <= look.winner_over for score in scores):
        return ""
    for contrast, score in zip(contrasts, scores, strict=True):
        winner, loser = contrast[side], contrast[1 - side]
        if not loser.text or score[1 - side] >= min(look.loser_under, score[side] - look.gap):
            continue
        # A sentence with no rival, or with the same one under another citation, has only the passages to fail.
        if not winner.text or winner.evidence is not loser.evidence:
            if score[1 - side] < UNSUPPORTED:
                return loser.text
        elif (yield [(winner.text, loser.text)])[0] < FOLLOWS:
            return loser.text
    return ""


def _clauses_may_decide(contrasts: list[Contrast], whole: Scores, side: int) -> bool:
    """A long source may support a sentence in more places than the model can read at once."""
    leads = math.fsum(score[side] - score[1 - side] for score in whole) > LEAD
    return leads and not any(
        score[side] <= READING.winner_over and _is_doubtful(contrast[side])
        for contrast, score in zip(contrasts, whole, strict=True)
    )


def _is_doubtful(statement: Statement) -> bool:
    """Whether a low score for it means that the passages lack it, and not just that they were cut."""
    evidence = statement.evidence
    if evidence.quotes(statement.text):
        return False
    return evidence.words <= READING.words or evidence.share_mentioned(statement.text) < MENTIONED


def _is_unsupported(statement: Statement, score: float) -> bool:
    return score < UNSUPPORTED and _is_doubtful(statement)


def _unsupported(shared: list[Statement]) -> Asking[str]:
    doubtful = [statement for statement in shared if _is_doubtful(statement)]
    scores = yield [(s.evidence.premise(s.text, s.text, READING.words), s.text) for s in doubtful]
    return next((s.text for s, score in zip(doubtful, scores, strict=True) if score < UNSUPPORTED), "")
