"""The types of a run's options and report and of a job's payload. Each kind subclasses them by its code."""

from collections import Counter
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, Field

from preference.run_kinds import MODULES

if TYPE_CHECKING:
    from preference.models.runs import Job, Run

_RUN_KINDS: dict[str, type["RunKind"]] = {}
_JOB_KINDS: dict[str, type["JobKind"]] = {}


class Report(BaseModel):
    """What came of a run. A job changes it inside `jobs.storing`."""

    # A job that serves many kinds of run knows only these fields, and must keep the others.
    model_config = ConfigDict(extra="allow", defer_build=True)

    progress: Counter[str] = Field(default=Counter())
    skipped: Counter[str] = Field(default=Counter())  # by cause
    failures: Counter[str] = Field(default=Counter())  # pairs without a verdict, by "judge: cause"
    samples: dict[str, str] = Field(default={})  # what an unusable reply said, by its cause
    unreached: Counter[str] = Field(default=Counter())  # pairs that the token budget didn't reach, by judge

    @classmethod
    def of(cls, run: "Run") -> Self:
        return cls.model_validate(run.report)

    def as_stored(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)

    def save(self, run: "Run") -> None:
        run.report = self.as_stored()
        run.save(update_fields=["report"])


class JobKind(BaseModel):
    """A subclass that sets `kind` is a kind of job, and its fields are the job's payload."""

    model_config = ConfigDict(defer_build=True)

    kind: ClassVar[str]
    never_given_up: ClassVar[bool] = False
    runs_in_command: ClassVar[bool] = False  # a command that waits for it does it, even beside workers
    serves_waiting: ClassVar[bool] = False  # enqueued whenever all the jobs of a run are waiting

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: Any) -> None:
        if "kind" in vars(cls):
            _JOB_KINDS[cls.kind] = cls

    @classmethod
    def is_free(cls, run: "Run") -> bool:
        """It costs nothing and only completes what is stored, so it goes on when its run is stopped."""
        return False

    def perform(self, job: "Job") -> None:
        """Do the slow part, then store the result inside `jobs.finishing`."""
        raise NotImplementedError


class RunKind(BaseModel):
    """A subclass that sets `kind` is a kind of run, and its fields are the run's options."""

    model_config = ConfigDict(defer_build=True)

    kind: ClassVar[str]
    label: ClassVar[str]
    report_type: ClassVar[type[Report]] = Report
    template: ClassVar[str] = ""  # shows the result on the run's page
    makes_pairs: ClassVar[bool] = False
    takes_uploads: ClassVar[bool] = False  # it fails unless `lifecycle.received` follows its creation
    # Enqueued whenever a round's jobs have all ended. The run is done when this one enqueues nothing.
    planner: ClassVar[type[JobKind] | None] = None

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: Any) -> None:
        if "kind" in vars(cls):
            _RUN_KINDS[cls.kind] = cls

    @classmethod
    def of(cls, run: "Run") -> Self:
        options = run.traits.model_validate(run.options)
        if not isinstance(options, cls):
            raise TypeError(f"{run} is no {cls.__name__}.")
        return options

    def save(self, run: "Run", *other_fields: str) -> None:
        run.options = self.model_dump(mode="json")
        run.save(update_fields=["options", *other_fields])

    @classmethod
    def title(cls, run: "Run") -> str:
        return cls.label

    def progress(self, run: "Run") -> tuple[int, int | None]:
        """How much is done, of how much, where that is known."""
        counts = Report.of(run).progress
        return counts["done"], counts.get("total")

    def calls_expected(self, run: "Run") -> int:
        """Roughly. Results are stored in batches, so only the calls show how far a model has got."""
        return (self.progress(run)[1] or 0) * 2 * len(run.model_judges)  # each order of the answers

    def summary(self, run: "Run", pairs: int) -> dict[str, Any]:
        """What a kind that makes pairs adds to the summary that they all have."""
        return {}

    def notes(self, run: "Run") -> list[str]:
        """What a lead should know about the result."""
        return []

    def commands(self, run: "Run") -> list[str]:
        """How to follow the notes' advice on the command line. The run's page has buttons instead."""
        return []


@cache
def _import_kinds() -> None:
    for module in MODULES:
        import_module(module)


def run_kinds() -> dict[str, type[RunKind]]:
    _import_kinds()
    return _RUN_KINDS


def job_kinds() -> dict[str, type[JobKind]]:
    _import_kinds()
    return _JOB_KINDS
