"""Starting, stopping and resuming runs of any kind."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from django.contrib.auth.models import User
from django.utils import timezone

from preference import jobs
from preference.core.policy import Policy
from preference.database import writing
from preference.models import Job, Project, Run


def create(
    project: Project, kind: Run.Kind, by: User | None = None, policy: Policy | None = None, **fields: Any
) -> Run:
    values = (policy or project.policy).model_dump(mode="json")
    return project.runs.create(
        kind=kind, started_by=by, frozen_policy=values, routing_policy=values, **fields
    )


def stop(run: Run) -> None:
    with writing(run.project_id):
        run.refresh_from_db()
        if run.state in (Run.State.RUNNING, Run.State.PAUSED):
            jobs.hold(run, Run.State.STOPPED)


def resume(run: Run) -> None:
    with writing(run.project_id):
        run.refresh_from_db()
        if run.jobs.exists():
            run.jobs.filter(state__in=[Job.State.HELD, Job.State.FAILED]).update(
                state=Job.State.PENDING, failures=0, due_at=timezone.now(), sent_until=timezone.now()
            )
        elif run.kind == Run.Kind.GENERATE and run.state != Run.State.DONE:
            jobs.enqueue(run, "plan")
            run.jobs.update(state=Job.State.PENDING)
        run.state = Run.State.RUNNING if run.jobs.exists() else Run.State.DONE
        run.message = "" if run.jobs.exists() else run.message
        run.save(update_fields=["state", "message"])


def add_counts(run: Run, section: str, counts: Mapping[str, int]) -> None:
    """Add to a section of the run's report, inside `jobs.storing`."""
    run.report[section] = dict(Counter(run.report.get(section, {})) + Counter(counts))
