"""What a trainer format has to say about itself."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from preference.core.schemas import Message

Row = dict[str, Any]
Turns = list[Message]


@dataclass(frozen=True, kw_only=True)
class Format:
    """A DPO format has `pair_row`, and a KTO format `labelled_row`."""

    name: str
    title: str
    usage: str  # Markdown for the dataset card
    pair_row: Callable[[Turns, Turns, Turns], Row] | None = None
    labelled_row: Callable[[Turns, Turns, bool], Row] | None = None
    # Why it can't hold a row with this prompt and these answers; empty when it can.
    misfit: Callable[[Turns, Sequence[Turns]], str]
    # The files that its trainer needs, by name, for the splits that have rows.
    descriptors: Callable[[Sequence[str]], dict[str, str]] = lambda splits: {}
    fewest_rows: int = 1
    parquet: bool = False


def not_a_reply(prompt: Turns, answers: Sequence[Turns]) -> str:
    if prompt[-1]["role"] != "user":
        return "the prompt doesn't end on a user turn"
    if any(answer[0]["role"] != "assistant" or answer[-1]["role"] != "assistant" for answer in answers):
        return "an answer doesn't begin and end with the assistant"
    return ""


def not_a_single_reply(prompt: Turns, answers: Sequence[Turns]) -> str:
    if any(len(answer) > 1 for answer in answers):
        return "an answer has several turns"
    return not_a_reply(prompt, answers)
