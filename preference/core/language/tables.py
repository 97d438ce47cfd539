"""The cells of a Markdown table, each with the row and column that say what it is about."""

import re
from typing import NamedTuple

from preference.core.language.units import UNITS

_UNIT_IN_HEADER = re.compile(r" ?[(\[]([^()\[\]]{1,12})[)\]]$")
_DATA = re.compile(r"^[`\d]|\w_\w")
_BARE_NUMBER = re.compile(r"-?[\d.,]+")


class Cell(NamedTuple):
    rows: str  # what the rows are, such as "Model"
    row: str
    column: str
    text: str  # with the unit that the header gives


def table_rows(text: str) -> list[list[str]]:
    lines = (line.strip() for line in text.splitlines())
    return [
        [cell.strip() for cell in re.split(r"(?<!\\)\|", line.strip("|"))]
        for line in lines
        if line.startswith("|") and line.strip("|-: ")
    ]


def cells_of(text: str) -> list[Cell]:
    header, *rows = table_rows(text) or [[]]
    if header and _DATA.search(header[0]):
        return []  # the table has no header
    cells = []
    for row in rows:
        if len(row) != len(header) or not row[0]:
            continue
        for column, cell in zip(header[1:], row[1:], strict=True):
            unit = _UNIT_IN_HEADER.search(column)
            if unit and unit[1] in UNITS and _BARE_NUMBER.fullmatch(cell):
                column, cell = column[: unit.start()], f"{cell} {unit[1]}".replace(" %", "%")
            if column and cell:
                cells.append(Cell(header[0], row[0], column, cell))
    return cells
