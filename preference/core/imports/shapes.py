"""One record as a pair, or as one labelled completion of a KTO file."""

from enum import StrEnum
from typing import Any, NamedTuple, TypeVar

from preference.core.imports import label_studio, turns
from preference.core.imports.fields import Fields, Shape, plain_name
from preference.core.imports.values import BadRow, MissingField, as_json, as_text
from preference.core.schemas import Defect, Margin, Message

LABELS = dict.fromkeys(("true", "1", "yes", "good", "desirable", "chosen"), True) | dict.fromkeys(
    ("false", "0", "-1", "no", "bad", "undesirable", "rejected"), False
)
ECHO = 20  # characters; answers can open with a shorter prompt by chance, as with "Hi"
Choice = TypeVar("Choice", bound=StrEnum)


class Draft(NamedTuple):
    """An `ImportedPair` but for its line and identity, in the same order."""

    prompt: list[Message]
    chosen: list[Message]
    rejected: list[Message]
    evidence: tuple[str, ...]
    external_id: str
    group: str
    defect: Defect | None
    margin: Margin | None
    metadata: dict[str, Any]
    trimmed: int


class Completion(NamedTuple):
    desirable: bool
    draft: Draft  # the completion is its chosen side


def read_record(record: Any, fields: Fields) -> Draft | Completion:
    if not isinstance(record, dict):
        raise BadRow("the row is not an object with fields")
    if "data" in record and label_studio.is_task(record):
        task = label_studio.flattened(record)
        try:
            return _read(task, fields.shape(tuple(task)))
        except MissingField as missing:
            field = "left" if missing.field == "chosen" else missing.field
            raise MissingField(field, list(record["data"])) from None
    return _read(record, fields.shape(tuple(record)))


def _read(record: dict[str, Any], shape: Shape) -> Draft | Completion:
    if shape.absent:
        raise MissingField(shape.absent)
    # Parquet and pandas write a missing value as null or NaN, which differs from itself.
    given = {
        ours: value
        for ours, key in shape.keys.items()
        if (value := record[key]) is not None and value == value
    }
    if "chosen" not in shape.keys and "left" in given and "right" in given:
        left_won = label_studio.winner(record, shape.unknown) == "left"
        given["chosen"], given["rejected"] = (given["left"], given["right"])[:: 1 if left_won else -1]
    elif "label" in shape.keys and "chosen" not in shape.keys:
        return _completion(given, record, shape)
    for side in ("chosen", "rejected"):
        if side not in given:
            raise BadRow(f"the row has no {side}") if side in shape.keys else MissingField(side)
    prompt, chosen, rejected = _pair(given)
    return _draft(prompt, chosen, rejected, given, record, shape)


def _pair(given: dict[str, Any]) -> tuple[list[Message], list[Message], list[Message]]:
    first, second, asked = given["chosen"], given["rejected"], given.get("prompt")
    if turns.is_transcript(first) and turns.is_transcript(second):
        chosen, rejected = turns.transcript_turns(first, "chosen"), turns.transcript_turns(second, "rejected")
    else:
        if _echoes(first, asked) and _echoes(second, asked):
            first, second = first.removeprefix(asked), second.removeprefix(asked)
        chosen = turns.messages_of("" if first == [] else first, "assistant", "chosen")
        rejected = turns.messages_of("" if second == [] else second, "assistant", "rejected")
    prompt = _prompt(given)
    if shared := turns.shared_turns(chosen, rejected):
        prompt, chosen, rejected = turns.joined(prompt, chosen[:shared]), chosen[shared:], rejected[shared:]
    for side in (chosen, rejected):
        if side[-1]["role"] != "assistant":
            raise BadRow("a side doesn't end with an assistant's answer")
        if side[0]["role"] != "assistant":
            raise BadRow("the two sides have different prompts")
    return prompt, chosen, rejected


def _echoes(answer: Any, asked: Any) -> bool:
    if not (
        isinstance(answer, str) and isinstance(asked, str) and answer.startswith(asked) and asked.strip()
    ):
        return False
    return len(asked) >= ECHO or asked.rstrip()[-1] in "?？:" or answer.startswith("\n", len(asked))


