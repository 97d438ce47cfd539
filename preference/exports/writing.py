"""Writing an export's rows and side file."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from operator import itemgetter
from random import Random
from typing import Any

import orjson
from xxhash import xxh3_64_intdigest

from preference.core.formats import FORMATS
from preference.core.formats.base import Turns, has_earlier_turns
from preference.core.formats.training import Lengths, shuffled_apart
from preference.core.routing import Ruling
from preference.core.splits.overlap import Overlap
from preference.exports.choices import Choices
from preference.exports.output import Output
from preference.models import RealAnswer
from preference.pairs.records import Record

SIDE_FILE = "provenance.jsonl"
PROBE_SAMPLE = 1000
SHUFFLE_ROWS = 1000
LABELS: dict[str, tuple[bool, bool]] = {Ruling.BOTH_GOOD: (True, True), Ruling.BOTH_BAD: (False, False)}
# Readers that split on every Unicode line break would cut a row at these.
LINE_BREAKS = [(mark.encode(), f"\\u{ord(mark):04x}".encode()) for mark in "\x85\u2028\u2029"]
# For KTO a hash of the prompt; the id as in `Written`; the row; its line of the side file, without its place.
Line = tuple[int, int, bytes, bytes]


class Written:
    """For each row, a hash of it and its pair's id. An answer without a pair has its own id, negated."""

    def __init__(self) -> None:
        self.ids, self.hashes = array("q"), array("Q")

    def add(self, ids: Iterable[int], lines: Iterable[bytes]) -> None:
        self.ids.extend(ids)
        self.hashes.extend(map(xxh3_64_intdigest, lines))


