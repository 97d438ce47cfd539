"""An export's JSON lines again as Parquet, a row group at a time."""

from pathlib import Path
from typing import IO, Any

import orjson
from arro3.core import DataType, Field, Schema
from arro3.io import read_json, write_parquet

ROW_GROUP = 2000


def convert(lines: Path, target: IO[bytes]) -> None:
    with lines.open("rb") as file:
        schema = Schema(_fields(orjson.loads(file.readline())))
    rows = read_json(lines, schema, batch_size=ROW_GROUP)
    write_parquet(rows, target, compression="zstd(1)", max_row_group_size=ROW_GROUP)


def _fields(row: dict[str, Any]) -> list[Field]:
    return [Field(name, _type(value)) for name, value in row.items()]


def _type(value: Any) -> DataType:
    if isinstance(value, dict):
        return DataType.struct(_fields(value))
    if isinstance(value, list):
        return DataType.list(Field("element", _type(value[0])))
    return DataType.bool() if isinstance(value, bool) else DataType.string()
