"""Documents as the product keeps them: one clean text, and the stretches of it worth asking about."""

from dataclasses import dataclass
from enum import StrEnum


class SpanKind(StrEnum):
    PROSE = "prose"
    LIST = "list"  # an optional lead-in line, then one item a line, as `- item` or `1. item`
    TABLE = "table"  # an optional caption line, then Markdown pipe rows, the header first
    WARNING = "warning"  # a warning, caution or danger box, without its markup


@dataclass(frozen=True, slots=True)
class Span:
    start: int
    end: int
    text: str  # the document's text[start:end]; plain but for `inline code`
    kind: SpanKind = SpanKind.PROSE
    heading: str = ""  # the nearest heading above
    page: int | None = None


@dataclass(frozen=True, slots=True)
class ParsedDocument:
    title: str
    text: str
    language: str  # "en", another ISO 639-1 code, or "und"
    spans: list[Span]
