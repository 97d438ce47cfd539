"""The order in which facts are tried for one defect."""

import heapq
import random
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from preference.core.digests import digest
from preference.core.generation.builtin.context import Maker
from preference.core.generation.builtin.index import Found, SpanIndex
from preference.core.generation.builtin.shuffling import shuffled
from preference.core.generation.builtin.usage import Usage
from preference.core.language.questions.facts import Fact


class Trial(NamedTuple):
    maker: Maker
    found: Found
    turn: int  # how many pairs the maker may have made of this fact before

    def key(self, strategy: str, role: str = "") -> int:
        # The span is left out, so that a sentence which a document repeats is asked about once.
        fact = self.found.fact
        return digest(strategy, self.maker.id, fact.question.direct, fact.answer, str(self.turn), role)


def trials(
    index: SpanIndex,
    usage: Usage,
    makers: Sequence[Maker],
    turn: int,
    rng: random.Random,
    given_up: Container[tuple[str, Found]],
) -> Iterator[Trial]:
    """Each is of the least used fact of the least used span, going by the pairs made up to that moment.

    `given_up` has the ids of makers, each with a fact that it is no longer tried on.
    """
    usable = [maker for maker in makers if turn <= maker.repeats]
    positions = (n for n in shuffled(range(len(index.spans)), rng) if index.found[n])
    queue = [(usage.of_span(position), rank, position) for rank, position in enumerate(positions)]
    heapq.heapify(queue)
    left: dict[int, dict[Fact, list[Trial]]] = {}
    while queue:
        use, rank, position = queue[0]
        if use != (now := usage.of_span(position)):
            heapq.heapreplace(queue, (now, rank, position))
            continue
        if position not in left:
            left[position] = {}
            for found in shuffled(index.found[position], rng):
                for maker in shuffled(usable, rng):
                    if (maker.id, found) not in given_up:
                        left[position].setdefault(found.fact, []).append(Trial(maker, found, turn))
        if not (waiting := left[position]):
            heapq.heappop(queue)
            continue
        fact = min(waiting, key=usage.of_fact.__getitem__)
        trial = waiting[fact].pop(0)
        if not waiting[fact]:
            del waiting[fact]
        yield trial
