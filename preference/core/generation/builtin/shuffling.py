"""Items in a random order."""

import random
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


def shuffled(items: Iterable[T], rng: random.Random) -> list[T]:
    """As `rng.sample` of all the items, but quicker: the engine shuffles very many short lists."""
    pool, picked = list(items), []
    while left := len(pool):
        while (place := rng.getrandbits(left.bit_length())) >= left:
            pass
        picked.append(pool[place])
        pool[place] = pool[-1]
        pool.pop()
    return picked
