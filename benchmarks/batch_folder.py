"""A benchmark's own questions to a model, as files in OpenAI's batch format."""

import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from benchmarks import json_lines
from preference.core.endpoints.shapes import objects_in
from preference.core.schemas import Message


class Unanswered(Exception):
    """The message names the file of requests that has no results yet."""


def unless_unanswered(measure: Callable[..., Any], *arguments: object) -> Any:
    try:
        return measure(*arguments)
    except Unanswered as waiting:
        print("Waiting for the results of", waiting)


def asked(instruction: str, **data: object) -> list[Message]:
    return [
        {"role": "system", "content": instruction},
        {"role": "user", "content": json.dumps(data, ensure_ascii=False)},
    ]


def replies(folder: Path, name: str, requests: Sequence[list[Message]], model: str = "MODEL") -> list[str]:
    """The replies in NAME.results.jsonl. Until that is there, it writes NAME.requests.jsonl and raises."""
    path = folder / f"{name}.requests.jsonl"
    if requests and not _results_file(path).exists():
        line = {"method": "POST", "url": "/v1/chat/completions"}
        rows = (
            line | {"custom_id": str(n), "body": {"model": model, "messages": messages}}
            for n, messages in enumerate(requests)
        )
        raise Unanswered(json_lines.write(path, rows))
    texts = _results(path) if requests else {}
    return [texts[str(n)] for n in range(len(requests))]


def verdicts(folder: Path, name: str, requests: Sequence[list[Message]]) -> list[dict[str, Any]]:
    return [json.loads(text[list(objects_in(text))[-1]]) for text in replies(folder, name, requests)]


def tokens_in(request_files: Sequence[Path], count: Callable[[str], int]) -> int:
    """Of the messages of every request that was answered, and of its reply."""
    return sum(count(text) for path in request_files for text in _texts(path))


def _texts(path: Path) -> Iterator[str]:
    results = _results(path)
    for row in json_lines.read(path):
        if row["custom_id"] in results:
            yield from (message["content"] for message in row["body"]["messages"])
            yield results[row["custom_id"]]


def _results_file(requests: Path) -> Path:
    return requests.with_name(requests.name.replace(".requests.", ".results."))


def _results(requests: Path) -> dict[str, str]:
    rows = json_lines.read(_results_file(requests))
    return {row["custom_id"]: row["response"]["body"]["choices"][0]["message"]["content"] for row in rows}
