"""Storing documents that were read, and their spans with a split each."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import Literal

from django.db.models import Sum

from preference.core.digests import digest
from preference.core.generation.tasks import SourceSpan
from preference.core.spans import ParsedDocument
from preference.core.spans import Span as ReadSpan
from preference.core.splits.likeness import Likeness, likeness_of
from preference.core.splits.passages import Passage, assign_passages, sections
from preference.db import sql
from preference.db.locks import writing
from preference.documents import splits
from preference.models import Document, Project, Span

# Raise it when the readers improve: a file that is given again is then read again.
READER_VERSION = 1
SPAN_COLUMNS = ("document_id", "start", "end", "kind", "page", "heading", "text", "pairs", "source", "split")


@dataclass(frozen=True)
class Reading:
    """Making one does the slow work, so that the transaction is short."""

    parsed: ParsedDocument
    text_hash: str  # also of how the text is cut
    likenesses: list[Likeness]

    @classmethod
    def of(cls, parsed: ParsedDocument) -> "Reading":
        cuts = [(span.start, span.end, span.heading) for span in parsed.spans]
        text_hash = sha256(f"{parsed.text}{cuts}".encode()).hexdigest()
        return cls(parsed, text_hash, [likeness_of(span.text) for span in parsed.spans])


def find(project: Project, by: Literal["file_hash", "text_hash"], value: str) -> Document | None:
    """The one in use, or else the latest. Most files are new, and plain SQL tells so soonest."""
    ids = sql.select(
        f"SELECT id FROM preference_document WHERE project_id = %s AND {by} = %s ORDER BY withdrawn, id DESC",
        project.pk,
        value,
    )
    return project.documents.filter(pk=ids[0][0]).defer("text").first() if ids else None


def create(project: Project, reading: Reading, name: str, path: str, file_hash: str) -> Document:
    parsed = reading.parsed
    return project.documents.create(
        name=name,
        path=path,
        title=parsed.title,
        language=parsed.language,
        file_hash=file_hash,
        text_hash=reading.text_hash,
        reader_version=READER_VERSION,
        text=parsed.text,
        size=sum(len(span.text) for span in parsed.spans),
        span_count=len(parsed.spans),
    )


def store_spans(project: Project, new: Sequence[tuple[Document, Reading]], to_come: int) -> None:
    """Inside `writing`. `to_come` counts the files that will follow these."""
    live = project.documents.filter(withdrawn=False)
    documents = live.count()
    spans = (live.aggregate(all=Sum("span_count"))["all"] or 0) * (documents + to_come) // max(1, documents)
    # A file of chunks counts as the documents that its rows name.
    documents += to_come + sum(len({span.source for span in one.parsed.spans}) - 1 for _, one in new)
    rows, passages, texts = [], [], []
    # In the order of their text, so that the splits don't depend on the order or names of the files.
    for document, reading in sorted(new, key=lambda one: one[1].text_hash):
        text_hash, read = reading.text_hash, reading.parsed.spans
        parts = sections(read, text_hash, documents, spans)
        for span, likeness, section in zip(read, reading.likenesses, parts, strict=True):
            rows.append(
                (document.pk, span.start, span.end, span.kind.value, span.page, span.heading, span.text)
            )
            source = digest(text_hash, span.source) if span.source else digest(text_hash)
            passages.append(Passage(likeness, len(span.text), section, source))
            texts.append((span, reading.parsed))
    keys = {key for passage in passages for some in passage.likeness for key in some}
    with splits.remembering(project, keys) as (known, shares):
        placed = assign_passages(passages, known, shares, lambda at: _gives_pairs(*texts[at]))
    sql.insert(Span, SPAN_COLUMNS, [(*row, 0, *place) for row, place in zip(rows, placed, strict=True)])


def _gives_pairs(span: ReadSpan, parsed: ParsedDocument) -> bool:
    """By the built-in engine, since a model can ask about whatever that can."""
    from preference.core.generation.builtin.span_facts import SpanFacts

    alone = SourceSpan(0, 0, span.text, span.kind, span.heading, parsed.title, parsed.language)
    return any(SpanFacts([alone]).facts(0))


def remember_likenesses(project: Project) -> None:
    """Of the documents that were stored without them, so that near-identical text finds their splits."""
    for pk in list(project.documents.filter(reader_version=None).values_list("pk", flat=True)):
        spans = Span.objects.filter(document=pk).values_list("text", "split")
        placed = {key: split for text, split in spans for some in likeness_of(text) for key in some}
        with writing(project.pk), splits.remembering(project, placed) as (known, _):
            known.update(placed | known)
            project.documents.filter(pk=pk).update(reader_version=0)
