"""Rows of cells as records: finding the header, and reading the lists that were written into cells."""

import ast
import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from preference.core import limits
from preference.core.errors import UserError
from preference.core.imports.fields import NAMES, Fields, plain_name
from preference.core.imports.values import BadRow, Records

ROWS_ABOVE_HEADER = 50
MESSAGES = re.compile(r"""\[?\s{0,9}\{\s{0,9}["'](?:role|from|content|value|messages|selected)["']\s?:""")
LIST = re.compile(r"""\[\s{0,9}["'{\[\]]""")
TURN_KEYS = {"role", "from", "messages", "selected"}
KNOWN_NAMES = {name for names in NAMES.values() for name in names.split()}


def names_in(cells: Sequence[Any]) -> list[str]:
    return ["" if cell is None else str(cell).strip() for cell in cells]


def header_score(cells: Sequence[Any], fields: Fields) -> tuple[bool, int]:
    """How much a row looks like the header: the first of the best is taken."""
    names = tuple(name for name in names_in(cells) if name)
    shape = fields.shape(names)
    # Two answers that differ in a digit look like the sides answer1 and answer2, so those prove nothing.
    if shape.has_answers and shape.keys.keys() != {"left", "right"}:
        return True, 0
    return False, len(names) if all(len(name) < 60 for name in names) else min(len(names), 2)


def under_header(header: Sequence[Any], rows: Iterable[tuple[int, Any]], fields: Fields) -> Records:
    names = names_in(header)
    keys = _keys(names)
    shape = fields.shape(tuple(keys))
    listed = {shape.keys.get("evidence"), shape.keys.get("history")}
    for line, cells in rows:
        if isinstance(cells, BadRow):
            yield line, cells
        elif _is_blank(cells) or (cells[0] == header[0] and names_in(cells) == names):
            continue
        elif not _is_blank(cells[len(keys) :]):
            yield (
                line,
                BadRow("the row has more cells than the header", "quote text that holds the separator"),
            )
        else:
            yield line, {key: _value(cell, key in listed) for key, cell in zip(keys, cells, strict=False)}


def _keys(names: list[str]) -> list[str]:
    counts = Counter(map(plain_name, names))
    for name in names:
        if counts[plain_name(name)] > 1 and plain_name(name) in KNOWN_NAMES:
            raise UserError(f"Two columns are named {name!r}. Rename one of them.")
    return [
        name if name and counts[plain_name(name)] == 1 else f"{name or 'column'} ({number})"
        for number, name in enumerate(names, 1)
    ]


def _is_blank(cells: Sequence[Any]) -> bool:
    return all(cell is None or (isinstance(cell, str) and not cell.strip()) for cell in cells)


def _value(cell: Any, is_list: bool) -> Any:
    """An answer may itself be JSON, so only messages are unpacked where text is expected."""
    if not isinstance(cell, str):
        return "" if cell is None else cell
    if not (LIST if is_list else MESSAGES).match(cell):
        return cell
    value = _parsed(cell)
    turns = value if isinstance(value, list) else [value]
    if is_list:
        return value if isinstance(value, list) else cell
    return value if all(isinstance(turn, dict) and TURN_KEYS & turn.keys() for turn in turns) else cell


def _parsed(cell: str) -> Any:
    """JSON, or the Python spelling that pandas writes, which has no commas between an array's items."""
    try:
        return json.loads(cell)
    except (ValueError, RecursionError):
        if len(cell) > limits.MESSAGE_CHARACTERS:
            return None
    try:
        return ast.literal_eval(re.sub(r"(?<=['\"}])\n (?=['\"{])", ", ", cell))
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return None
