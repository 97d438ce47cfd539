"""From a user's file of pairs, in any of the common shapes, to `ImportedPair`s, one record at a time."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from importlib import import_module
from pathlib import Path, PurePath

from preference.core import limits
from preference.core.errors import UserError
from preference.core.imports.fields import MAPPABLE, Fields, UnknownShape
from preference.core.imports.ledger import Ledger
from preference.core.imports.rows import ImportedPair, SkippedRow
from preference.core.imports.shapes import Completion, read_record
from preference.core.imports.values import BadRow, MissingField, Records

__all__ = ["MAPPABLE", "SUFFIXES", "ImportedPair", "SkippedRow", "UnknownShape", "read_pairs"]

# suffix -> the module whose `records` reads it, imported on use
CONTAINERS = {
    ".jsonl": "json_files",
    ".ndjson": "json_files",
    ".json": "json_files",
    ".csv": "delimited",
    ".tsv": "delimited",
    ".xlsx": "workbooks",
    ".parquet": "parquet",
}
SUFFIXES = tuple(CONTAINERS)
TRIED_ROWS = 1000  # when none of this many has a known shape, the trouble is the file's


def read_pairs(path: Path, name: str, mapping: Mapping[str, str] = {}) -> Iterator[ImportedPair | SkippedRow]:
    """`name` is the user's name for the file; `mapping` maps our field to theirs, as {"chosen": "good"}."""
    container = CONTAINERS.get(PurePath(name).suffix.lower())
    if container is None:
        raise UserError(f"This kind of file can't be imported. Use one of: {', '.join(SUFFIXES)}.")
    fields = Fields(mapping)
    try:
        limits.check_size(path.stat().st_size, limits.IMPORT_BYTES)
        records = import_module(f"{__name__}.{container}").records(path, fields)
        with closing(records), closing(Ledger()) as ledger:
            yield from _pairs(records, fields, ledger)
    except OSError as error:
        raise UserError(f"The file can't be read: {error.strerror or error}.") from None


def _pairs(records: Records, fields: Fields, ledger: Ledger) -> Iterator[ImportedPair | SkippedRow]:
    # Bad rows wait until a good one shows that the file as a whole is understood.
    waiting: list[SkippedRow] | None = []
    found: dict[str, None] = {}
    missing = ""
    for line, record in records:
        row: ImportedPair | SkippedRow | None
        understood = isinstance(record, dict)
        try:
            if isinstance(record, BadRow):
                raise record
            draft = read_record(record, fields)
            row = ledger.pair_up(line, draft) if isinstance(draft, Completion) else ledger.enter(line, draft)
        except BadRow as bad:
            row = SkippedRow(line, bad.cause, bad.detail)
            if isinstance(bad, MissingField) and waiting is not None:
                understood, missing = False, missing or bad.field
                found.update(dict.fromkeys(bad.found or record))
        if waiting is not None and not understood and isinstance(row, SkippedRow):
            waiting.append(row)
            if len(waiting) == TRIED_ROWS:
                break
            continue
        if waiting is not None:
            yield from waiting
            waiting = None
        if row is not None:
            yield row
    if waiting is not None:
        raise UnknownShape(list(found), missing) if missing else _unreadable(waiting)
    yield from ledger.unpaired()


def _unreadable(rows: list[SkippedRow]) -> UserError:
    if not rows:
        return UserError("The file has no rows.")
    first = rows[0]
    detail = f" ({first.detail})" if first.detail else ""
    return UserError(f"No row of the file can be read. Line {first.line}: {first.cause}{detail}.")
