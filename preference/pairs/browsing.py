"""The pair browser's filters. Their names are those of its URL, and of the tallies' facets."""

from collections.abc import Mapping
from typing import Annotated, Literal

from django.db.models import Q
from django.utils.text import Truncator
from pydantic import BaseModel, Field, ValidationError

from preference.core.errors import UserError
from preference.core.margins import SIGNALS
from preference.core.reasons import BY_CODE
from preference.core.routing import Ruling
from preference.core.schemas import Defect, Margin, State
from preference.models import Decision, JudgeScore, PairQuerySet, Project, Run
from preference.pairs import search, tallies

Id = Annotated[int, Field(ge=1, lt=2**63)]
Score = Annotated[float, Field(allow_inf_nan=False)]
LONGER = {"chosen": Q(length_ratio__gt=1), "rejected": Q(length_ratio__lt=1), "neither": Q(length_ratio=1)}
COUNTED_UP_TO = 1000
COUNTED_BEYOND = 10_000
_TALLIED = {"defect", "margin", "ruling", "reason", "document", "waiting", "tag", "longer"}
_BY_SCORE = {
    "judged_margin",
    *(f"{name}_{end}" for name in tallies.HISTOGRAMS for end in ("from", "to")),
}
_FOR = Q(decisive=True, signal__gt=0.5)
_AGAINST = Q(decisive=True, signal__lte=0.5)
_UPHELD, _OVERTURNED = Q(revision__blind_result__upheld=True), Q(revision__blind_result__upheld=False)
# Conditions on a JudgeScore.
VERSUS_PEOPLE = {
    "agrees": _FOR & _UPHELD | _AGAINST & _OVERTURNED,
    "differs": _FOR & _OVERTURNED | _AGAINST & _UPHELD,
    "abstains": (Q(decisive=False) | Q(signal=None)) & (_UPHELD | _OVERTURNED),
}
_WORDING = {
    "changed_by": "a change by run #{}",
    "run": "run #{}",
    "span": "passage #{} as evidence",
    "waiting": "a decision left to a {}",
    "longer": "{} as the longer answer",
    "gold": "a gold mark",
    "counterweight": "a counterweight",
}


def described(name: str, value: object) -> str:
    """One filter, as it follows "pairs with"."""
    return _WORDING.get(name, f"{name} {{}}").format(value).replace("_", " ")


