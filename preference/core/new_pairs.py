"""A pair in the form in which it is stored."""

from dataclasses import InitVar, dataclass, field
from typing import Any

import orjson

from preference.core.fingerprints import fingerprint
from preference.core.prompts import Prompt
from preference.core.schemas import Message


@dataclass(slots=True)
class NewPair:
    """A pair on its way in. Building one does the slow work, so that the transaction is short."""

    identity: int
    prompt: Prompt
    chosen: InitVar[list[Message]]
    rejected: InitVar[list[Message]]
    defect: str
    margin: str
    source: int = 0
    split: str = ""
    document_id: int | None = None
    counterweight_of: int | None = None  # the partner's identity
    external_id: str = ""
    group: str = ""
    note: str = ""
    metadata: InitVar[dict[str, Any] | None] = None
    flags: int = 0
    tag: str = ""
    fingerprint: int = field(init=False)
    texts: tuple[str | None, ...] = field(init=False)

    def __post_init__(
        self, chosen: list[Message], rejected: list[Message], metadata: dict[str, Any] | None
    ) -> None:
        prompt, answers = self.prompt, (text_of(chosen), text_of(rejected))
        self.fingerprint = fingerprint(prompt.rendered(), *answers)
        others = (unusual_turns(prompt.turns, chosen, rejected), prompt.texts, prompt.layout, metadata)
        as_json = [orjson.dumps(value).decode() if value else None for value in others]
        self.texts = (prompt.turns[-1]["content"], *answers, *as_json)


def unusual_turns(prompt: list[Message], chosen: list[Message], rejected: list[Message]) -> dict[str, Any]:
    parts = (("prompt", prompt, "user"), ("chosen", chosen, "assistant"), ("rejected", rejected, "assistant"))
    return {name: turns for name, turns, usual in parts if len(turns) > 1 or turns[0]["role"] != usual}


def text_of(answer: list[Message]) -> str:
    return "\n\n".join([turn["content"] for turn in answer])
