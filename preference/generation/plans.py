"""A generation run's options, what it keeps between its rounds, and what each of its jobs is to do."""

from pydantic import BaseModel

from preference.core.questions import Question
from preference.models import Report, Run, RunKind

DEFAULT_PAIRS = 200


class Goal(RunKind):
    """The options of a run and of its preview. With no count, each of the questions is used once."""

    documents: list[int]
    pairs: int | None = None
    approved: int | None = None
    questions: int = 0  # how many of the team's own the run's file holds
    examples: list[str] = []  # real questions, which set the voice of those that a model writes

    @classmethod
    def documents_of(cls, run: Run) -> list[int]:
        """With the new version of each that was replaced since the run began."""
        ids = set(cls.of(run).documents)
        replaced = run.project.documents.exclude(replaced_by=None).only("project")
        return sorted(ids | {old.latest_version().pk for old in replaced if old.pk in ids})


class GenerationReport(Report):
    jobs: int = 0
    earlier_jobs: int = 0  # before this round
    refused_keys: list[int] = []
    used_up: list[int] = []  # for the built-in engine: the first span of each group that gives no more
    barren: list[int] = []  # for a model: a span's id, for each time that it gave nothing
    questions_used: int = 0
    reached: int = -1  # how far the run had come when this round was planned


class Selected(BaseModel):
    """The material for one of a model's tasks."""

    spans: list[int]
    use: int = 0
    question: Question | None = None


class Work(BaseModel):
    count: int
    number: int = 0
    spans: list[int] = []  # for the built-in engine
    stored: int = 0  # how many of its candidates the built-in engine's job has dealt with
    refused_keys: list[int] = []  # of those
    selected: list[Selected] = []  # for a model
    split: str = ""  # of the team's questions; other pairs have that of their spans
    ceiling: int | None = None  # the count of the run's tokens at which to stop writing
