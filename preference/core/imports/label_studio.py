"""Label Studio's pairwise exports: two answers, and which side people picked."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from preference.core.imports.values import BadRow, MissingField

VERDICT_FIELDS = ("annotations", "completions")


def is_task(record: dict[str, Any]) -> bool:
    return isinstance(record.get("data"), dict) and any(field in record for field in VERDICT_FIELDS)


def flattened(task: dict[str, Any]) -> dict[str, Any]:
    """The full export as the minimal one has it. Predictions and drafts are nobody's verdict."""
    picks = [
        result.get("value")
        for field in VERDICT_FIELDS
        for annotation in _objects(task.get(field))
        if not annotation.get("was_cancelled")
        for result in _objects(annotation.get("result"))
        if result.get("type") == "pairwise"
    ]
    return {"id": task.get("id"), **task["data"], "annotations": picks}


def winner(record: dict[str, Any], unknown: tuple[str, ...]) -> str:
    """The side that most annotations picked: "left" or "right"."""
    votes = Counter(side for key in unknown for side in _picks(record[key]))
    if not votes and not any(field in record for field in (*VERDICT_FIELDS, "annotation_id")):
        raise MissingField("chosen")
    if not votes:
        raise BadRow("no annotation picks a side")
    if votes["left"] == votes["right"]:
        raise BadRow("the annotations are tied")
    return "left" if votes["left"] > votes["right"] else "right"


def _picks(value: Any) -> Iterator[str]:
    for pick in value if isinstance(value, list) else [value]:
        side = pick.get("selected") if isinstance(pick, dict) else pick
        if side in ("left", "right"):
            yield side


def _objects(value: Any) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
