"""What the student gets wrong, beside what the dataset teaches."""

from collections import Counter
from typing import NamedTuple

from django.db.models import Count

from preference.core.errors import Conflict
from preference.core.intervals import wilson
from preference.core.policy import Policy
from preference.core.schemas import Defect, State
from preference.models import Project, RealAnswer, RealAnswerQuerySet
from preference.models.answers import DEFECT_BITS
from preference.pairs import tallies

WRONG = (RealAnswer.State.CORRECTED, RealAnswer.State.BEYOND)
LISTED_DOCUMENTS = 20


class Share(NamedTuple):
    wrong: int
    read: int

    @property
    def value(self) -> float | None:
        return self.wrong / self.read if self.read else None

    @property
    def interval(self) -> tuple[float, float] | None:
        return wilson(self.wrong / self.read, self.read) if self.read else None


class DefectRow(NamedTuple):
    defect: Defect
    share: Share  # of the answers that were read
    of_mistakes: float
    of_dataset: float | None  # of the approved pairs that have a defect
    example: tuple[str, str] | None  # what the student wrote, and what it should have


class Mistakes(NamedTuple):
    overall: Share
    defects: list[DefectRow]
    documents: list[tuple[int, str, Share]]  # those with the most wrong answers


def of(project: Project, answers: RealAnswerQuerySet) -> Mistakes:
    """Among those of the answers that a model or a person has settled."""
    settled = answers.filter(state__in=[RealAnswer.State.RIGHT, *WRONG])
    read, wrong, found = Counter[int | None](), Counter[int | None](), Counter[Defect]()
    for document, state, bits, count in settled.values_list("document", "state", "defects").annotate(
        count=Count("*")
    ):
        read[document] += count
        wrong[document] += count * (state in WRONG)
        found.update({defect: count for defect, bit in DEFECT_BITS.items() if bits & bit})
    held = tallies.Counts(project, "defect").by("defect", State.APPROVED)
    labelled = held.total() - held[""]
    defects = [
        DefectRow(
            defect,
            Share(found[defect], read.total()),
            found[defect] / (found.total() or 1),
            held[defect] / labelled if labelled else None,
            _example(settled, defect) if found[defect] else None,
        )
        for defect in sorted(Defect, key=lambda defect: -found[defect])
    ]
    worst = [pk for pk, _ in wrong.most_common(LISTED_DOCUMENTS + 1) if pk][:LISTED_DOCUMENTS]
    names = dict(project.documents.filter(pk__in=worst).values_list("pk", "name"))
    documents = [(pk, names[pk], Share(wrong[pk], read[pk])) for pk in worst]
    return Mistakes(Share(wrong.total(), read.total()), defects, documents)


def _example(answers: RealAnswerQuerySet, defect: Defect) -> tuple[str, str]:
    answer = answers.with_defect(defect).latest("pk")
    edit = next(edit for edit in answer.edits if edit.defect is defect and not edit.minor)
    return answer.text[edit.start : edit.end], edit.replacement


def matching_policy(project: Project, answers: RealAnswerQuerySet) -> Policy:
    """The project's, with each defect weighted by its share of the student's mistakes."""
    weights = {row.defect: round(100 * row.of_mistakes, 1) for row in of(project, answers).defects}
    if not any(weights.values()):
        raise Conflict("No mistake has been found in these answers yet, so there is nothing to match.")
    return project.policy.changed({"defects": weights})
