"""Which of a record's fields is which, by the names that the common shapes give them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from preference.core.errors import UserError
from preference.core.imports.values import storable

# our field -> its names in users' files, the likeliest first
NAMES = {
    "prompt": "prompt_messages prompt conversations conversation question instruction query input messages",
    "chosen": "chosen_messages chosen preferred_output response_j chosen_response chosen_answer preferred",
    "rejected": "rejected_messages rejected reject non_preferred_output response_k rejected_response "
    "rejected_answer",
    "system": "system system_prompt",
    "evidence": "evidence",
    "id": "external_id id",
    "group": "group",
    "rejected_defect": "rejected_defect",
    "expected_preference_margin": "expected_preference_margin",
    "completion": "completion response output answer",
    "label": "label kto_tag",
    "left": "",
    "right": "",
}
MAPPABLE = tuple(NAMES)
KTO = ("completion", "label")
SEPARATORS = re.compile(r"[\s_-]+")
SIDES = (("1", "2"), ("_a", "_b"), ("left", "right"))
LISTED_FIELDS = 40


class UnknownShape(UserError):
    def __init__(self, fields: Sequence[str], missing: str = "chosen") -> None:
        self.fields = [storable(field[:100]) for field in fields[:LISTED_FIELDS]]
        others = [name for name in ("prompt", "chosen", "rejected") if name != missing]
        super().__init__(
            f"No field of the file is recognised as {missing}. Its fields are: "
            f"{', '.join(map(repr, self.fields)) or 'none'}. Map them with --map {missing}=FIELD"
            + (f", and likewise {' and '.join(others)}." if len(others) == 2 else ".")
        )


@dataclass(frozen=True, slots=True)
class Shape:
    keys: dict[str, str]  # our field -> the record's key
    unknown: tuple[str, ...]
    absent: str  # one of our fields that the user mapped to a key which the record lacks

    @property
    def has_answers(self) -> bool:
        return any(
            a in self.keys and b in self.keys for a, b in (("chosen", "rejected"), ("left", "right"))
        ) or ("label" in self.keys and "prompt" in self.keys)


def plain_name(name: str) -> str:
    return SEPARATORS.sub("_", name.strip("\ufeff \t\xa0").lower())


class Fields:
    def __init__(self, mapping: Mapping[str, str]) -> None:
        self._mapping = {plain_name(ours): theirs for ours, theirs in mapping.items() if theirs}
        if unknown := [ours for ours in self._mapping if ours not in NAMES]:
            raise UserError(f"{unknown[0]!r} can't be mapped. These can: {', '.join(MAPPABLE)}.")
        self.shape = lru_cache(maxsize=64)(self._shape)

    def _shape(self, keys: tuple[str, ...]) -> Shape:
        free = {plain_name(key): key for key in reversed(keys)}
        found: dict[str, str] = {}
        for ours, theirs in self._mapping.items():
            if key := theirs if theirs in keys else free.get(plain_name(theirs)):
                found[ours] = key
        needed = [ours for ours in self._mapping if ours in ("prompt", "chosen", "rejected", *KTO)]
        absent = next((ours for ours in needed if ours not in found), "")
        free = {name: key for name, key in free.items() if key not in found.values()}
        for ours, names in NAMES.items():
            name = next((name for name in names.split() if name in free), None)
            if name and ours not in found and not (ours in KTO and "chosen" in found):
                found[ours] = free.pop(name)
        if "history" in free:
            found["history"] = free.pop("history")
        if "input" in free and plain_name(found.get("prompt", "")) == "instruction":
            found["input"] = free.pop("input")
        if "id" in free and "id" not in self._mapping:
            found["second_id"] = free["id"]
        if "chosen" not in found and "left" not in found:
            found = _sides(free) | found
        used = {key for ours, key in found.items() if ours != "second_id"}
        return Shape(found, tuple(key for key in keys if key not in used), absent)


def _sides(free: dict[str, str]) -> dict[str, str]:
    """Two fields such as answer1 and answer2, if there is only one such couple."""
    couples = [
        {"left": key, "right": free[partner]}
        for first, second in SIDES
        for name, key in free.items()
        if (first in name and (partner := second.join(name.rsplit(first, 1))) in free)
        and not name.startswith(("model", "score"))
    ]
    return couples[0] if len(couples) == 1 else {}
