"""How many pairs each sentence and section is in. It is counted from answers, so that earlier runs count."""

from collections import defaultdict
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
        self._index, self.most = index, most
        self._sentences = defaultdict[str, int](int)
        self._spans = [0] * len(index.spans)
        self._sections = dict.fromkeys(index.sections, 0)
        self._facts: dict[Meaning, list[Found]] = {}
        self._holders: dict[str, list[Fact]] = {}  # by sentence
        self.of_fact: dict[Fact, int] = {}  # the pairs that its most used sentence is in
        self.unused_sections: set[tuple[int, str]] = set()  # of those that have facts
        for found in chain.from_iterable(index.found):
            self.unused_sections.add(index.sections[found.position])
            self.of_fact[found.fact] = 0
            for sentence in _sentences(found.fact):
                self._holders.setdefault(sentence, []).append(found.fact)
            for meaning in _meanings(found.fact.wordings):
                self._facts.setdefault(meaning, []).append(found)

    def of_span(self, position: int) -> tuple[bool, int, int]:
        """Lower for a span in a section without pairs, then for one with fewer pairs."""
        section = self._sections[self._index.sections[position]]
        return section > 0, self._spans[position], section

    def fits(self, pairs: Iterable[Sequence[str]]) -> bool:
        """Whether every sentence has room for the pairs with these answers."""
        needed = [sentence for answers in pairs for sentence in self._used_by(answers)]
        return all(self._sentences[sentence] + needed.count(sentence) <= self.most for sentence in needed)

    def record(self, chosen: str, rejected: str) -> None:
        for sentence in self._used_by((chosen, rejected)):
            self._sentences[sentence] += 1
            for fact in self._holders[sentence]:
                self.of_fact[fact] = max(self.of_fact[fact], self._sentences[sentence])
        positions = {position for position, _ in self._facts_in([chosen])}
        sections = {self._index.sections[position] for position in positions}
        for position in positions:
            self._spans[position] += 1
        for section in sections:
            self._sections[section] += 1
        self.unused_sections -= sections

    def _used_by(self, answers: Sequence[str]) -> set[str]:
        return {sentence for _, fact in self._facts_in(answers) for sentence in _sentences(fact)}

    def _facts_in(self, answers: Sequence[str]) -> list[Found]:
        return [found for meaning in _meanings(answers) for found in self._facts.get(meaning, ())]
