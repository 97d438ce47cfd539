"""What trainers do with rows, as far as an export has to allow for it."""

import string
from collections.abc import Callable, Hashable
from random import Random
from typing import TypeVar

from rapidfuzz.distance import Prefix

from preference.core.formats.base import Turns
from preference.core.tokens import approximate_tokens

T = TypeVar("T")
DEFAULT_MAX_LENGTH = 1024
TEMPLATE_TOKENS_A_TURN = 5
DEFAULT_SYSTEM_TOKENS = 64  # many chat templates add a system turn
LENGTH_STEP = 256
_PLAIN = f"{string.ascii_letters} ".encode()


def length_needs(prompt: Turns, chosen: str, rejected: str) -> tuple[int, bool]:
    """A `max_length` that holds the row, and whether the default cuts it before the answers differ."""
    texts = [turn["content"] for turn in prompt]
    texts.append(chosen if len(chosen) >= len(rejected) else rejected)
    data, template = " ".join(texts).encode(), TEMPLATE_TOKENS_A_TURN * len(texts)
    fixed, room = DEFAULT_SYSTEM_TOKENS + template, DEFAULT_MAX_LENGTH - template
    # With a tokenizer of few words such as SmolLM2's, a digit or a mark may be a token,
    # and so may each byte of a script that it lacks.
    rest = len(data.translate(None, _PLAIN))
    max_length = -(-(fixed + rest + (len(data) - rest) // 3) // LENGTH_STEP) * LENGTH_STEP
    # Even dense code and figures take two bytes a token, so most rows need no count.
    if len(data) < 2 * room:
        return max_length, False
    texts[-1] = chosen[: Prefix.similarity(chosen, rejected)]
    shared = " ".join(texts)
    return max_length, len(shared.encode()) - len(prompt) >= 2 * room and approximate_tokens(shared) >= room


def kto_weights(desirable: int, undesirable: int) -> dict[str, float]:
    """Weights that put the weighted ratio between 1 and 1.33, where TRL wants it."""
    ratio = desirable / undesirable if desirable and undesirable else 1
    fitting = 1 <= ratio <= 1.33
    return {"desirable_weight": 1.0 if fitting else float(f"{1.15 / ratio:.3g}"), "undesirable_weight": 1.0}


def shuffled_apart(
    rows: list[T], prompt_of: Callable[[T], Hashable], rng: Random, after: Hashable
) -> list[T]:
    """KTO takes its baseline from the next row's completion, so neighbours must not share a prompt."""
    rng.shuffle(rows)
    placed: list[T] = []
    waiting: list[T] = []  # all with the prompt of the last placed row

    def last() -> Hashable:
        return prompt_of(placed[-1]) if placed else after

    for row in rows:
        if prompt_of(row) == last():
            waiting.append(row)
            continue
        placed.append(row)
        if waiting:
            placed.append(waiting.pop())
    if not waiting:
        return placed
    # The rows still waiting go into earlier gaps between two other prompts.
    stuck, spread, before = last(), [], after
    for row in placed:
        if waiting and stuck not in (before, prompt_of(row)):
            spread.append(waiting.pop())
        spread.append(row)
        before = prompt_of(row)
    return spread + waiting
