"""Checking edited and swapped pairs in a run of their own, so that the run that made them stays ended."""

from collections.abc import Sequence

from django.contrib.auth.models import User

from preference.checking import checks, judge_registry
from preference.db import sql
from preference.models import Pair, Run, RunKind
from preference.runs import jobs, lifecycle

# Saving a correction should take no longer than a vote, so these are plain SQL.
SCORED_BY = """SELECT DISTINCT judge FROM preference_judgescore
    WHERE revision_id IN (SELECT id FROM preference_revision WHERE pair_id = %s)"""
LIVE_ENDPOINTS = "SELECT name FROM preference_endpoint WHERE folder = ''"  # a batch takes hours
RUNS = "SELECT id, CAST(options AS text) FROM preference_run WHERE project_id = %s AND kind = %s ORDER BY id"


class CheckEdits(RunKind):
    kind = "edits"
    label = "Check edits"
    template = "runs/edits.html"

    made_by: int  # the run that made the pairs


def check_again(pair: Pair, by: User) -> None:
    """Inside `writing`. The judges that scored the old text score the new one too."""
    [origin] = sql.instances(Run, "id = %s", pair.run_id)
    enqueue_check(origin, [pair.pk], by, [name for (name,) in sql.select(SCORED_BY, pair.pk)])


def enqueue_check(origin: Run, pair_ids: list[int], by: User, more_judges: Sequence[str] = ()) -> None:
    """Inside `writing`, with the run that made the pairs read there. Somebody waits for it."""
    usable = {*judge_registry.local(), *(name for (name,) in sql.select(LIVE_ENDPOINTS))}
    judges = sorted({*origin.judges, *more_judges} & usable) or ["rules"]
    jobs.enqueue(_run_for(origin, by, judges), checks.CheckPairs(pairs=pair_ids, judges=judges), urgent=True)


def _run_for(origin: Run, by: User, judges: list[str]) -> Run:
    """One for all edits of a run's pairs. It may spend what is left of that run's budget."""
    options = CheckEdits(made_by=origin.pk)
    for pk, stored in sql.select(RUNS, origin.project_id, options.kind):
        if CheckEdits.model_validate_json(stored) == options:
            [run] = sql.instances(Run, "id = %s", pk)
            break
    else:
        run = lifecycle.create(origin.project, options, by, concurrency=origin.concurrency)
    before = run.state, run.judges, run.token_budget
    run.judges = sorted({*run.judges, *judges})
    if origin.token_budget is not None:
        run.token_budget = max(0, origin.token_budget - origin.tokens_used)
    if run.state == Run.State.DONE:
        run.state = Run.State.RUNNING
    if (run.state, run.judges, run.token_budget) != before:
        sql.save(run, ("state", "judges", "token_budget"))
    return run
