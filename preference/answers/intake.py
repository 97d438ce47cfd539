"""Storing new real answers, each with its passages and its split."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from preference.core.digests import digest
from preference.core.generation.candidates import prompt_for
from preference.core.generation.tasks import SourceSpan
from preference.core.generation.writer.passages import RETRIEVED, why_unsent
from preference.core.imports.answers import AnswerRow
from preference.core.policy import Policy
from preference.core.prompts import Prompt
from preference.core.splits.rows import SplitRow, without_instructions
from preference.db import sql
from preference.documents import splits
from preference.documents.retrieval import Retriever
from preference.models import Evidence, Project, RealAnswer, Run

State = RealAnswer.State
HELD_OUT = "the question is held out, so the student was not asked"


@lru_cache(maxsize=2)
def _retriever(documents: tuple[tuple[int, str, object], ...]) -> Retriever:
    """Kept, since an assistant posts its answers one at a time."""
    return Retriever.of([pk for pk, *_ in documents])


@lru_cache(maxsize=2)
def _documents_by_text(retriever: Retriever) -> dict[str, int]:
    return {span.text.strip(): span.document_id for span in retriever.spans}


def from_rows(project: Project, policy: Policy, rows: Sequence[AnswerRow], file: str) -> list[RealAnswer]:
    """Not yet stored. This is the slow part, so do it outside the transaction."""
    in_use = (
        project.documents.filter(withdrawn=False).order_by("pk").values_list("pk", "text_hash", "created_at")
    )
    documents = tuple(in_use)
    answers = []
    for question, text, label, model in rows:
        given, spans = Prompt.given(question.turns, question.evidence), list[SourceSpan]()
        if documents and not question.evidence:
            found = _retriever(documents).matching(question.turns, 2 * RETRIEVED)
            spans = list({span.text: span for span in found if not why_unsent(span.text)}.values())[
                :RETRIEVED
            ]
        prompt = prompt_for(policy, question.turns, given.passages or [span.passage for span in spans])
        answer = unsaved(
            prompt._replace(open_book=prompt.open_book and (given.open_book or bool(spans))), file
        )
        answer.text, answer.model, answer.reference = text, model, question.reference
        answer.external_id, answer.group = question.external_id, question.group
        answer.thumb = answer.label = label
        answer.spans, answer.document_id = (
            [span.id for span in spans],
            spans[0].document_id if spans else None,
        )
        if documents and question.evidence:
            answer.document_id = _documents_by_text(_retriever(documents)).get(question.evidence[0].strip())
        # By the row alone, so that a file is known again after the documents or the policy have changed.
        answer.identity = digest(question.model_dump_json(exclude={"reference"}), text, model)
        answers.append(answer)
    return answers


def unsaved(prompt: Prompt, file: str) -> RealAnswer:
    return RealAnswer(
        file=file, turns=prompt.turns, passages=prompt.texts, open_book=prompt.open_book, layout=prompt.layout
    )


def store(run: Run, answers: Sequence[RealAnswer]) -> tuple[int, Counter[str]]:
    """Inside `writing`. Returns how many were there already, and why others were skipped."""
    give_splits(run.project, [answer for answer in answers if not answer.split])
    skipped, kept = Counter[str](), list[RealAnswer]()
    for answer in answers:
        answer.project, answer.run, answer.priority = run.project, run, int(answer.thumb is not False)
        answer.state = State.ASKING if not answer.text else State.CORRECTING if run.model else State.WAITING
        if not answer.text:
            answer.identity = digest("asked", str(run.pk), str(answer.prompt))
        if answer.text or answer.split == "train":
            kept.append(answer)
        else:
            skipped[HELD_OUT] += 1
    there = dict(sql.lookup(RealAnswer, run.project_id, "identity", (one.identity for one in kept), "id"))
    new = {answer.identity: answer for answer in kept if answer.identity not in there}
    RealAnswer.objects.bulk_create(new.values(), batch_size=200)
    for answer in kept:
        if pk := there.get(answer.identity):
            _bring_up_to_date(run, pk, answer.thumb)
    return len(kept) - len(new), skipped


def _bring_up_to_date(run: Run, pk: int, thumb: bool | None) -> None:
    """A thumb may come later than its answer, and a model later than the file."""
    stored = RealAnswer.objects.filter(pk=pk)
    if thumb is not None and stored.exclude(thumb=thumb).update(thumb=thumb, priority=int(thumb)):
        stored.filter(settled_by=None).update(label=thumb)
        if not thumb:
            stored.filter(settled_by=None, state=State.RIGHT).update(state=State.WAITING)
    if run.model:
        stored.unread().update(run=run, state=State.CORRECTING)


def give_splits(project: Project, answers: Sequence[RealAnswer]) -> None:
    """Inside `writing`."""
    if not answers:
        return
    rows = [SplitRow.of(answer.turns, answer.passages, answer.group) for answer in answers]
    # A held-out question outweighs a group. Those of older pairs are known by their passages alone.
    held_out: dict[str, str] = {}
    for spans in sql.batches({pk for answer in answers for pk in answer.spans}, 900):
        shown = Evidence.objects.filter(span__in=spans).exclude(pair__split="train")
        held_out.update(shown.values_list("pair__revision__question", "pair__split"))
    rows = without_instructions(rows)
    with splits.remembering(project, {row.question for row in rows}) as (known, _):
        asked = {key: split for key, split in known.items() if split != "train"}
        for answer, row in zip(answers, rows, strict=True):
            if split := held_out.get(answer.turns[-1]["content"], ""):
                asked[row.question] = split
                known.setdefault(row.question, split)
    for answer, row, split in zip(answers, rows, splits.of_rows(project, rows), strict=True):
        answer.source, answer.split = row.source, asked.get(row.question, split)
