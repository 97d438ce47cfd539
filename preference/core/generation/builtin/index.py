"""Finding passages that resemble one, as a retrieval system would return them with it."""

import math
import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from preference.core.generation.builtin.shuffling import shuffled
from preference.core.generation.builtin.span_facts import SpanFacts
from preference.core.generation.tasks import SourceSpan
from preference.core.language.questions.facts import Fact
from preference.core.language.statements import read_passage
from preference.core.tokens import approximate_tokens

# Real tokenizers count up to half as much again, and trainers cut at 1,024 with the answer included.
PASSAGE_TOKENS = 520
_NEIGHBOURS = 64
NEAR = 16  # of those, the ones that are alike enough to distract or to lend a value


class Found(NamedTuple):
    """A fact, and the position of its span."""

    position: int
    fact: Fact


class SpanIndex(SpanFacts):
    def __init__(self, spans: Sequence[SourceSpan], surroundings: Sequence[SourceSpan] = ()) -> None:
        super().__init__(spans, surroundings)
        self.sections = [(span.document_id, span.heading) for span in spans]
        self.passages = [read_passage(span.text) for span in spans]
        self.sizes = [approximate_tokens(span.text) for span in spans]
        self._holders: dict[str, list[int]] = defaultdict(list)
        for position, passage in enumerate(self.passages):
            for term in passage.terms:
                self._holders[term].append(position)
        self._is_short = np.array(self.sizes) < PASSAGE_TOKENS
        self._roots = np.sqrt(20 + np.array(self.sizes))
        self._documents = np.array([span.document_id for span in spans])
        self._languages = _numbered(span.language for span in spans)
        self._texts = _numbered(span.text for span in spans)
        self._similar: dict[int, list[int]] = {}
        self._partners: dict[tuple[int, int | None, bool], list[int]] = {}
        # The facts to make pairs of: none where the span is too long for a prompt.
        self.found = [
            [Found(position, fact) for fact in self.facts(position)] if size <= PASSAGE_TOKENS else []
            for position, size in enumerate(self.sizes)
        ]

    def similar(self, position: int) -> list[int]:
        """The spans most like this one, in its language, without its copies."""
        if position not in self._similar:
            self._similar[position] = self._rank(position)
        return self._similar[position]

    def partners(self, position: int, count: int | None, any_section: bool) -> list[int]:
        """Of the `count` most similar spans, those that fit in a prompt with this one."""
        if (key := (position, count, any_section)) not in self._partners:
            room, section = PASSAGE_TOKENS - self.sizes[position], self.sections[position]
            self._partners[key] = [
                n
                for n in self.similar(position)[:count]
                if self.sizes[n] <= room and (any_section or self.sections[n] == section)
            ]
        return self._partners[key]

    def _rank(self, position: int) -> list[int]:
        # Whole numbers add up the same in any order, and a set's order differs between processes.
        scores = np.zeros(len(self.spans), int)
        for term in self.passages[position].terms:
            holders = self._holders[term]
            if 1 < len(holders) <= max(8, len(self.spans) // 6):
                scores[holders] += round(100 * math.log(1 + len(self.spans) / len(holders)))
        is_other = (self._languages == self._languages[position]) & (self._texts != self._texts[position])
        others = np.flatnonzero(is_other & self._is_short)
        nearness = 100 / abs(others - position)
        likeness = (scores[others] + nearness) / self._roots[others]
        likeness *= np.where(self._documents[others] == self._documents[position], 3, 1)
        return list(others[np.argsort(-likeness, kind="stable")[:_NEIGHBOURS]].tolist())

    def pick_passages(
        self, needed: Sequence[int], rng: random.Random, fits: Callable[[int], bool] = lambda _: True
    ) -> list[int]:
        """The needed spans with distractors that `fits` allows, two or three in all, in a random order."""
        picked = list(dict.fromkeys(needed))
        wanted = rng.choice((2, 3, 3)) if len(picked) == 1 else 3
        picked += self.pick_like(picked[0], wanted - len(picked), rng, fits, picked)
        rng.shuffle(picked)
        return picked

    def pick_like(
        self,
        position: int,
        count: int,
        rng: random.Random,
        fits: Callable[[int], bool],
        beside: Sequence[int] = (),
    ) -> list[int]:
        """Up to `count` spans like this one, which leave room in the prompt for those `beside`."""
        room = PASSAGE_TOKENS - sum(self.sizes[n] for n in beside)
        similar, texts = self.similar(position), {self.spans[n].text for n in beside}
        picked: list[int] = []
        for other in shuffled(similar[:5], rng) + similar[5:NEAR]:
            if len(picked) >= count:
                break
            if self.sizes[other] <= room and self.spans[other].text not in texts and fits(other):
                picked.append(other)
                texts.add(self.spans[other].text)
                room -= self.sizes[other]
        return picked


def _numbered(texts: Iterable[str]) -> np.ndarray:
    """Equal texts get one number."""
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(text, len(numbers)) for text in texts])
