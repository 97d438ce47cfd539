"""Plain SQL for the hot paths, where the ORM takes longer to build a query than it takes to run."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from functools import cache
from itertools import chain, islice
from typing import Any, TypeVar

import orjson
from django.core.exceptions import EmptyResultSet
from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Field, Model, QuerySet
from django.db.models.base import ModelState
from django.db.models.expressions import Col

T = TypeVar("T")
M = TypeVar("M", bound=Model)
Converter = tuple[str, Callable[..., Any], Col]
SQLITE_VARIABLES = 32_766
FEW = 4


def _database() -> BaseDatabaseWrapper:
    """`connection` looks this up again for each attribute that is read."""
    return connections[DEFAULT_DB_ALIAS]


def batches(items: Iterable[T], size: int) -> Iterator[list[T]]:
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


def json_value(value: object) -> str | None:
    """For a nullable JSON column, where null stands for empty."""
    return orjson.dumps(value).decode() if value else None


def time_value(moment: datetime) -> object:
    return _database().ops.adapt_datetimefield_value(moment)


def select(query: str, *values: Any) -> list[Any]:
    """Any statement, with the rows that it returns."""
    database, query = _prepared(query)
    with database.wrap_database_errors:
        cursor = database.connection.execute(query, values)
        return cursor.fetchall() if cursor.description else []


def repeat(statement: str, rows: Sequence[Sequence[Any]]) -> None:
    """The statement once for each row of values."""
    database, statement = _prepared(statement)
    with database.wrap_database_errors:
        if len(rows) == 1:  # PostgreSQL's driver would set up a pipeline
            database.connection.execute(statement, rows[0])
        else:
            database.connection.cursor().executemany(statement, rows)


def _prepared(query: str) -> tuple[BaseDatabaseWrapper, str]:
    """For the driver's own connection, since Django's cursor takes longer than a query by key."""
    database = _database()
    database.close_if_health_check_failed()
    if database.connection is None:
        database.ensure_connection()
    database.validate_no_broken_transaction()
    if database.vendor == "sqlite":
        query = "%".join([part.replace("%s", "?") for part in query.split("%%")])
    return database, query


def reserve_ids(model: type[Model], count: int) -> Sequence[int]:
    """Ids for rows that this transaction is about to insert, so that they can point at each other."""
    table = model._meta.db_table
    if connection.vendor == "postgresql":
        query = "SELECT nextval(pg_get_serial_sequence(%s, 'id')) FROM generate_series(1, %s)"
        return [pk for (pk,) in select(query, table, count)]
    [(first,)] = select("SELECT coalesce(max(seq), 0) + 1 FROM sqlite_sequence WHERE name = %s", table)
    return range(first, first + count)


def _quoted(columns: Iterable[str]) -> list[str]:
    return [f'"{column}"' for column in columns]


def insert(model: type[Model], columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    if not rows:
        return
    target = f"{model._meta.db_table} ({', '.join(_quoted(columns))})"
    if len(rows) > 1 and connection.vendor == "postgresql":
        with (
            connection.cursor() as cursor,
            connection.wrap_database_errors,
            cursor.copy(f"COPY {target} FROM STDIN") as copy,
        ):
            for row in rows:
                copy.write_row(row)
        return
    # Few statements, because SQLite's text index writes out its buffer after each.
    places = f"({', '.join(['%s'] * len(columns))})"
    for batch in batches(rows, SQLITE_VARIABLES // len(columns)):
        select(f"INSERT INTO {target} VALUES {', '.join([places] * len(batch))}", *chain.from_iterable(batch))


def update(model: type[Model], columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """Each row holds the columns' values and then the id."""
    table, names = model._meta.db_table, _quoted(columns)
    if len(rows) > 1 and connection.vendor == "postgresql":
        # A statement for each row would take several times as long.
        settings = ", ".join(f"{name} = given.{name}" for name in names)
        records = [dict(zip((*columns, "id"), row, strict=True)) for row in rows]
        select(
            f"UPDATE {table} SET {settings} FROM json_populate_recordset(NULL::{table}, %s) given "
            f"WHERE {table}.id = given.id AND {table}.id IN ({listed(row[-1] for row in rows)})",
            orjson.dumps(records).decode(),
        )
    elif rows:
        repeat(f"UPDATE {table} SET {', '.join([f'{name} = %s' for name in names])} WHERE id = %s", rows)


