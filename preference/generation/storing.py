"""Storing what one generation job has made."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.db.models import F

from preference.authoring import creating
from preference.core.digests import digest
from preference.core.generation.candidates import GeneratedPreferenceCandidate
from preference.core.generation.orders import Batch
from preference.core.generation.tasks import UNSTORED
from preference.core.new_pairs import NewPair
from preference.core.policy import Policy
from preference.core.reasons import Reason
from preference.core.splits import text_key
from preference.core.splits.rows import SplitRow
from preference.db import sql
from preference.documents import splits
from preference.generation.plans import GenerationReport, Work
from preference.models import Evidence, Job, Pair, Project, Run, Span
from preference.runs import jobs, pacing

POSITIONS_A_JOB = 2**20  # each job numbers its pairs in a range of its own
PAIRS_A_TRANSACTION = 1000


def store_batch(job: Job, batch: Batch, work: Work) -> None:
    """The built-in engine's many pairs go in parts. If its job runs again, it makes the same and goes on."""
    while True:
        part = replace(batch, candidates=batch.candidates[work.stored : _end_of_part(job.run, batch, work)])
        pairs = new_pairs(job.run, part, work.split)
        is_last = work.stored + len(pairs) >= len(batch.candidates)
        with (jobs.finishing if is_last else jobs.storing)(job, GenerationReport) as report:
            ids = store(job.run, part, pairs, work.number * POSITIONS_A_JOB + work.stored)
            work.stored += len(pairs)
            # Another job or an old version may have had the same text; later rounds ask something else.
            work.refused_keys += [candidate.key for candidate in part.candidates if candidate.key not in ids]
            if is_last:
                _note(report, batch, work)
                return


def _end_of_part(run: Run, batch: Batch, work: Work) -> int | None:
    """A counterweight stays with its partner."""
    if not work.spans:
        return None
    end = work.stored + pacing.rows_at_once(run.project_id, PAIRS_A_TRANSACTION)
    return end + sum(one.counterweight_of is not None for one in batch.candidates[end : end + 1])


def _note(report: GenerationReport, batch: Batch, work: Work) -> None:
    report.skipped += batch.skipped
    report.samples |= batch.samples
    report.barren += batch.barren
    report.refused_keys += work.refused_keys
    if work.spans and (batch.exhausted or not batch.candidates):
        report.used_up.append(min(work.spans))


def new_pairs(run: Run, batch: Batch, split: str = "") -> list[NewPair]:
    """The slow part, which needs no transaction."""
    policy = Policy.model_validate(run.frozen_policy)
    return [_new_pair(candidate, policy, split) for candidate in batch.candidates]


def store(run: Run, batch: Batch, pairs: list[NewPair], first_position: int = 0) -> dict[int, int]:
    """Inside `writing`. Returns the ids of the pairs that were stored, by their keys."""
    shown = {evidence.span_id for candidate in batch.candidates for evidence in candidate.evidence}
    live = Span.objects.filter(pk__in=shown, document__withdrawn=False)
    spans = {pk: rest for pk, *rest in live.values_list("pk", "document_id", "source", "split")}
    _free_keys(run.project, [pair.identity for pair in pairs])
    ids = creating.store(run, _placed(run.project, batch, pairs, spans), first_position)
    _store_evidence([one for one in batch.candidates if one.key in ids and one.main_span_id != UNSTORED], ids)
    return ids


def _free_keys(project: Project, keys: Sequence[int]) -> None:
    """A withdrawn pair gives up its key, so that a corrected passage is asked about as the old one was."""
    there = [pk for _, pk in sql.lookup(Pair, project.pk, "identity", keys, "id")]
    withdrawn = Pair.objects.filter(pk__in=there).with_reason(Reason.WITHDRAWN).values_list("pk", flat=True)
    sql.update(Pair, ["identity"], [(digest("withdrawn", str(pk)), pk) for pk in withdrawn])


def _new_pair(candidate: GeneratedPreferenceCandidate, policy: Policy, split: str) -> NewPair:
    prompt = candidate.prompt(policy)
    return NewPair(
        identity=candidate.key,
        prompt=prompt,
        chosen=candidate.chosen_messages,
        rejected=candidate.rejected_messages,
        defect=candidate.rejected_defect.value,
        margin=candidate.expected_preference_margin.value,
        source=SplitRow.of(prompt.turns, prompt.texts, candidate.group).source if split else 0,
        split=split,
        counterweight_of=candidate.counterweight_of,
        external_id=candidate.external_id,
        group=candidate.group,
        note=candidate.generation_note,
    )


def _placed(
    project: Project, batch: Batch, pairs: list[NewPair], spans: dict[int, list[Any]]
) -> list[NewPair]:
    """The pairs with their document and split, but for those that may not be stored, and their partners."""
    keys = {
        pair.identity: SplitRow.of(pair.prompt.turns).question
        if pair.prompt.open_book
        else text_key(pair.prompt.question)
        for pair in pairs
    }
    dropped = set()
    with splits.remembering(project, keys.values()) as (known, _):
        for candidate, pair in zip(batch.candidates, pairs, strict=True):
            if all(
                evidence.span_id in spans for evidence in candidate.evidence if evidence.span_id != UNSTORED
            ):
                pair.document_id, source, split = spans.get(candidate.main_span_id, (None, 0, ""))
                if not pair.split:
                    pair.source, pair.split = source, split
                if pair.split != "train":
                    # Logs and imports that ask it follow it, whatever their evidence.
                    known.setdefault(keys[pair.identity], pair.split)
                # Without passages, two splits could be asked the same question.
                if pair.prompt.open_book or known.setdefault(keys[pair.identity], pair.split) == pair.split:
                    continue
                batch.skipped["another split has the same question"] += 1
            dropped |= {pair.identity, pair.counterweight_of} - {None}
    return [pair for pair in pairs if not {pair.identity, pair.counterweight_of} & dropped]


def _store_evidence(candidates: Sequence[GeneratedPreferenceCandidate], ids: dict[int, int]) -> None:
    rows = [
        (ids[candidate.key], evidence.span_id, number, evidence.distractor)
        for candidate in candidates
        for number, evidence in enumerate(candidate.evidence, 1)
    ]
    sql.insert(Evidence, ("pair_id", "span_id", "number", "distractor"), rows)
    made = Counter(candidate.main_span_id for candidate in candidates)
    for count in set(made.values()):
        Span.objects.filter(pk__in=[pk for pk in made if made[pk] == count]).update(pairs=F("pairs") + count)
