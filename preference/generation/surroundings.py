"""The spans that the built-in engine reads beside a job's own, for what may overturn those."""

from collections import defaultdict
from collections.abc import Sequence

from preference.core.generation.tasks import SourceSpan
from preference.core.prompts import Passage
from preference.db import sql
from preference.documents import retrieval
from preference.models import Project, Span

SPANS_AROUND = 1500
SPANS_OF_DOCUMENT = "SELECT start, text, heading FROM preference_span WHERE document_id = %s ORDER BY start"
# By a document's title and text: where its corrections start, and whether each is express.
_corrections: dict[tuple[str, str], dict[int, bool]] = {}


def of(project: Project, spans: Sequence[SourceSpan]) -> list[SourceSpan]:
    """All of a small project. Of a large one, its corrections and the ends of these spans' documents."""
    in_order = Span.objects.filter(document__project=project, document__withdrawn=False).order_by(
        "document__text_hash", "start"
    )
    ids = list(in_order.values_list("pk", flat=True)[: SPANS_AROUND + 1])
    if len(ids) > SPANS_AROUND:
        own = list(in_order.filter(document__in={s.document_id for s in spans}).values_list("pk", flat=True))
        kept = {*own[: SPANS_AROUND // 2], *own[-SPANS_AROUND // 2 :], *(span.id for span in spans)}
        corrections = _corrections_of(project)
        kept.update(corrections)
        ids = [pk for pk in dict.fromkeys([*own, *corrections]) if pk in kept]
    live = retrieval.spans_by_id(ids)
    return [live[pk] for pk in ids if pk in live]


def _corrections_of(project: Project) -> list[int]:
    """Where there are too many, errata go before mere changes, and later documents before earlier ones."""
    found = []
    live = project.documents.filter(withdrawn=False).order_by("-pk")
    for pk, title, text_hash in live.values_list("pk", "title", "text_hash"):
        if (title, text_hash) not in _corrections:
            _corrections[title, text_hash] = _read_corrections(pk, title)
        found += [(is_express, pk, start) for start, is_express in _corrections[title, text_hash].items()]
    starts = defaultdict(list)
    for _, document, start in sorted(found, key=lambda one: not one[0])[:SPANS_AROUND]:
        starts[document].append(start)
    return [
        pk
        for document, all_starts in starts.items()
        for some in sql.batches(sorted(all_starts), 900)
        for pk in Span.objects.filter(document=document, start__in=some)
        .order_by("start")
        .values_list("pk", flat=True)
    ]


def _read_corrections(document: int, title: str) -> dict[int, bool]:
    from preference.core.generation.builtin.overturning import correcting

    rows = sql.select(SPANS_OF_DOCUMENT, document)
    return correcting({start: Passage(text, title, heading) for start, text, heading in rows})
