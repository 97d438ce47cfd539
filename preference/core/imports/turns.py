"""Prompts and answers, however they are spelled, as lists of messages."""

import re
from typing import Any, Literal

from preference.core.imports.values import BadRow, as_text
from preference.core.schemas import Message

Role = Literal["system", "user", "assistant"]
ROLES: dict[str, Role] = {
    "system": "system",
    "developer": "system",
    "user": "user",
    "human": "user",
    "prompter": "user",
    "assistant": "assistant",
    "gpt": "assistant",
    "bot": "assistant",
    "model": "assistant",
}
TRANSCRIPT = re.compile(r"\s{0,8}Human: ")
SPEAKER = re.compile(r"(?:^|\n\n)(Human|Assistant): ?")


def messages_of(value: Any, role: Role, field: str) -> list[Message]:
    """`role` is who speaks when the value is bare text."""
    if isinstance(value, dict):
        value = value.get("messages") or [value]
    if not isinstance(value, list):
        return [{"role": role, "content": as_text(value, field)}]
    if len(value) == 1 and isinstance(value[0], str):
        return [{"role": role, "content": as_text(value[0], field)}]
    return [_message(turn, field) for turn in value]


def _message(turn: Any, field: str) -> Message:
    speaker = turn.get("role") or turn.get("from") if isinstance(turn, dict) else None
    if not isinstance(speaker, str):
        raise BadRow(f"{field} is neither text nor a list of messages")
    role = ROLES.get(speaker.lower())
    if role is None or turn.get("tool_calls"):
        raise BadRow(
            "a turn is not system, user or assistant text", speaker if role is None else "tool_calls"
        )
    content = turn.get("value") if turn.get("content") is None else turn["content"]
    if isinstance(content, list):
        content = "".join(_part(part, field) for part in content)
    return {"role": role, "content": as_text(content, f"a message of {field}")}


def _part(part: Any, field: str) -> str:
    if isinstance(part, dict) and part.get("type", "text") in ("text", "input_text", "output_text"):
        part = part.get("value") if part.get("text") is None else part["text"]
    if not isinstance(part, str):
        raise BadRow(f"a message of {field} is not text")
    return part


def is_transcript(value: Any) -> bool:
    return isinstance(value, str) and TRANSCRIPT.match(value) is not None and "\n\nAssistant:" in value


def transcript_turns(text: str, field: str) -> list[Message]:
    _, *parts = SPEAKER.split(text.lstrip())
    turns = zip(parts[::2], parts[1::2], strict=True)
    return [{"role": ROLES[speaker.lower()], "content": as_text(said, field)} for speaker, said in turns]


def same_turn(one: Message, other: Message) -> bool:
    return one["role"] == other["role"] and one["content"].strip() == other["content"].strip()


def shared_turns(one: list[Message], other: list[Message]) -> int:
    """How many turns both sides open with. Each keeps its last as the answer."""
    count = 0
    while count < min(len(one), len(other)) - 1 and same_turn(one[count], other[count]):
        count += 1
    return count


def joined(given: list[Message], repeated: list[Message]) -> list[Message]:
    """The prompt field and the turns that both sides open with, each turn once."""
    if repeated[0]["role"] == "assistant":
        return given + repeated
    said = {(turn["role"], turn["content"].strip()) for turn in repeated}
    return [turn for turn in given if (turn["role"], turn["content"].strip()) not in said] + repeated


def trim(answer: list[Message]) -> bool:
    """Takes the white space off an answer, and tells whether it had any."""
    had_any = False
    for turn in answer:
        content = turn["content"].strip()
        if len(content) != len(turn["content"]):
            turn["content"], had_any = content, True
    return had_any
