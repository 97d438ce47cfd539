"""A record's values as text and JSON that any database takes, and what is raised when they aren't."""

import math
import re
from collections.abc import Generator, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

from preference.core import limits

SURROGATE = re.compile("[\ud800-\udfff]")

# Each record with its line. One that can't be parsed comes as its `BadRow`, so that reading goes on.
Records = Generator[tuple[int, Any], None, None]


class BadRow(Exception):
    def __init__(self, cause: str, detail: str = "") -> None:
        self.cause = cause
        self.detail = storable(detail[:200])


class MissingField(BadRow):
    def __init__(self, field: str, found: Sequence[str] = ()) -> None:
        super().__init__(f"the row has no {field}")
        self.field = field
        self.found = found  # the fields that can be mapped, where they aren't the record's own


def not_utf8() -> BadRow:
    return BadRow("the text is not UTF-8", "save the file as UTF-8 and import it again")


def too_large() -> BadRow:
    return BadRow(f"the row is over the limit of {limits.ROW_BYTES // limits.MB} MB")


def too_deep() -> BadRow:
    return BadRow(f"values are nested more than {limits.NESTING} levels deep")


def is_unicode(text: str) -> bool:
    try:
        return text.isascii() or bool(text.encode())
    except UnicodeEncodeError:
        return False


def storable(text: str) -> str:
    text = text.replace("\0", "")
    return text if is_unicode(text) else SURROGATE.sub("\ufffd", text)


def as_text(value: Any, field: str) -> str:
    """A spreadsheet stores the answer 42 as a number, and gives it back as 42.0."""
    if not isinstance(value, str):
        if value is None or isinstance(value, list | dict | bytes):
            raise BadRow(f"{field} is not text")
        value = _scalar_text(value)
    if len(value) > limits.MESSAGE_CHARACTERS:
        raise BadRow(f"a text is over the limit of {limits.MESSAGE_CHARACTERS:,} characters", field)
    return storable(value)


def _scalar_text(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return str(value)


def as_json(value: Any, depth: int = 0) -> Any:
    if depth > limits.NESTING:
        raise too_deep()
    if isinstance(value, str):
        return storable(value)
    if isinstance(value, dict):
        return {storable(str(key)): as_json(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [as_json(item, depth + 1) for item in value]
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if value is None or (isinstance(value, int) and abs(value) < 1 << 63):
        return value
    return value.isoformat() if isinstance(value, date | time) else str(value)