class Writer:
    """Takes records in random order, and counts what it does with them."""

    def __init__(self, output: Output, choices: Choices) -> None:
        self.output, self.format, self.parquet = output, FORMATS[choices.format], choices.parquet
        self.written = Written()
        self.rows, self.labels, self.left_out = Counter[str](), Counter[bool](), Counter[str]()
        self.defects, self.documents, self.runs = Counter[str](), Counter[int | None](), Counter[int]()
        self.answers: set[int] = set()  # the real ones behind its rows
        self.students, self.unpaired = Counter[str](), Counter[str]()  # pairs and single rows, by model
        self.reviewed = self.conversations = 0
        self.lengths, self.overlap = Lengths(), Overlap()
        self.sample: list[Record] = []
        self._waiting = defaultdict[str, list[Line]](list)
        self._last_prompt: dict[str, int] = {}
        self._chosen_rows: set[int] = set()
        self._rng = Random(0)

    def add(self, record: Record) -> None:
        format, prompt, answers = self.format, record.prompt(), record.answers()
        if cause := format.misfit(prompt, answers):
            self.left_out[cause] += 1
            return
        side, lines = record.provenance(), self._waiting[record.split]
        if not record.open_book:
            # The filters see only what a trainer sees, so a closed-book pair's passages may hold anything.
            side["evidence"] = [
                span | {"text": None} if span["document"] else span for span in side["evidence"]
            ]
            side["distractors"] = []
        side["decision"] = "people" if record.ruling else "automatic"
        if format.chosen_row:
            row = _line(format.chosen_row(prompt, answers[0]))
            if hash(row) in self._chosen_rows:
                self.left_out["another pair has the same prompt and chosen answer"] += 1
                return
            self._chosen_rows.add(hash(row))
            lines.append((0, record.id, row, _line(side)))
        if format.pair_row:
            lines.append((0, record.id, _line(format.pair_row(prompt, *answers)), _line(side)))
        if format.labelled_row:
            key, labels = hash(prompt[-1]["content"]), LABELS.get(record.ruling, (True, False))
            for name, answer, label in zip(("chosen", "rejected"), answers, labels, strict=True):
                side["side"] = name
                lines.append((key, record.id, _line(format.labelled_row(prompt, answer, label)), _line(side)))
                self.labels[label] += record.split == "train"
        self._count(record, prompt, 2 if format.labelled_row else 1)

    def add_answer(self, answer: RealAnswer) -> None:
        """A row of its own in a KTO format."""
        assert self.format.labelled_row and answer.label is not None
        prompt = answer.prompt.rendered()
        row = self.format.labelled_row(prompt, [{"role": "assistant", "content": answer.text}], answer.label)
        side = {
            "id": None,
            "real_answer": {"id": answer.pk, "model": answer.model or None, "corrected": False},
            "external_id": answer.external_id or None,
            "split": answer.split,
            "group": answer.group or None,
            "decision": "people" if answer.settled_by_id else "thumb",
        }
        self._waiting[answer.split].append((hash(prompt[-1]["content"]), -answer.pk, _line(row), _line(side)))
        self.labels[answer.label] += answer.split == "train"
        self._count_text(prompt, answer.text, answer.text, answer.split, answer.passages, rows=1)
        self.answers.add(answer.pk)
        self.unpaired[answer.model] += 1

    def _count_text(
        self, prompt: Turns, chosen: str, other: str, split: str, passages: Sequence[str], rows: int
    ) -> None:
        self.lengths.add(prompt, chosen, other, rows)
        self.conversations += rows * has_earlier_turns(prompt)
        self.overlap.add(split, passages, rows)

    def _count(self, record: Record, prompt: Turns, rows: int) -> None:
        # With the chosen answer alone, a cut anywhere counts.
        other = record.chosen if self.format.chosen_row else record.rejected
        self._count_text(prompt, record.chosen, other, record.split, record.passages or (), rows)
        if record.answer_id:
            self.answers.add(record.answer_id)
            self.students[record.student or ""] += 1
        self.defects[record.defect] += 1
        self.documents[record.document_id] += 1
        self.runs[record.run_id] += 1
        self.reviewed += bool(record.ruling)
        if len(self.sample) < PROBE_SAMPLE and record.ruling not in LABELS:
            self.sample.append(record)

    def flush(self, last: bool = False) -> None:
        for split, lines in self._waiting.items():
            if self.format.labelled_row and lines and (last or len(lines) >= 2 * SHUFFLE_ROWS):
                # Some rows stay behind, so that the last shuffle has enough to work with.
                cut = len(lines) if last else len(lines) - SHUFFLE_ROWS
                lines, self._waiting[split] = lines[:cut], lines[cut:]
                lines = shuffled_apart(lines, itemgetter(0), self._rng, self._last_prompt.get(split))
                self._last_prompt[split] = lines[-1][0]
                self._write(split, lines)
            elif not self.format.labelled_row and lines:
                self._waiting[split] = []
                self._write(split, lines)
        if last:
            self.output.flush()
        if last and self.parquet:
            self._convert()

    def _write(self, split: str, lines: list[Line]) -> None:
        name, first = f"{split}.jsonl", self.rows[split] + 1
        self.rows[split] += len(lines)
        _, ids, rows, sides = zip(*lines, strict=True)
        self.output.file(name).writelines(rows)
        self.written.add(ids, rows)
        place = b'{"file":"%s","line":%%d,%%s' % name.encode()
        self.output.file(SIDE_FILE).writelines(place % (n, side[1:]) for n, side in enumerate(sides, first))

    def _convert(self) -> None:
        from preference.exports import parquet

        assert self.output.folder
        self.output.finish()
        for split in self.rows:
            parquet.convert(self.output.folder / f"{split}.jsonl", self.output.file(f"{split}.parquet"))


def _line(value: dict[str, Any]) -> bytes:
    line = orjson.dumps(value, None, orjson.OPT_APPEND_NEWLINE)
    # The last bytes of LINE_BREAKS. One byte is found many times as fast as several.
    if 0x85 in line or 0xA8 in line or 0xA9 in line:
        for mark, escape in LINE_BREAKS:
            line = line.replace(mark, escape)
    return line
