"""Parquet, a few rows at a time."""

from pathlib import Path

import pyarrow
from pyarrow.parquet import ParquetFile

from preference.core import limits
from preference.core.errors import UserError
from preference.core.imports.fields import Fields
from preference.core.imports.values import Records

BATCH = 64


def records(path: Path, fields: Fields) -> Records:
    try:
        with ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
            for index in range(file.num_row_groups):
                group = file.metadata.row_group(index)
                limits.check_size(group.total_byte_size, limits.ROW_GROUP_BYTES, "Unpacked, a row group")
                limits.check_size(group.total_byte_size // max(group.num_rows, 1), limits.ROW_BYTES, "A row")
            batches = file.iter_batches(BATCH, use_threads=False)
            yield from enumerate((row for batch in batches for row in batch.to_pylist()), 1)
    except (pyarrow.ArrowException, ValueError):
        raise UserError("The file is broken, encrypted, or not Parquet.") from None
