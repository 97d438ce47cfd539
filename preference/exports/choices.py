"""Which pairs an export takes."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from django.db.models import Q
from pydantic import BaseModel

from preference.core import balance
from preference.core.formats import FORMATS
from preference.core.probe import ProbePair
from preference.core.prompts import messages_of
from preference.core.routing import FLAGGED, HARD, Ruling
from preference.core.schemas import Defect, State
from preference.db import sql
from preference.models import PairQuerySet, Project

# Each block is a random sample, and a set made of balanced blocks is balanced.
BALANCE_BLOCK = 5000
# A vote on "both good" or "both bad" lifts none of these.
UNFIT_FOR_KTO = HARD | FLAGGED
TIED = Q(ruling__in=[Ruling.BOTH_GOOD, Ruling.BOTH_BAD], state=State.REJECTED)


class Choices(BaseModel):
    format: str
    defects: list[Defect] = []
    runs: list[int] = []
    reviewed: bool = False
    balanced: bool = False
    parquet: bool = False

    def described(self) -> list[str]:
        said = [
            (self.defects, f"defects: {', '.join(self.defects)}, with their counterweights"),
            (self.runs, f"runs: {', '.join(map(str, self.runs))}"),
            (self.reviewed, "only pairs that people reviewed"),
            (self.balanced, "balanced on surface cues"),
        ]
        return [text for chosen, text in said if chosen]


def wanted(project: Project, choices: Choices) -> PairQuerySet:
    """Also those whose partner isn't fit to go; `with_partners` takes them out."""
    fit = Q(state=State.APPROVED)
    if choices.reviewed:
        fit &= Q(ruling=Ruling.CONFIRMED)
    pairs = project.pairs
    if FORMATS[choices.format].labelled_row:
        pairs = pairs.alias_reasons(UNFIT_FOR_KTO)
        fit |= TIED & Q(has_reason=0)
    return _narrowed(pairs.filter(fit), choices)


def _narrowed(pairs: PairQuerySet, choices: Choices) -> PairQuerySet:
    if choices.runs:
        pairs = pairs.filter(run__in=choices.runs)
    if choices.defects:
        pairs = pairs.filter(Q(defect__in=choices.defects) | Q(partner__defect__in=choices.defects))
    return pairs


def partner_is_fit(choices: Choices) -> Q:
    both = Q(state=State.APPROVED, partner__state=State.APPROVED)
    return both & Q(partner__ruling=Ruling.CONFIRMED) if choices.reviewed else both


def with_partners(pairs: PairQuerySet, choices: Choices) -> PairQuerySet:
    return pairs.filter(Q(partner=None) | partner_is_fit(choices))


def unbalancing(pairs: PairQuerySet, choices: Choices, without: set[int]) -> tuple[set[int], Counter[str]]:
    """The ids that a balanced export drops, and how many for each cue."""
    dropped, causes = set[int](), Counter[str]()
    firsts = pairs.approved().filter(is_counterweight=False).order_by("fingerprint")
    total = firsts.count()
    size = -(-total // max(1, round(total / BALANCE_BLOCK)))
    texts = [f"revision__{name}" for name in ("chosen", "rejected", "question", "passages")]
    rows = firsts.values_list(
        "revision__turns", "pk", "partner_id", *texts, *(f"partner__{text}" for text in texts)
    )
    fitting = (row[1:] for row in rows.iterator() if row[1] not in without and not _misfit(row[0], choices))
    for block in sql.batches(fitting, size):
        units = [[_probed(*row[2:6]), *([_probed(*row[6:])] if row[1] else [])] for row in block]
        indexes, cues = balance.to_drop(units)
        dropped.update(pk for index in indexes for pk in block[index][:2] if pk)
        causes += cues
    return dropped, causes


def _probed(chosen: str, rejected: str, question: str, passages: list[str] | None) -> ProbePair:
    return ProbePair(chosen, rejected, "\n".join([*(passages or ()), question]))


def misfits(project: Project, pairs: PairQuerySet, choices: Choices) -> Iterator[tuple[int, int | None, str]]:
    """Of the pairs that others balance, those that the format can't hold, with partner and cause."""
    correcting = list(project.runs.filter(kind="correct").values_list("pk", flat=True))
    weighed = pairs.filter(Q(partner__isnull=False) | Q(run__in=correcting))
    for pk, partner, turns in weighed.values_list("pk", "partner", "revision__turns").iterator():
        if cause := _misfit(turns, choices):
            yield pk, partner, cause


def _misfit(turns: dict[str, Any] | None, choices: Choices) -> str:
    prompt, *answers = (messages_of(turns, part, "") for part in ("prompt", "chosen", "rejected"))
    return FORMATS[choices.format].misfit(prompt, answers)


def held_back_ties(project: Project, choices: Choices) -> int:
    """Pairs called both good or both bad that KTO would take, but for what the filters found in them."""
    if not FORMATS[choices.format].labelled_row:
        return 0
    return _narrowed(project.pairs.filter(TIED).with_reason(UNFIT_FOR_KTO), choices).count()
