"""Items in a random order."""

import random
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


def shuffled(items: Iterable[T], rng: random.Random) -> list[T]:
    pool = list(items)
    return rng.sample(pool, len(pool))
