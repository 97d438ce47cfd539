"""Running the filters and judges over pairs, in the workers, and routing them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import orjson

from preference.checking import judge_registry
from preference.core.assessment import Assessment, Subject, assess
from preference.core.errors import UserError
from preference.core.filters import run_filters
from preference.core.filters.report import FilterReport
from preference.core.judges.base import UNREACHED, Opinion
from preference.core.pairs import PairText
from preference.core.prompts import Prompt, messages_of
from preference.core.routing import NOT_FROM_TEXT, Findings, Ruling
from preference.core.schemas import Defect, State
from preference.db import sql
from preference.documents import withdrawals
from preference.models import Job, JobKind, Pair, Project, Report, Revision, Run
from preference.pairs import scores, states
from preference.runs import jobs, pacing

SUBJECTS = """SELECT p.id, p.revision_id, p.run_id, p.defect, p.partner_id, p.flags, p.cleared,
    r.external_id, r."group", r.question, r.chosen, r.rejected, r.open_book,
    CAST(r.turns AS text), CAST(r.passages AS text), CAST(r.layout AS text)
    FROM preference_pair p JOIN preference_revision r ON r.id = p.revision_id WHERE p.id IN ({})"""


class CheckPairs(JobKind):
    kind = "check"

    pairs: list[int]
    judges: list[str]

    @classmethod
    def is_free(cls, run: Run) -> bool:
        return run.makes_pairs and run.judges == ["rules"]

    def perform(self, job: Job) -> None:
        check_pairs(job, self)


def enqueue(run: Run, pair_ids: Sequence[int], judges: Sequence[str]) -> None:
    """Inside `writing`. Pairs that come a few at a time join a job that waits, since a job costs time."""
    size, room = judge_registry.pairs_a_job(run, judges), 0
    last = jobs.last_untried(run, CheckPairs.kind) if pair_ids else None
    if last and last.payload["judges"] == list(judges) and len(last.payload["pairs"]) < size:
        room = size - len(last.payload["pairs"])
        last.payload["pairs"] += pair_ids[:room]
        sql.save(last, ["payload"])
    for ids in sql.batches(pair_ids[room:], size):
        jobs.enqueue(run, CheckPairs(pairs=ids, judges=list(judges)))


@dataclass
class Results:
    """What one transaction stores."""

    found: dict[int, tuple[int, Findings, float]] = field(default_factory=dict)  # revision, findings and hint
    notes: dict[int, str] = field(default_factory=dict)
    scores: list[tuple[int, str, Opinion]] = field(default_factory=list)
    down: dict[int, str] = field(default_factory=dict)  # why, for pairs whose judge's server is down
    counts: Report = field(default_factory=Report)


def check_pairs(job: Job, step: CheckPairs) -> None:
    run, models = job.run, scores.models_of(step.judges, job.run.policy.rubric)
    withdrawals.settle(run.project)
    subjects = _subjects(step.pairs, models)
    judges = judge_registry.judges_for(job, step.judges) if step.judges else []
    assessed = assess(list(subjects.values()), judges, frozenset(run.project.allowed_values))
    by_pair = {pk: (revision_id, one) for (pk, revision_id), one in zip(subjects, assessed, strict=True)}
    parts = [
        (len(ids), _results({pk: by_pair[pk] for pk in ids if pk in by_pair}))
        for ids in pacing.parts(run.project_id, step.pairs)
    ]
    unreached = [name for _, results in parts for name in results.counts.unreached]
    if unreached and not Run.objects.filter(pk=run.pk, tokens_used__gt=0).exists():
        raise UserError(
            f"A budget of {run.token_budget:,} tokens is too small for one call to "
            f"{min(unreached)}. Judge again with a larger budget."
        )

    for count, results in parts:
        with (jobs.storing if count < len(step.pairs) else jobs.finishing)(job, Report) as report:
            step.pairs = step.pairs[count:]
            _store(results, models)
            counts, down = results.counts, results.down
            report.failures += counts.failures
            report.samples |= counts.samples
            report.unreached += counts.unreached
            if not run.makes_pairs:
                report.progress["done"] += count - len(down)
                report.progress["judged"] += counts.progress["judged"]
            if down:
                jobs.leave_failed(run, CheckPairs(pairs=list(down), judges=step.judges), min(down.values()))


def _results(assessed: dict[int, tuple[int, Assessment]]) -> Results:
    # A text's first check has no earlier verdict to fall back on, so there a judge not reached has failed.
    query = f"SELECT id FROM preference_pair WHERE id IN ({sql.listed(assessed)}) AND state = 'checking'"
    unchecked, results = {pk for (pk,) in sql.select(query)}, Results()
    counts = results.counts
    for pk, (revision_id, assessment) in assessed.items():
        for name, opinion in list(assessment.asked.items()):
            cause, _, sample = opinion.rationale.partition("\n")
            if pk not in unchecked and (opinion == UNREACHED or opinion.unavailable):
                del assessment.asked[name]  # it stays as it was, as when the run is stopped
                if opinion.unavailable:
                    cause = cause.removeprefix("No verdict: ")
                    results.down[pk] = f"{name} could not judge every pair. {cause}"
                else:
                    counts.unreached[name] += 1
                continue
            if opinion.failed:
                counts.failures[failure := f"{name}: {cause[:200]}"] += 1
                counts.samples[failure] = sample
            results.scores.append((revision_id, name, opinion))
        counts.progress["judged"] += any(not opinion.failed for opinion in assessment.asked.values())
        results.found[pk] = revision_id, assessment.findings, assessment.panel.hint
        results.notes[pk] = _details(assessment.report)
    return results


def _store(results: Results, models: dict[str, str]) -> None:
    scores.store(results.scores, models)
    stored = sql.instances(Pair, f"id IN ({sql.listed(results.found)}) ORDER BY id")
    pairs = [pair for pair in stored if pair.revision_id == results.found[pair.id][0]]
    with states.changing(pairs, "checked", note=results.notes):
        for pair in pairs:
            _, findings, pair.hint = results.found[pair.id]
            _set_findings(pair, findings)


def _subjects(pair_ids: Sequence[int], models: dict[str, str]) -> dict[tuple[int, int], Subject]:
    """By the ids of the pair and its revision."""
    rows = sql.select(SUBJECTS.format(sql.listed(pair_ids)))
    runs = sql.instances(Run, f"id IN ({sql.listed({row[2] for row in rows})})")
    policies, opinions = {run.pk: run.policy for run in runs}, scores.read([row[1] for row in rows], models)
    subjects = {}
    for pk, revision_id, run_id, defect, partner, flags, cleared, name, group, *revision in rows:
        question, chosen, rejected, open_book, *as_json = revision
        turns, passages, layout = [text and orjson.loads(text) for text in as_json]
        prompt = Prompt.stored(messages_of(turns, "prompt", question), passages, bool(open_book), layout)
        declared = Defect(defect) if defect else None
        text = PairText(prompt, chosen, rejected, declared, bool(partner), _labels(name, group))
        known = flags & NOT_FROM_TEXT, cleared, opinions[revision_id]
        subjects[pk, revision_id] = Subject(text, policies[run_id], *known)
    return subjects


def _labels(*labels: str) -> str:
    return "\n".join(filter(None, labels))


def report_on(project: Project, pair: Pair, revision: Revision) -> FilterReport:
    """What the filters find in one pair, for the pages that show it."""
    defect = Defect(pair.defect) if pair.defect else None
    labels = _labels(revision.external_id, revision.group)
    text = PairText(
        revision.prompt, revision.chosen, revision.rejected, defect, bool(pair.partner_id), labels
    )
    return run_filters(text, frozenset(project.allowed_values))


def _set_findings(pair: Pair, findings: Findings) -> None:
    pair.flags = findings.flags & ~NOT_FROM_TEXT | pair.flags & NOT_FROM_TEXT
    pair.length_ratio, pair.artifact_resistance = findings.length_ratio, findings.artifact_resistance
    pair.preference_signal, pair.majority_agrees = findings.preference_signal, findings.majority_agrees
    if pair.state == State.CHECKING:
        pair.state = State.IN_REVIEW.value  # anything else, so that it is routed
        if pair.ruling in (Ruling.REVIEW, Ruling.DISPUTED):
            pair.seats = pair.run.policy.votes_per_pair


def _details(report: FilterReport) -> str:
    lines = [flag.detail for flag in report.flags]
    if report.cues:
        lines.append(f"The answers differ in: {', '.join(report.cues)}.")
    return "\n".join(lines)
