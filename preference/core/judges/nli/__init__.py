"""The judge that asks a local entailment model which answer the passages support."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from importlib.util import find_spec

from preference.core.judges.base import Comparison, Opinion
from preference.core.judges.nli.contrasts import difference_of
from preference.core.judges.nli.decision import Asking, Question, decide
from preference.core.judges.nli.frames import is_in_doubt

DEFAULT_MODEL = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0"


@cache
def installed() -> bool:
    return all(find_spec(package) for package in ("torch", "transformers"))


class NliJudge:
    name = "nli"
    cost = 1

    def __init__(self, model: str = DEFAULT_MODEL) -> None:
        self.model = model

    def judge(self, comparisons: Sequence[Comparison]) -> list[Opinion]:
        # The model always meets a pair's answers in the same order, so a swap gives exactly 1 − signal.
        ordered = [
            replace(c, first=min(c.first, c.second), second=max(c.first, c.second)) for c in comparisons
        ]
        differences = list(map(difference_of, ordered))
        if not any(differences):
            return [Opinion()] * len(comparisons)
        from preference.core.judges.nli.model import load

        model = load(self.model)
        decisions = {
            index: decide(difference, is_in_doubt(ordered[index], difference))
            for index, difference in enumerate(differences)
            if difference
            and all(model.can_read(side.text) for sides in difference.contrasts for side in sides)
        }
        opinions = _run_together(decisions, model.support)
        return [
            _swapped(opinions.get(index, Opinion())) if c.first > c.second else opinions.get(index, Opinion())
            for index, c in enumerate(comparisons)
        ]


def _run_together(
    decisions: dict[int, Asking[Opinion]], support: Callable[[list[Question]], list[float]]
) -> dict[int, Opinion]:
    """Runs the decisions in step, and puts each distinct question to the model once."""
    opinions: dict[int, Opinion] = {}
    scores: dict[Question, float] = {}
    asked: dict[int, list[Question] | None] = dict.fromkeys(decisions)
    while asked:
        for index, questions in list(asked.items()):
            try:
                decision = decisions[index]
                asked[index] = (
                    next(decision) if questions is None else decision.send([scores[q] for q in questions])
                )
            except StopIteration as finished:
                opinions[index] = finished.value
                del asked[index]
        if new := sorted(
            {question for questions in asked.values() for question in questions or ()} - scores.keys()
        ):
            scores.update(zip(new, support(new), strict=True))
    return opinions


def _swapped(opinion: Opinion) -> Opinion:
    return replace(
        opinion,
        signal=None if opinion.signal is None else 1 - opinion.signal,
        first_unsupported=opinion.second_unsupported,
        second_unsupported=opinion.first_unsupported,
    )
