"""How many pairs each sentence and section is in. It is counted from answers, so that earlier runs count."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain

from preference.core.generation.builtin.index import Found, SpanIndex
from preference.core.judges.answers import Answer
from preference.core.language.questions.facts import Fact
from preference.core.language.terms import terms_of

# The makers change these words when they turn a sentence into a "yes", a "no" or an order of steps.
_CHANGING = frozenset(terms_of("always must may not before after attempt try"))

Meaning = frozenset[str]


@lru_cache(maxsize=4096)
def _meanings_in(answer: str) -> list[Meaning]:
    return [frozenset(terms_of(claim.text)) - _CHANGING for claim in Answer(answer).claims]


def _meanings(answers: Iterable[str]) -> set[Meaning]:
    return {meaning for answer in answers for meaning in _meanings_in(answer)}


def _sentences(fact: Fact) -> Sequence[str]:
    return fact.steps or (fact.source,)


class Usage:
    def __init__(self, index: SpanIndex, most: int) -> None:
        self._index, self._most = index, most
        self._sentences: Counter[str] = Counter()
        self._spans: Counter[int] = Counter()
        self._sections: Counter[tuple[int, str]] = Counter()
        self._facts: dict[Meaning, list[Found]] = {}
        self.unused_sections: set[tuple[int, str]] = set()  # of those that have facts
        for found in chain.from_iterable(index.found):
            self.unused_sections.add(index.sections[found.position])
            for meaning in _meanings(found.fact.wordings):
                self._facts.setdefault(meaning, []).append(found)

    def of_fact(self, fact: Fact) -> int:
        if not fact.steps:  # most facts, and the engine asks for each many times
            return self._sentences.get(fact.source, 0)
        return max(self._sentences[step] for step in fact.steps)

    def of_span(self, position: int) -> tuple[bool, int, int]:
        """Lower for a span in a section without pairs, then for one with fewer pairs."""
        section = self._sections.get(self._index.sections[position], 0)
        return section > 0, self._spans.get(position, 0), section

    def has_room(self, fact: Fact) -> bool:
        return self.of_fact(fact) < self._most

    def fits(self, pairs: Iterable[Sequence[str]]) -> bool:
        """Whether every sentence has room for the pairs with these answers."""
        needed = Counter(sentence for answers in pairs for sentence in self._used_by(answers))
        return all(self._sentences[sentence] + count <= self._most for sentence, count in needed.items())

    def record(self, chosen: str, rejected: str) -> None:
        self._sentences.update(self._used_by((chosen, rejected)))
        positions = {position for position, _ in self._facts_in([chosen])}
        sections = {self._index.sections[position] for position in positions}
        self._spans.update(positions)
        self._sections.update(sections)
        self.unused_sections -= sections

    def _used_by(self, answers: Sequence[str]) -> set[str]:
        return {sentence for _, fact in self._facts_in(answers) for sentence in _sentences(fact)}

    def _facts_in(self, answers: Sequence[str]) -> list[Found]:
        return [found for meaning in _meanings(answers) for found in self._facts.get(meaning, ())]
