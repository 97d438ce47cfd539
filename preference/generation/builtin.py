"""The built-in engine's part of a run: a job for each group of spans."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from math import ceil

from preference.core.generation.orders import Batch, Order, apportion
from preference.core.splits import SPLITS
from preference.db import sql
from preference.documents import retrieval
from preference.generation import orders, surroundings
from preference.generation.plans import GenerationReport, Goal, Work
from preference.models import Evidence, Job, Pair, Run, Span

SPANS_A_JOB = 300


def plan(run: Run, report: GenerationReport, wanted: int) -> Iterator[Work]:
    used_up = set(report.used_up)
    fresh = [group for group in groups(Goal.documents_of(run)) if min(group) not in used_up]
    for group, share in zip(fresh, apportion(wanted, [len(group) for group in fresh]), strict=True):
        if share:
            yield Work(spans=group, count=share)


def groups(document_ids: list[int]) -> Iterator[list[int]]:
    """Span ids of one split, in reading order."""
    rows = [
        row
        for documents in sql.batches(document_ids, 900)
        for row in Span.objects.filter(document__in=documents, document__withdrawn=False).values_list(
            "split", "document__text_hash", "start", "pk"
        )
    ]
    for _, of_split in groupby(
        sorted(rows, key=lambda row: (SPLITS.index(row[0]), row)), key=lambda row: row[0]
    ):
        spans = [row[3] for row in of_split]
        yield from map(list, sql.batches(spans, ceil(len(spans) / ceil(len(spans) / SPANS_A_JOB))))


def make(job: Job, work: Work) -> Batch:
    from preference.core.generation.builtin.source import generate

    return generate(order_for(job.run, work))


def order_for(run: Run, work: Work) -> Order:
    live = retrieval.spans_by_id(work.spans)
    own = _stored_on(run, work)
    spans = [replace(live[pk], pairs=live[pk].pairs - own[pk]) for pk in work.spans if pk in live]
    order = orders.order_for(run, work, spans)
    pairs = orders.pairs_on(work.spans, run, work)
    rows = pairs.values_list("pk", "defect", "revision__chosen", "revision__rejected")
    earlier = [row[1:] for row in rows.distinct()]
    return replace(order, earlier_answers=earlier, surroundings=surroundings.of(run.project, order.spans))


def _stored_on(run: Run, work: Work) -> Counter[int]:
    """By their main spans, the pairs that the job stored before it was interrupted."""
    own = Pair.objects.filter(orders.made_by(run, work))
    evidence = Evidence.objects.filter(pair__in=own, distractor=False).order_by("-number")
    return Counter(dict(evidence.values_list("pair", "span")).values())
