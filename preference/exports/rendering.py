"""A pair or a labelled answer as an export's lines, with what the summary counts of it.

It imports no model and no filter, which would double the start of each process in `renderers`.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import orjson

from preference.core.digests import digest
from preference.core.formats import FORMATS
from preference.core.formats.base import Format, Turns, has_earlier_turns
from preference.core.formats.training import length_needs
from preference.pairs import records
from preference.pairs.records import Record

if TYPE_CHECKING:
    from preference.models import RealAnswer

LABELS = {"both_good": (True, True), "both_bad": (False, False)}  # by ruling
# Readers that split on every Unicode line break would cut a row at these.
LINE_BREAKS = [(mark.encode(), f"\\u{ord(mark):04x}".encode()) for mark in "\x85\u2028\u2029"]

# These are plain tuples, which pass between processes several times as fast as named ones.
# For KTO a hash of the prompt; the pair's id, or the answer's negated; the row; its line of the side file.
Line = tuple[int, int, bytes, bytes]
# The `max_length` that it needs; whether the default cuts it; whether it has earlier turns; passages' hashes.
Text = tuple[int, bool, bool, list[int]]


class Rendered(NamedTuple):
    id: int
    split: str
    ruling: str
    defect: str
    document_id: int | None
    run_id: int
    answer_id: int | None
    student: str | None
    misfit: str  # why the format can't hold it, and it has no lines
    lines: list[Line]
    text: Text
    record: Record | None


def of_batch(format_name: str, batch: bytes, with_records: bool) -> list[tuple[Any, ...]]:
    """The fields of a `Rendered` for each pair of a batch from `records.snapshot`."""
    format, rendered = FORMATS[format_name], list[tuple[Any, ...]]()
    for one in records.completed(batch):
        prompt, answers = one.prompt(), one.answers()
        misfit = format.misfit(prompt, answers)
        lines = [] if misfit else _lines(format, one, prompt, answers)
        # With the chosen answer alone, a cut anywhere counts.
        other = one.chosen if format.chosen_row else one.rejected
        text = _text(prompt, one.chosen, other, one.passages or ())
        rendered.append(
            (one.id, one.split, one.ruling, one.defect, one.document_id, one.run_id, one.answer_id,
             one.student, misfit, lines, text, one if with_records else None)
        )  # fmt: skip
    return rendered


def _lines(format: Format, record: Record, prompt: Turns, answers: tuple[Turns, Turns]) -> list[Line]:
    side = record.provenance()
    if not record.open_book:
        # The filters see only what a trainer sees, so a closed-book pair's passages may hold anything.
        side["evidence"] = [span | {"text": None} if span["document"] else span for span in side["evidence"]]
        side["distractors"] = []
    side["decision"] = "people" if record.ruling else "automatic"
    if format.chosen_row:
        return [(0, record.id, _json(format.chosen_row(prompt, answers[0])), _json(side))]
    if format.pair_row:
        return [(0, record.id, _json(format.pair_row(prompt, *answers)), _json(side))]
    assert format.labelled_row
    key = digest(prompt[-1]["content"])
    return [
        (key, record.id, _json(format.labelled_row(prompt, answer, label)), _json(side | {"side": name}))
        for name, answer, label in zip(("chosen", "rejected"), answers, labels(record.ruling), strict=True)
    ]


def labels(ruling: str) -> tuple[bool, bool]:
    """Of the chosen and the rejected answer, for KTO."""
    return LABELS.get(ruling, (True, False))


def of_answer(format: Format, answer: "RealAnswer") -> tuple[Line, Text]:
    """A row of its own in a KTO format."""
    assert format.labelled_row and answer.label is not None
    prompt = answer.prompt.rendered()
    row = format.labelled_row(prompt, [{"role": "assistant", "content": answer.text}], answer.label)
    side = {
        "id": None,
        "real_answer": {"id": answer.pk, "model": answer.model or None, "corrected": False},
        "external_id": answer.external_id or None,
        "split": answer.split,
        "group": answer.group or None,
        "decision": "people" if answer.settled_by_id else "thumb",
    }
    line = digest(prompt[-1]["content"]), -answer.pk, _json(row), _json(side)
    return line, _text(prompt, answer.text, answer.text, answer.passages)


def _text(prompt: Turns, chosen: str, other: str, passages: Sequence[str]) -> Text:
    max_length, is_cut = length_needs(prompt, chosen, other)
    return max_length, is_cut, has_earlier_turns(prompt), [digest(text.strip()) for text in passages]


def _json(value: dict[str, Any]) -> bytes:
    line = orjson.dumps(value, None, orjson.OPT_APPEND_NEWLINE)
    # The last bytes of LINE_BREAKS. One byte is found many times as fast as several.
    if 0x85 in line or 0xA8 in line or 0xA9 in line:
        for mark, escape in LINE_BREAKS:
            line = line.replace(mark, escape)
    return line