class Filters(BaseModel):
    q: str = ""
    state: State | None = None
    reason: str = ""
    defect: Defect | Literal["none"] | None = None
    margin: Margin | Literal["none"] | None = None
    tag: str = ""
    judged_margin: Margin | None = None
    run: Id | None = None
    changed_by: Id | None = None  # the run of a bulk action
    document: Id | None = None
    span: Id | None = None
    split: Literal["train", "validation", "test"] | None = None
    ruling: Ruling | Literal["none"] | None = None
    waiting: Literal["lead"] | None = None
    longer: Literal["chosen", "rejected", "neither"] | None = None
    audit_result: Literal["right", "wrong", "any"] | None = None
    gold: bool = False
    counterweight: bool = False
    judge: str = ""
    versus_people: Literal["agrees", "differs", "abstains"] = "differs"
    length_ratio_from: Score | None = None
    length_ratio_to: Score | None = None
    artifact_resistance_from: Score | None = None
    artifact_resistance_to: Score | None = None
    preference_signal_from: Score | None = None
    preference_signal_to: Score | None = None

    @classmethod
    def read(cls, query: Mapping[str, str]) -> "Filters":
        try:
            filters = cls.model_validate({name: value for name, value in query.items() if value})
        except ValidationError as error:
            first = error.errors()[0]
            name = str(first["loc"][0]).replace("_", " ")
            raise UserError(f"The filter “{name}” can't be {first['input']!r}.", "invalid_value") from None
        if filters.reason and filters.reason not in BY_CODE:
            raise UserError(f"There is no reason {filters.reason!r}.", "invalid_value")
        return filters

    def __str__(self) -> str:
        """Such as: state in review, “pump”."""
        named = (described(name, value) for name, value in self.given.items() if name != "q")
        return ", ".join([*named, *([f"“{Truncator(self.q).chars(40)}”"] if self.q else [])])

    @property
    def given(self) -> dict[str, object]:
        return self.model_dump(mode="json", exclude_defaults=True)

    @property
    def order(self) -> Literal["revision_id", "pk"]:
        """The column to list by. The text index gives revisions, so a search is quickest in their order."""
        return "revision_id" if self.q else "pk"

    def pairs(self, project: Project) -> PairQuerySet:
        exact = ("state", "defect", "margin", "run", "document", "split", "ruling", "gold")
        pairs = project.pairs.filter(
            **{k: "" if v == "none" else v for k, v in self.given.items() if k in exact}
        )
        for name in tallies.HISTOGRAMS:
            for end, lookup in (("from", "gte"), ("to", "lt")):
                if (bound := getattr(self, f"{name}_{end}")) is not None:
                    pairs = pairs.filter(**{f"{name}__{lookup}": bound - tallies.BIN_SLACK})
        if self.tag:
            pairs = pairs.filter(tag=self.tag, tag__gt="")  # SQLite wants its index's own condition
        if self.reason:
            pairs = pairs.with_reason(BY_CODE[self.reason])
        if self.judged_margin:
            low, high = SIGNALS[self.judged_margin]
            pairs = pairs.filter(preference_signal__gte=low, preference_signal__lt=high)
        if self.span:
            pairs = pairs.filter(evidence__span=self.span, evidence__distractor=False)
        if self.changed_by:
            pairs = pairs.filter(pk__in=Decision.objects.filter(run=self.changed_by).values("pair"))
        if self.waiting:
            pairs = pairs.waiting_for_lead()
        if self.longer:
            pairs = pairs.filter(LONGER[self.longer])
        if self.audit_result:
            pairs = pairs.filter(
                audit_result__in=["right", "wrong"] if self.audit_result == "any" else [self.audit_result]
            )
        if self.counterweight:
            pairs = pairs.exclude(partner=None)
        if self.judge:
            scores = JudgeScore.objects.filter(VERSUS_PEOPLE[self.versus_people], judge=self.judge)
            pairs = pairs.filter(pk__in=scores.values("revision__pair"))
        return search.matching(pairs, self.q)

    def count(self, project: Project, oldest_shown: int = 0) -> tuple[int, bool]:
        """How many pairs match, and whether that is all of them: a long count is cut short."""
        if (count := self._tallied(project)) is not None:
            return count, True
        pairs, older = self.pairs(project).order_by(f"-{self.order}"), None
        if not self.q and not _BY_SCORE.isdisjoint(self.given):
            # No index finds scores, so the count goes only a little beyond the page.
            start = oldest_shown - COUNTED_BEYOND
            pairs, older = pairs.filter(pk__gt=start), pairs.filter(pk__lte=start)
        count = pairs.values("pk")[: COUNTED_UP_TO + 1].count()
        is_all = count <= COUNTED_UP_TO and not (older is not None and older.values("pk").first())
        return min(count, COUNTED_UP_TO), is_all

    def _tallied(self, project: Project) -> int | None:
        """The count, if the tallies have it."""
        scope: Project | Run | None = project.runs.filter(pk=self.run).first() if self.run else project
        given = {name: value for name, value in self.given.items() if name not in ("run", "state")}
        facets = {name.removesuffix("_from").removesuffix("_to") for name in given}
        if not scope or len(facets) > 1:
            return None
        facet, states = next(iter(facets), "ruling"), [self.state] if self.state else []
        if facet in tallies.HISTOGRAMS:
            bins = tallies.bins(facet, getattr(self, f"{facet}_from"), getattr(self, f"{facet}_to"))
            values = None if bins is None else list(map(str, bins))
        elif facet in _TALLIED:
            values = ["" if value == "none" and facet != "tag" else str(value) for value in given.values()]
        else:
            values = None
        if values is None:
            return None
        counts = tallies.Counts(scope, facet).by(facet, *states)
        return sum(counts[value] for value in values) if given else counts.total()