def create(instance: M) -> M:
    """What `objects.create` would do, without building the query."""
    database = _database()
    fields, query = _inserting(type(instance))
    values = [field.get_db_prep_save(field.pre_save(instance, True), database) for field in fields]
    [(instance.pk,)] = select(query, *values)
    instance._state.adding, instance._state.db = False, database.alias
    return instance


@cache
def _inserting(model: type[Model]) -> tuple[list["Field[Any, Any]"], str]:
    fields = [field for field in model._meta.concrete_fields if not field.primary_key]
    columns, places = ", ".join(f'"{field.column}"' for field in fields), ", ".join(["%s"] * len(fields))
    return fields, f"INSERT INTO {model._meta.db_table} ({columns}) VALUES ({places}) RETURNING id"


def save(instance: Model, names: Collection[str]) -> None:
    """What `save(update_fields=names)` would do, without building the query."""
    database, fields = _database(), [field for field in instance._meta.concrete_fields if field.name in names]
    values = [field.get_db_prep_save(getattr(instance, field.attname), database) for field in fields]
    update(type(instance), [str(field.column) for field in fields], [[*values, instance.pk]])


def instances(model: type[M], where: str, *values: Any) -> list[M]:
    """What `objects.filter` would give, without building the query."""
    database = _database()
    names, query, converting = _selecting(model, database.vendor)
    found = []
    for row in select(query + where, *values):
        # Filled as a pickle is. `Model.__init__` takes longer than the query.
        instance = model.__new__(model)
        fields = instance.__dict__ = dict(zip(names, row, strict=True))
        for name, convert, column in converting:
            fields[name] = convert(fields[name], column, database)
        instance._state = state = ModelState()
        state.adding, state.db = False, database.alias
        found.append(instance)
    return found


@cache
def _selecting(model: type[Model], vendor: str) -> tuple[list[str], str, list[Converter]]:
    """The fields, the query up to its condition, and what turns the driver's values into the fields' own."""
    fields, table = model._meta.concrete_fields, model._meta.db_table
    converting = [
        (column.target.attname, convert, column)
        for column in (field.get_col(table) for field in fields)
        for convert in connection.ops.get_db_converters(column) + column.get_db_converters(connection)
    ]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    return [field.attname for field in fields], f"SELECT {columns} FROM {table} WHERE ", converting


def stream(rows: "QuerySet[Any, Any]", size: int) -> Iterator[Sequence[Any]]:
    """A `values_list` in batches, as the driver gives them: on SQLite, booleans stay 0 and 1."""
    with suppress(EmptyResultSet), connection.chunked_cursor() as cursor:
        cursor.execute(*rows.query.sql_with_params())
        while batch := cursor.fetchmany(size):
            yield batch


def listed(numbers: Iterable[int]) -> str:
    """For `IN (...)`, without the limit on a statement's variables."""
    return ",".join(map(str, map(int, numbers))) or "NULL"


def among(numbers: Iterable[int]) -> tuple[str, list[int]]:
    """As `listed`, but a few become variables, so that SQLite needn't compile the statement again."""
    given = list(map(int, numbers))
    return (",".join(["%s"] * len(given)), given) if 0 < len(given) <= FEW else (listed(given), [])


def lookup(model: type[Model], project_id: int, key: str, values: Iterable[int], column: str) -> list[Any]:
    """(key, column) of the project's rows whose indexed integer `key` is among the values."""
    table, (places, given) = model._meta.db_table, among(values)
    query = f'SELECT "{key}", "{column}" FROM {table} WHERE project_id = %s AND "{key}" IN ({places})'
    return select(query, project_id, *given)


def use_small_cache() -> None:
    """For a connection that hardly reads a page twice."""
    if connection.vendor == "sqlite":
        select("PRAGMA cache_size=-2000")
