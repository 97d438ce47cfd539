"""Finding real answers, for the browser, the command and the API."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from django.db.models import Count, Q, QuerySet
from pydantic import BaseModel, Field

from preference.core.schemas import Defect
from preference.db import sql
from preference.models import Project, RealAnswer, RealAnswerQuerySet, Span

LABELS = {"good": True, "bad": False, "none": None}
ORIGINS = "SELECT answer_id, pair_id FROM preference_origin WHERE answer_id IN ({}) ORDER BY pair_id"


class Filters(BaseModel):
    state: RealAnswer.State | None = None
    label: Literal["good", "bad", "none"] | None = None
    defect: Defect | None = None
    document: int | None = Field(None, ge=1, lt=2**63)
    run: int | None = Field(None, ge=1, lt=2**63)
    model: str | None = None
    file: str | None = None
    q: str | None = Field(None, description="Words of the answer, or its id in the file")

    def scope(self, project: Project) -> RealAnswerQuerySet:
        """Whose answers, whatever was found in them."""
        return project.answers.filter(**self.model_dump(include={"run", "model", "file"}, exclude_none=True))

    def answers(self, project: Project) -> RealAnswerQuerySet:
        answers = self.scope(project).filter(
            **self.model_dump(include={"state", "document"}, exclude_none=True)
        )
        if self.label:
            answers = answers.filter(label=LABELS[self.label])
        if self.q:
            answers = answers.filter(Q(text__icontains=self.q) | Q(external_id=self.q))
        return answers.with_defect(self.defect) if self.defect else answers


class Held(NamedTuple):
    files: Counter[str]
    models: list[str]
    waiting: int

    @classmethod
    def by(cls, project: Project) -> "Held":
        """In one pass over an index."""
        rows = project.answers.values_list("file", "model", "state").annotate(count=Count("*"))
        files, models, waiting = Counter[str](), set[str](), 0
        for file, model, state, count in rows.order_by("file"):
            files[file] += count
            models.add(model)
            waiting += count * (state == RealAnswer.State.WAITING)
        return cls(files, sorted(models - {""}), waiting)


def listed(answers: QuerySet[RealAnswer]) -> Iterator[dict[str, Any]]:
    """The lines of `knovaryn answers`."""
    for ids in sql.batches(list(answers.values_list("pk", flat=True)), 100):
        found = {one.pk: one for one in sql.instances(RealAnswer, f"id IN ({sql.listed(ids)})")}
        batch, pairs = [found[pk] for pk in ids if pk in found], defaultdict[int, list[int]](list)
        for answer, pair in sql.select(ORIGINS.format(sql.listed(ids))):
            pairs[answer].append(pair)
        places = Span.objects.filter(pk__in={pk for one in batch for pk in one.spans})
        spans = {pk: place for pk, *place in places.values_list("pk", "document__name", "start", "end")}
        yield from (_line(one, pairs[one.pk], spans) for one in batch)


def _line(answer: RealAnswer, pairs: list[int], spans: dict[int, list[Any]]) -> dict[str, Any]:
    places = [spans.get(pk, [None] * 3) for pk in answer.spans] or [[None] * 3] * len(answer.passages)
    return {
        "id": answer.pk,
        "external_id": answer.external_id or None,
        "state": answer.state,
        "prompt_messages": answer.prompt.rendered() if answer.spans else answer.turns,
        "question": answer.prompt.question,
        "evidence": [
            {"document": document, "start": start, "end": end, "text": text, "passage": number}
            for number, (text, (document, start, end)) in enumerate(
                zip(answer.passages, places, strict=True), 1
            )
        ],
        "answer": answer.text or None,
        "model": answer.model or None,
        "label": answer.label,
        "pairs": pairs,
        "mistakes": _mistakes(answer, answer.made_edits),
        "proposed": _mistakes(answer, answer.proposed_edits),
        "note": answer.note or None,
        "group": answer.group or None,
        "split": answer.split,
        "file": answer.file,
        "run": answer.run_id,
    }


def _mistakes(answer: RealAnswer, edits: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Without a model's reasons."""
    return [
        {"wrong": answer.text[edit["start"] : edit["end"]]}
        | {key: edit[key] for key in ("replacement", "defect", "quotation")}
        for edit in edits
    ]
