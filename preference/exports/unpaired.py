"""Real answers that are labelled good or bad, as rows of a KTO export."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from preference.core.filters import run_filters
from preference.core.fingerprints import fingerprint
from preference.core.formats import FORMATS
from preference.core.pairs import PairText
from preference.core.reasons import Reason
from preference.core.schemas import Message
from preference.db import sql
from preference.documents.current_spans import spans_in_use
from preference.exports.barred import Barred
from preference.exports.choices import Choices
from preference.models import PairQuerySet, Project, RealAnswer, RealAnswerQuerySet
from preference.pairs import records


def labelled(project: Project, choices: Choices) -> RealAnswerQuerySet:
    """None goes into a balanced export, since nothing evens out their length and form."""
    if not FORMATS[choices.format].labelled_row or choices.balanced:
        return project.answers.none()
    answers = project.answers.exclude(label=None)
    if choices.runs:
        answers = answers.filter(run__in=choices.runs)
    if choices.defects:
        answers = answers.with_defect(*choices.defects)
    return answers.exclude(settled_by=None) if choices.reviewed else answers


def fit(
    project: Project, choices: Choices, pairs: PairQuerySet, dropped: set[int], barred: Barred
) -> tuple[list[int], Counter[str]]:
    """The ids that go in beside these pairs, in a fixed random order, and why the others don't."""
    alike, left_out = defaultdict[int, list[tuple[int, bool | None]]](list), Counter[str]()
    for answer in labelled(project, choices).order_by("identity").iterator():
        cause = barred.why(answer.prompt, answer.split, bool(answer.spans))
        if cause := cause or _why_unfit(answer, choices, frozenset(project.allowed_values)):
            left_out[cause] += 1
        else:
            alike[_key(answer.prompt.rendered(), answer.text)].append((answer.pk, answer.label))
    for batch in records.in_batches(pairs) if alike else ():
        for record in (record for record in batch if record.id not in dropped):
            for text in (record.chosen, record.rejected):
                left_out["a pair has the same prompt and answer"] += len(
                    alike.pop(_key(record.prompt(), text), ())
                )
    ids = []
    for copies in alike.values():
        if len({label for _, label in copies}) > 1:
            left_out["the same answer has the opposite label too"] += len(copies)
        else:
            ids.append(copies[0][0])
            left_out["another has the same prompt and answer"] += len(copies) - 1
    return ids, +left_out


def read(ids: list[int]) -> Iterator[RealAnswer]:
    for some in sql.batches(ids, 200):
        yield from RealAnswer.objects.filter(pk__in=some).order_by("identity")


def _key(prompt: list[Message], text: str) -> int:
    return fingerprint(prompt, text, "")


def _why_unfit(answer: RealAnswer, choices: Choices, allowed: frozenset[str]) -> str:
    is_doubted = answer.state == RealAnswer.State.WAITING and answer.proposed_edits
    if answer.label and (is_doubted or answer.state in (RealAnswer.State.CORRECTED, RealAnswer.State.BEYOND)):
        return "it has a thumb up, but a model found a mistake"
    if spans_in_use(answer.spans) is None:
        return Reason.WITHDRAWN.entry.meaning
    labels = "\n".join([answer.external_id, answer.group, answer.model])
    flags = run_filters(PairText(answer.prompt, answer.text, answer.text, labels=labels), allowed).flags
    if reasons := [flag.reason for flag in flags if flag.reason is not Reason.IDENTICAL_SIDES]:
        return reasons[0].entry.meaning
    return FORMATS[choices.format].misfit(
        answer.prompt.rendered(), [[{"role": "assistant", "content": answer.text}]]
    )
