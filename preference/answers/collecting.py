"""The jobs that bring real answers into a run, from files, rejected pairs or the project's tasks."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from django.db.models import QuerySet

from preference.answers import intake
from preference.answers.correct_runs import Correct
from preference.core.digests import digest
from preference.core.imports.answers import AnswerRow, read_answers
from preference.core.imports.batches import batches
from preference.core.imports.rows import SkippedRow
from preference.core.questions import Question
from preference.core.routing import HARD, OUT_OF_POLICY
from preference.core.schemas import State
from preference.imports import reading
from preference.imports.import_runs import ImportReport
from preference.models import Evidence, Job, Pair, PairQuerySet, Project, RealAnswer, Report, Run
from preference.runs import jobs, pacing
from preference.runs.cursors import CursorJob


def lost_to_form(project: Project, run_id: int) -> PairQuerySet:
    rejected = project.pairs.filter(run=run_id, state=State.REJECTED).with_reason(OUT_OF_POLICY)
    return rejected.alias_reasons(HARD).filter(**{"has_reason": 0})


def training_tasks(project: Project) -> PairQuerySet:
    return project.pairs.filter(split="train", origin=None).exclude(state=State.REJECTED)


def _store(run: Run, answers: Sequence[RealAnswer], report: ImportReport) -> None:
    there, skipped = intake.store(run, answers)
    report.rows["already_there"] += there
    report.skipped += skipped


class ReadAnswers(reading.ReadRows):
    kind = Correct.kind

    def read(self, job: Job, path: Path, name: str) -> None:
        run = job.run
        rows = read_answers(path, name, Correct.of(run).mapping, can_ask=bool(run.student))
        for batch in batches(rows, lambda row: len(str(row)), self.done):
            read = [row for row in batch if not isinstance(row, SkippedRow)]
            answers = intake.from_rows(run.project, run.policy, read, name)
            ahead = iter(answers)
            for number, part in enumerate(pacing.parts(run.project_id, batch)):
                own = [next(ahead) for row in part if not isinstance(row, SkippedRow)]
                with jobs.storing(job, ImportReport) as report:
                    if not number:  # for the whole batch, so that they don't depend on the size of its parts
                        intake.give_splits(run.project, answers)
                    _store(run, own, report)
                    self.count(report, part)


class TakeWorseAnswers(CursorJob):
    kind = "take worse answers"
    batch_size = 100
    report_type = ImportReport

    of_run: int

    def rows(self, run: Run) -> QuerySet[Any]:
        return lost_to_form(run.project, self.of_run)

    def change(self, run: Run, ids: list[int], report: Any) -> None:
        pairs = list(Pair.objects.filter(pk__in=ids).select_related("revision").order_by("pk"))
        rows = [
            AnswerRow(
                Question(
                    turns=one.prompt_messages,
                    evidence=one.passages or [],
                    external_id=one.external_id,
                    group=one.group,
                ),
                one.rejected,
            )
            for one in (pair.revision for pair in pairs)
        ]
        answers = intake.from_rows(run.project, run.policy, rows, f"worse answers of run {self.of_run}")
        for answer, pair in zip(answers, pairs, strict=True):
            answer.source, answer.split = pair.source, pair.split
        _store(run, answers, report)


class TakeTasks(CursorJob):
    """With the very prompt that a trainer gets for each."""

    kind = "take tasks"
    report_type = ImportReport

    pairs: list[int]
    left: int

    def rows(self, run: Run) -> QuerySet[Any]:
        tasks = training_tasks(run.project)
        return tasks.filter(pk__in=self.pairs) if self.pairs else tasks

    def change(self, run: Run, ids: list[int], report: Any) -> None:
        spans, answers = defaultdict[int, list[int]](list), dict[int, RealAnswer]()
        ids = ids if self.left else []
        for pk, span in Evidence.objects.filter(pair__in=ids).order_by("number").values_list("pair", "span"):
            spans[pk].append(span)
        for pair in Pair.objects.filter(pk__in=ids).select_related("revision").order_by("pk"):
            answer = intake.unsaved(pair.revision.prompt, f"{run.student}'s answers in run {run.pk}")
            answer.source, answer.split, answer.group = pair.source, pair.split, pair.revision.group
            answer.spans, answer.document_id = spans[pair.pk], pair.document_id
            answers.setdefault(digest(str(answer.prompt)), answer)
        taken = list(answers.values())[: self.left]
        self.left -= len(taken) - intake.store(run, taken)[0]


class TakeWaiting(CursorJob):
    kind = "take waiting"

    def rows(self, run: Run) -> QuerySet[Any]:
        return run.project.answers.unread()

    def change(self, run: Run, ids: list[int], report: Report) -> None:
        self.rows(run).filter(pk__in=ids).update(run=run, state=RealAnswer.State.CORRECTING)
