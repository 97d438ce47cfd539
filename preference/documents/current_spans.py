"""What has become of spans that were read earlier."""

from collections.abc import Sequence

from preference.db import sql
from preference.models import Document, Span

WITHDRAWN = "SELECT id FROM preference_document WHERE withdrawn AND id IN ({})"


def spans_in_use(ids: Sequence[int]) -> list[Span] | None:
    """The same passages in their documents' latest versions. None if one is withdrawn or changed."""
    if not ids:
        return []
    stored = {span.pk: span for span in sql.instances(Span, f"id IN ({sql.listed(ids)})")}
    withdrawn = sql.select(WITHDRAWN.format(sql.listed(span.document_id for span in stored.values())))
    spans = []
    for pk in ids:
        span = stored.get(pk)
        if span and (span.document_id,) in withdrawn:
            latest = Document(pk=span.document_id).latest_version()
            span = None if latest.withdrawn else latest.spans.filter(text=span.text).first()
        if not span:
            return None
        spans.append(span)
    return spans