def _prompt(given: dict[str, Any]) -> list[Message]:
    asked = given.get("prompt", "")
    if turns.is_transcript(asked) and asked.rstrip().endswith("Assistant:"):
        prompt = turns.transcript_turns(asked, "prompt")[:-1]
    elif extra := as_text(given["input"], "input") if "input" in given else "":
        prompt = turns.messages_of(f"{as_text(asked, 'instruction')}\n\n{extra}", "user", "prompt")
    else:
        prompt = turns.messages_of(asked, "user", "prompt") if asked != "" else []
    if history := given.get("history"):
        prompt = _history(history) + prompt
    system = as_text(given["system"], "system") if "system" in given else ""
    if system.strip() and not (prompt and prompt[0]["role"] == "system"):
        prompt.insert(0, {"role": "system", "content": system})
    return prompt


def _history(history: Any) -> list[Message]:
    """Alpaca's earlier turns are couples of question and answer."""
    if not isinstance(history, list) or not all(
        isinstance(turn, list) and len(turn) == 2 for turn in history
    ):
        return turns.messages_of(history, "user", "history")
    return [
        turn
        for question, answer in history
        for turn in turns.messages_of(question, "user", "history")
        + turns.messages_of(answer, "assistant", "history")
    ]


def _completion(given: dict[str, Any], record: dict[str, Any], shape: Shape) -> Completion:
    prompt = _prompt(given)
    if "completion" in given:
        answer = turns.messages_of(given["completion"], "assistant", "completion")
        if len(answer) > 1 and answer[0]["role"] != "assistant":
            prompt, answer = turns.joined(prompt, answer[:-1]), answer[-1:]
    else:
        prompt, answer = prompt[:-1], prompt[-1:]
    if not answer or answer[-1]["role"] != "assistant":
        raise MissingField("completion" if isinstance(given.get("label"), bool) else "chosen")
    label = as_text(given.get("label", ""), "label")
    if (desirable := LABELS.get(label.strip().lower())) is None:
        raise BadRow("the label is neither true nor false", label)
    return Completion(desirable, _draft(prompt, answer, [], given, record, shape))


def _draft(
    prompt: list[Message],
    chosen: list[Message],
    rejected: list[Message],
    given: dict[str, Any],
    record: dict[str, Any],
    shape: Shape,
) -> Draft:
    if not any(turn["role"] == "user" and turn["content"].strip() for turn in prompt):
        raise BadRow("the row has no prompt") if "prompt" in shape.keys or prompt else MissingField("prompt")
    unknown = {key: value for key in shape.unknown if (value := record[key]) is not None and value != ""}
    defect = _choice(Defect, "rejected_defect", given, unknown)
    margin = _choice(Margin, "expected_preference_margin", given, unknown)
    return Draft(
        prompt,
        chosen,
        rejected,
        _evidence(given["evidence"]) if "evidence" in given else (),
        _name(given.get("id", "")) or _name(given.get("second_id", "")),
        _name(given.get("group", "")),
        defect,
        margin,
        as_json(unknown) if unknown else {},
        turns.trim(chosen) + turns.trim(rejected),
    )


def _name(value: Any) -> str:
    return as_text(value, "id or group").strip() if value != "" else ""


def _choice(kind: type[Choice], field: str, given: dict[str, Any], unknown: dict[str, Any]) -> Choice | None:
    """A label that isn't one of ours is kept as metadata, never matched to the nearest."""
    if not (value := given.get(field)):
        return None
    if isinstance(value, str) and (choice := kind.__members__.get(plain_name(value).upper())):
        return choice
    unknown[field] = value
    return None


def _evidence(value: Any) -> tuple[str, ...]:
    passages = [
        as_text(item.get("text") if isinstance(item, dict) else item, "evidence")
        for item in (value if isinstance(value, list) else [value])
        if item is not None
    ]
    return tuple(text for text in passages if text and not text.isspace())
