"""Fingerprints that tell code apart, and an end to the states that the rules about pairs now rule out.

It reads and writes only through the models of its time. Today's functions just compute, so that an upgraded
pair has the fingerprint and state that a new one would get.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.models import Count, F, Q
from django.utils import timezone

from preference.core.filters import identical_sides
from preference.core.filters.scan import ScannedPair
from preference.core.fingerprints import draw_of, fingerprint
from preference.core.pairs import PairText
from preference.core.policy import Policy
from preference.core.prompts import Prompt, messages_of
from preference.core.reasons import Reason
from preference.core.routing import REJECTING, Ruling
from preference.db import sql
from preference.models import Pair
from preference.pairs import clashes, tallies, transitions

BATCH = 500
TEXT = [
    f"revision__{name}"
    for name in ("question", "chosen", "rejected", "turns", "passages", "open_book", "layout")
]
# The facets of its time. A later one is counted by the migration that adds it.
FACETS = {
    "defect", "margin", "ruling", "defect_margin", "document", "defect_document", "audit_result", "reason",
    "waiting", "length_ratio", "artifact_resistance", "preference_signal", "longer", "margins",
}  # fmt: skip
ROUTED = ["flags", "ruling", "gold", "audit_result", "state", "reasons", "priority", "seats"]


def having(pairs: Any, column: str, reasons: int) -> Any:
    return pairs.alias(found=F(column).bitand(int(reasons))).filter(found__gt=0)


def texts(pairs: Any) -> Iterator[list[tuple[int, int, PairText]]]:
    rows, last = pairs.order_by("pk").values_list("pk", "fingerprint", *TEXT), 0
    while batch := list(rows.filter(pk__gt=last)[:BATCH]):
        last = batch[-1][0]
        yield [
            (pk, mark, PairText(Prompt.stored(messages_of(turns, "prompt", asked), *rest), chosen, rejected))
            for pk, mark, asked, chosen, rejected, turns, *rest in batch
        ]


@contextmanager
def changing(apps: Apps, ids: list[int], note: str) -> Iterator[list[Pair]]:
    stored, runs, history = (apps.get_model("preference", name) for name in ("Pair", "Run", "Decision"))
    pairs = [Pair(**values) for values in stored.objects.filter(pk__in=ids).values()]
    counted, before = tallies.count(pairs), [[getattr(pair, name) for name in ROUTED] for pair in pairs]
    yield pairs
    policies = dict(
        runs.objects.filter(pk__in={pair.run_id for pair in pairs}).values_list("pk", "routing_policy")
    )
    rows, lines = [], []
    for pair, old in zip(pairs, before, strict=True):
        transitions.advance(pair, None if pair.ruling else Policy.model_validate(policies[pair.run_id]))
        if pair.state == "approved" != old[ROUTED.index("state")]:  # an upgrade approves nothing by itself
            pair.ruling, pair.seats = Ruling.REVIEW.value, pair.taken + 1
            transitions.advance(pair, None)
        if (new := [getattr(pair, name) for name in ROUTED]) != old:
            rows.append([*new, pair.pk])
            line = {"pair_id": pair.pk, "state": pair.state, "reasons": pair.reasons, "note": note}
            lines.append(history(action="upgraded", created_at=timezone.now(), **line))
    sql.update(stored, ROUTED, rows)
    history.objects.bulk_create(lines)
    recount(apps, tallies.count(pairs), counted)


def recount(apps: Apps, after: Counter[tallies.Key], before: Counter[tallies.Key]) -> None:
    rows = apps.get_model("preference", "Tally").objects
    after.subtract(before)
    for (run, facet, value, state), change in after.items():
        key = {"run_id": run, "facet": facet, "value": value, "state": state}
        if change and facet in FACETS and not rows.filter(**key).update(count=F("count") + change):
            rows.create(count=change, **key)


def each(apps: Apps, ids: Any, note: str) -> Iterator[Pair]:
    for batch in sql.batches(list(ids), BATCH):
        with changing(apps, batch, note) as pairs:
            yield from pairs


def ids_of(pairs: Any) -> list[int]:
    return list(pairs.values_list("pk", flat=True))


def take_fingerprints(apps: Apps, editor: object) -> None:
    """The audit sample was drawn by the old fingerprint, and keeps that draw."""
    model = apps.get_model("preference", "Pair")
    for batch in texts(model.objects):
        rows = [
            (draw_of(old), fingerprint(text.prompt.rendered(), text.chosen, text.rejected), pk)
            for pk, old, text in batch
        ]
        sql.update(model, ["draw", "fingerprint"], rows)
    sampled = having(model.objects, "reasons", Reason.AUDIT_SAMPLE)
    sampled.exclude(audit_result="").update(audit_blind=True)
    # A swapped pair is people's choice, so it is no automatic approval to audit.
    decided = sampled.filter(audit_result="").filter(
        Q(ruling__in=REJECTING) | Q(ruling=Ruling.CONFIRMED, revision__author=None)
    )
    for _ in each(apps, ids_of(decided), "It counts in the error rate, as a lead decided it."):
        pass


def compare_again(apps: Apps, editor: object) -> None:
    pairs = apps.get_model("preference", "Pair").objects
    flagged = having(pairs, "flags", Reason.IDENTICAL_SIDES)
    differing = [
        pk
        for batch in texts(flagged)
        for pk, _, text in batch
        if not any(identical_sides.find(ScannedPair(text)))
    ]
    for pair in each(apps, differing, "Its answers differ in indentation."):
        pair.flags &= ~Reason.IDENTICAL_SIDES.value

    for project in ids_of(apps.get_model("preference", "Project").objects):
        own = pairs.filter(project=project)
        alike = own.values(text=F("fingerprint").bitand(~1)).annotate(n=Count("pk")).filter(n__gt=1)
        marks = {*alike.values_list("text", flat=True)}
        marks |= {
            mark & ~1 for mark in having(own, "flags", clashes.CLASHES).values_list("fingerprint", flat=True)
        }
        for batch in sql.batches(marks, BATCH):
            flag_clashes(apps, project, batch)


def stored_like(apps: Apps, project: int, marks: list[int]) -> dict[int, clashes.Entry]:
    sides = [mark ^ side for mark in marks for side in (0, 1)]
    alike = apps.get_model("preference", "Pair").objects.filter(project=project, fingerprint__in=sides)
    rows = alike.values("id", "revision_id", "fingerprint", "flags", "ruling", "state")
    return {row["id"]: clashes.Entry(**row) for row in rows}


def flag_clashes(apps: Apps, project: int, marks: list[int]) -> None:
    entries = stored_like(apps, project, marks)
    flags = clashes.flags_of(entries.values(), ())
    changed = [pk for pk in flags if flags[pk] != entries[pk].flags & clashes.CLASHES]
    for pair in each(apps, changed, "It was compared with the other pairs again."):
        pair.flags = pair.flags & ~clashes.CLASHES | flags[pair.pk]
    approved = {
        e.fingerprint: e.id for e in stored_like(apps, project, marks).values() if e.state == "approved"
    }
    opposed = [pk for mark, pk in approved.items() if mark ^ 1 in approved]
    for pair in each(apps, opposed, "The opposite preference was approved too, so a lead must choose."):
        pair.ruling = Ruling.DISPUTED.value


def keep_rejections(apps: Apps, editor: object) -> None:
    """An edit used to put an end to a rejection, and the checks then approved the pair."""
    history = apps.get_model("preference", "Decision").objects
    edits = history.filter(action="edited", before__ruling=Ruling.DROPPED, pair__ruling=Ruling.NONE)
    lost = [
        pair
        for pk, pair in edits.values_list("pk", "pair")
        if not history.filter(
            pair=pair, pk__gt=pk, action__in=["approved", "swapped", "sent to review"]
        ).exists()
    ]
    for pair in each(
        apps, set(lost), "It was rejected before it was edited, and nobody has approved it since."
    ):
        pair.ruling = Ruling.DROPPED.value


def note_own_keys(apps: Apps, editor: object) -> None:
    """Where a run routes by another value than its project, that is the run's own."""
    for run in apps.get_model("preference", "Run").objects.select_related("project"):
        shared = Policy.model_validate(run.project.policy_values).model_dump(mode="json")
        own = [
            key for key, value in run.routing_policy.items() if value == run.frozen_policy[key] != shared[key]
        ]
        run.replaced_policy = {key: shared[key] for key in own}
        run.save(update_fields=["replaced_policy"])


class Migration(migrations.Migration):
    dependencies = [("preference", "0007_draws_and_own_policy")]
    operations = [
        migrations.RunPython(step)
        for step in (take_fingerprints, compare_again, keep_rejections, note_own_keys)
    ]
