"""What a project or run teaches, how much of it is wrong, and what to do next."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from functools import lru_cache
from typing import Any

from django.db.models import Count, Q

from preference.checking import measures
from preference.core.digests import digest
from preference.core.margins import far_apart
from preference.core.reasons import Reason
from preference.core.schemas import Defect, State
from preference.db.locks import writing
from preference.generation import coverage, missing
from preference.generation.plans import Goal
from preference.models import BlindResult, Decision, JudgeScore, Pair, Project, Run, RunKind
from preference.pairs import records, tallies
from preference.pairs.browsing import VERSUS_PEOPLE
from review.models import ProbeResult

PROBE_SAMPLE = 4000
DETAILED_DOCUMENTS = 20


def report(project: Project, run: Run | None = None) -> dict[str, Any]:
    """Everything but the blind probe, which takes a second and has `probe`."""
    counts = tallies.Counts(run or project)
    longer = counts.by("longer", State.APPROVED)
    margins = {tuple(key.split(":")): count for key, count in counts.by("margins").items()}
    documents = _documents(project, run, counts)
    return {
        "project": project.name,
        "run": run and run.pk,
        "pairs": counts.total,
        "states": counts.states,
        "waiting_for_lead": counts.by("waiting").total(),
        "waiting_for_votes": counts.by("ruling", State.IN_REVIEW, State.DISPUTED).total()
        - counts.by("waiting", State.IN_REVIEW, State.DISPUTED).total(),
        "waiting_for_second": counts.states[State.DISPUTED] - counts.by("waiting", State.DISPUTED).total(),
        "decided_by_people": counts.total - counts.by("ruling")[""] - counts.by("ruling")["review"],
        "reasons": dict(counts.by("reason").most_common()),
        "reasons_by_state": _plain(counts.by_state("reason")),
        "defects": {name: count for name, count in counts.by("defect").most_common() if name},
        "tags": counts.tags,
        "defects_by_state": _plain(counts.by_state("defect")),
        "defect_shares": {
            name: count / counts.states[State.APPROVED]
            for name, count in counts.by("defect", State.APPROVED).items()
            if name
        },
        "defect_targets": _targets(run.policy.defects if run else project.policy.defects),
        "missing": {}
        if run
        else {str(defect): count for defect, count in missing.shortfall(project).items()},
        "defects_by_margin": _crossed(counts.by("defect_margin")),
        "margins_by_state": _plain(counts.by_state("margin")),
        "judged_margins": [
            {"expected": expected, "judged": judged, "pairs": count, "far_apart": far_apart(expected, judged)}
            for (expected, judged), count in sorted(margins.items())
        ],
        "histograms": {
            name: {int(index): count for index, count in counts.by(name).items()}
            for name in tallies.HISTOGRAMS
        },
        "longer": dict(longer),
        "longer_wins": (longer["chosen"] + longer["neither"] / 2) / longer.total() if longer else None,
        "error_rate": measures.error_rate(counts),
        "judges": _judges(project, run),
        "passages": sum(row["spans"] for row in documents),
        "passages_covered": sum(row["spans"] - row["unused_spans"] for row in documents),
        "documents": documents,
    }


def _plain(by_state: dict[str, Counter[str]]) -> dict[str, dict[str, int]]:
    return {value or "none": dict(states) for value, states in by_state.items()}


def _crossed(counts: Counter[str]) -> dict[str, dict[str, int]]:
    """From counts by "defect:other" to counts by defect, then by the other."""
    table = defaultdict[str, dict[str, int]](dict)
    for key, count in counts.items():
        defect, _, other = key.partition(":")
        table[defect or "none"][other] = count
    return dict(table)


def _targets(weights: dict[Defect, float]) -> dict[str, float]:
    return {defect.value: weight / sum(weights.values()) for defect, weight in weights.items() if weight}


def _judges(project: Project, run: Run | None) -> dict[str, dict[str, int]]:
    voted = BlindResult.objects.filter(run__in=[run] if run else project.runs.all())
    outcomes = {name: Count("pk", filter=condition) for name, condition in VERSUS_PEOPLE.items()}
    rows = (
        JudgeScore.objects.filter(revision__in=voted.values("revision")).values("judge").annotate(**outcomes)
    )
    return {
        judge: dict(zip(outcomes, counts, strict=True))
        for judge, *counts in rows.order_by("judge").values_list("judge", *outcomes)
    }


def _documents_of(run: Run) -> set[int]:
    options = RunKind.of(run)
    return set(options.documents) if isinstance(options, Goal) else set()


def _documents(project: Project, run: Run | None, counts: tallies.Counts) -> list[dict[str, Any]]:
    """Those with the most text that has no pairs come first, and the first have their defects too."""
    documents = project.documents.filter(withdrawn=False)
    covered = coverage.by_document(project, run)
    by_state, within = counts.by_state("document"), _documents_of(run) if run else None
    rows: list[dict[str, Any]] = [
        {
            "id": pk,
            "name": name,
            "spans": spans,
            "unused_spans": spans - covered.get(pk, 0),
            "states": dict(by_state[str(pk)]),
        }
        for pk, name, spans in documents.values_list("pk", "name", "span_count")
        if within is None or pk in within
    ]
    rows.sort(key=lambda row: (-row["unused_spans"], row["name"]))
    keys = [f"{defect}:{row['id']}" for row in rows[:DETAILED_DOCUMENTS] for defect in Defect]
    crossed = tallies.Counts(run or project, tallies.DEFECT_DOCUMENT, values=keys).by(tallies.DEFECT_DOCUMENT)
    for row in rows[:DETAILED_DOCUMENTS]:
        row["defects"] = {defect.value: crossed[f"{defect}:{row['id']}"] for defect in Defect}
    return rows


def probe(project: Project, run: Run | None = None, all_pairs: bool = False) -> dict[str, Any]:
    """The blind probe on the approved pairs or on all, or on a random sample of them."""
    scope = run.pk if run else 0
    key: dict[str, Any] = {"project": project, "scope": ~scope if all_pairs else scope}
    sample_hash, sample = _probe_sample(project.pk, scope, all_pairs, _version(project))
    if stored := ProbeResult.objects.filter(**key, sample_hash=sample_hash).first():
        return dict(stored.scores)
    pairs = Pair.objects.filter(pk__in=sample).order_by("fingerprint")
    scores = measures.probe(record for batch in records.in_batches(pairs) for record in batch)
    with writing(project.pk):
        ProbeResult.objects.update_or_create(**key, defaults={"sample_hash": sample_hash, "scores": scores})
    return scores


def _version(project: Project) -> Hashable:
    """A pair that changes adds a decision, and one that comes or goes changes the tallies."""
    latest = Decision.objects.values_list("pk", "created_at").last()
    return latest, project.created_at, *tallies.states_of(project).values()


@lru_cache(maxsize=16)
def _probe_sample(project_id: int, run_id: int, all_pairs: bool, version: Hashable) -> tuple[int, list[int]]:
    """Its hash and its ids."""
    pairs = Pair.objects.filter(Q(run=run_id) if run_id else Q(), project=project_id)
    pairs = pairs.alias_reasons(Reason.WITHDRAWN).filter(Q(has_reason=0)) if all_pairs else pairs.approved()
    sample = list(pairs.order_by("fingerprint").values_list("pk", "revision_id", "defect")[:PROBE_SAMPLE])
    return digest(repr(sample)), [row[0] for row in sample]
