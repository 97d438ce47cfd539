"""A file's rows a batch at a time, with all the work on them that needs no database."""

from collections.abc import Callable, Generator, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypeVar

from preference.core.errors import UserError
from preference.core.imports import read_pairs
from preference.core.imports.rows import ImportedPair, SkippedRow, tag_in
from preference.core.new_pairs import NewPair
from preference.core.prompts import Prompt
from preference.core.routing import TRUSTED
from preference.core.splits.rows import SplitRow

ROWS_A_BATCH = 1500
CHARACTERS_A_BATCH = 8_000_000
SENTENCE = 30  # characters
Row = TypeVar("Row")


class ReadyRow(NamedTuple):
    pair: NewPair
    keys: SplitRow
    trimmed: int
    unused: tuple[str, ...]  # looked for in the file's first batch alone


def batches(
    rows: Iterator[Row | SkippedRow], size_of: Callable[[Row], int], done: int
) -> Iterator[list[Row | SkippedRow]]:
    """Of the rows after those that are `done`."""
    batch, size = [], 0
    try:
        for row in islice(rows, done, None):
            batch.append(row)
            size += 0 if isinstance(row, SkippedRow) else size_of(row)
            if len(batch) == ROWS_A_BATCH or size > CHARACTERS_A_BATCH:
                yield batch
                batch, size = [], 0
    except UserError:
        yield batch  # the rows before the break in the file go in
        raise
    yield batch


def ready_batches(
    path: Path, name: str, mapping: Mapping[str, str], trusted: bool, done: int
) -> Generator[list[ReadyRow | SkippedRow], None, None]:
    for batch in batches(read_pairs(path, name, mapping), _size, done):
        yield [row if isinstance(row, SkippedRow) else _ready(row, trusted, not done) for row in batch]
        done += len(batch)


def _size(row: ImportedPair) -> int:
    turns = [*row.prompt, *row.chosen, *row.rejected]
    return sum([len(turn["content"]) for turn in turns]) + sum(map(len, row.evidence))


def _ready(row: ImportedPair, trusted: bool, is_early: bool) -> ReadyRow:
    keys = SplitRow.of(row.prompt, row.evidence, row.group)
    pair = NewPair(
        identity=row.identity,
        prompt=Prompt.given(row.prompt, row.evidence),
        chosen=row.chosen,
        rejected=row.rejected,
        defect=row.defect.value if row.defect else "",
        margin=row.margin.value if row.margin else "",
        source=keys.source,
        external_id=row.external_id,
        group=row.group,
        metadata=row.metadata,
        tag=tag_in(row.metadata),
        flags=TRUSTED if trusted else 0,
    )
    return ReadyRow(pair, keys, row.trimmed, tuple(_unused_texts(row)) if is_early else ())


def _unused_texts(row: ImportedPair) -> Iterator[str]:
    """Fields with a sentence or more that the pair lacks, such as a passage."""
    for name, value in row.metadata.items():
        text = value[0] if isinstance(value, list) and value else value
        if isinstance(text, str) and len(text) >= SENTENCE and (" " in text or not text.isascii()):
            turns = [*row.prompt, *row.chosen, *row.rejected]
            if not any(text.strip() in turn["content"] for turn in turns):
                yield name[:100]
