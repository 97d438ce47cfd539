"""Files and command output with one JSON value a line."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any


def parsed(text: str) -> list[Any]:
    return [json.loads(line) for line in text.split("\n") if line.strip()]


def read(path: Path) -> list[Any]:
    return parsed(path.read_text(encoding="utf-8"))


def write(path: Path, rows: Iterable[Any]) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(row) + "\n" for row in rows)
    return path
