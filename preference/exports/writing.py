"""Writing an export's rows and side file."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from operator import itemgetter
from random import Random
from typing import Any

from xxhash import xxh3_64_intdigest

from preference.checking import measures
from preference.core.formats import FORMATS
from preference.core.formats.training import DEFAULT_MAX_LENGTH, shuffled_apart
from preference.core.splits.overlap import Overlap
from preference.exports import rendering
from preference.exports.choices import Choices
from preference.exports.output import Output
from preference.exports.rendering import Line, Rendered, Text
from preference.models import RealAnswer
from preference.pairs.records import Record

SIDE_FILE = "provenance.jsonl"
PROBE_SAMPLE = 1000
SHUFFLE_ROWS = 1000


class Written:
    """For each row, a hash of it and its pair's id. An answer without a pair has its own id, negated."""

    def __init__(self) -> None:
        self.ids, self.hashes = array("q"), array("Q")

    def add(self, ids: Iterable[int], lines: Iterable[bytes]) -> None:
        self.ids.extend(ids)
        self.hashes.extend(map(xxh3_64_intdigest, lines))


class Writer:
    """Takes pairs in random order, and counts what it does with them."""

    def __init__(self, output: Output, choices: Choices) -> None:
        self.output, self.format, self.parquet = output, FORMATS[choices.format], choices.parquet
        self.written = Written()
        self.rows, self.labels, self.left_out = Counter[str](), Counter[bool](), Counter[str]()
        self.defects, self.documents, self.runs = Counter[str](), Counter[int | None](), Counter[int]()
        self.answers: set[int] = set()  # the real ones behind its rows
        self.students, self.unpaired = Counter[str](), Counter[str]()  # pairs and single rows, by model
        self.reviewed = self.cut = self.conversations = 0
        self.max_length, self.overlap = DEFAULT_MAX_LENGTH, Overlap()
        self._sample: list[Record] = []
        self._probing: Future[dict[str, Any]] | None = None
        self._waiting = defaultdict[str, list[Line]](list)
        self._last_prompt: dict[str, int] = {}
        self._chosen_rows: set[int] = set()
        self._rng = Random(0)

    @property
    def wants_records(self) -> bool:
        return len(self._sample) < PROBE_SAMPLE

    def add(self, pair: Rendered) -> None:
        if cause := pair.misfit or (self.format.chosen_row and self._repeated(pair)):
            self.left_out[cause] += 1
            return
        self._queue(pair.split, pair.lines, pair.text)
        if self.format.labelled_row and pair.split == "train":
            self.labels.update(rendering.labels(pair.ruling))
        if pair.answer_id:
            self.answers.add(pair.answer_id)
            self.students[pair.student or ""] += 1
        self.defects[pair.defect] += 1
        self.documents[pair.document_id] += 1
        self.runs[pair.run_id] += 1
        self.reviewed += bool(pair.ruling)
        if pair.record and self.wants_records and pair.ruling not in rendering.LABELS:
            self._sample.append(pair.record)
            if not self.wants_records:  # now, since after the last row the other cores would be idle
                thread = ThreadPoolExecutor(1)
                self._probing = thread.submit(measures.probe, self._sample, by_defect=False)
                thread.shutdown(wait=False)

    def blind_probe(self) -> dict[str, Any]:
        return self._probing.result() if self._probing else measures.probe(self._sample, by_defect=False)

    def _repeated(self, pair: Rendered) -> str:
        [(_, _, row, _)] = pair.lines
        if hash(row) in self._chosen_rows:
            return "another pair has the same prompt and chosen answer"
        self._chosen_rows.add(hash(row))
        return ""

    def add_answer(self, answer: RealAnswer) -> None:
        line, text = rendering.of_answer(self.format, answer)
        self._queue(answer.split, [line], text)
        self.labels[bool(answer.label)] += answer.split == "train"
        self.answers.add(answer.pk)
        self.unpaired[answer.model] += 1

    def _queue(self, split: str, lines: list[Line], text: Text) -> None:
        (max_length, is_cut, has_earlier_turns, passages), rows = text, len(lines)
        self._waiting[split] += lines
        self.max_length = max(self.max_length, max_length)
        self.cut += rows * is_cut
        self.conversations += rows * has_earlier_turns
        self.overlap.add(split, passages, rows)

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
