"""What reading a file of pairs yields, one record at a time."""

from dataclasses import dataclass, field
from typing import Any

from preference.core.limits import TAG_CHARACTERS
from preference.core.schemas import Defect, Margin, Message


@dataclass(slots=True)
class ImportedPair:
    line: int
    # A digest of the record and of how many like it came before in the file: importing twice adds nothing.
    identity: int
    prompt: list[Message]  # never empty
    chosen: list[Message]  # never empty, though the text may be
    rejected: list[Message]
    evidence: tuple[str, ...] = ()
    external_id: str = ""
    group: str = ""
    defect: Defect | None = None
    margin: Margin | None = None
    metadata: dict[str, Any] = field(default_factory=dict)  # fields that we don't know, as JSON values
    trimmed: int = 0  # how many of its answers had white space around them


def tag_in(metadata: dict[str, Any]) -> str:
    """A `rejected_defect` that isn't one of ours."""
    name = metadata.get("rejected_defect", "")
    words = ", ".join(map(str, name)) if isinstance(name, list) else str(name)
    return " ".join(words.split())[:TAG_CHARACTERS]


@dataclass(frozen=True, slots=True)
class SkippedRow:
    line: int
    cause: str  # a phrase that rows with the same trouble share, so they can be counted
    detail: str = ""
