"""Writes of many rows. The ORM's bulk methods take longer to build the SQL than it takes to run."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

import orjson
from django.db import connection
from django.db.models import Model
from django.utils import timezone

T = TypeVar("T")


def batches(items: Iterable[T], size: int) -> Iterator[list[T]]:
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


def json_value(value: object) -> str | None:
    """For a nullable JSON column, where null stands for empty."""
    return orjson.dumps(value).decode() if value else None


def now_value() -> object:
    return connection.ops.adapt_datetimefield_value(timezone.now())


def reserve_ids(model: type[Model], count: int) -> Sequence[int]:
    """Ids for rows that this transaction is about to insert, so that they can point at each other."""
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(
                "SELECT nextval(pg_get_serial_sequence(%s, 'id')) FROM generate_series(1, %s)", [table, count]
            )
            return [row[0] for row in cursor.fetchall()]
        cursor.execute("SELECT coalesce(max(seq), 0) + 1 FROM sqlite_sequence WHERE name = %s", [table])
        first = cursor.fetchone()[0]
        return range(first, first + count)


def insert(model: type[Model], columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    if not rows:
        return
    target = f"{model._meta.db_table} ({', '.join(map(connection.ops.quote_name, columns))})"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql" and len(rows) > 1:
            with connection.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            cursor.executemany(f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(columns))})", rows)


def update(model: type[Model], columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """Each row holds the columns' values and then the id."""
    if rows:
        settings = ", ".join(f"{connection.ops.quote_name(column)} = %s" for column in columns)
        with connection.cursor() as cursor:
            cursor.executemany(f"UPDATE {model._meta.db_table} SET {settings} WHERE id = %s", rows)


def lookup(model: type[Model], project_id: int, key: str, values: Iterable[int], column: str) -> list[Any]:
    """(key, column) of the project's rows whose indexed integer `key` is among the values."""
    numbers = ",".join(str(int(value)) for value in values)
    if not numbers:
        return []
    with connection.cursor() as cursor:
        cursor.execute(
            f'SELECT "{key}", "{column}" FROM {model._meta.db_table} '
            f'WHERE project_id = %s AND "{key}" IN ({numbers})',
            [project_id],
        )
        return list(cursor.fetchall())
