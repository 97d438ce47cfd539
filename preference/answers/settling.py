"""What a person decides about a real answer. Call these inside `writing`, with the answer read there.

`review.corrections` adds the author's vote.
"""

from collections.abc import Sequence

from django.contrib.auth.models import User
from django.utils import timezone

from preference.answers import pairing
from preference.checking.edits import enqueue_check
from preference.core.errors import Conflict, UserError
from preference.core.generation.corrector.edits import Edit, check, contrasts, in_order
from preference.core.reasons import Reason
from preference.core.routing import Ruling
from preference.db import sql
from preference.documents.current_spans import spans_in_use
from preference.models import Decision, Pair, RealAnswer
from preference.pairs import deleting, states

State = RealAnswer.State
# The author has read the passages, picked the defect, and seen the check of form.
VOUCHED = int(Reason.UNGROUNDED | Reason.DEFECT_MISMATCH | Reason.BORDERLINE_SEPARABILITY)


def mark_right(answer: RealAnswer, by: User) -> None:
    _settle(answer, by, State.RIGHT)


def mark_beyond(answer: RealAnswer, by: User) -> None:
    """It is wrong, and no small edit puts it right. It gives no pair, but is labelled bad."""
    _settle(answer, by, State.BEYOND)


def correct(answer: RealAnswer, edits: Sequence[Edit], by: User, anyway: bool = False) -> list[Pair]:
    """A pair for each edit, with one seat taken by its author. One that would be rejected needs `anyway`."""
    ordered, policy = in_order(answer.text, edits), answer.run.policy
    made = contrasts(answer.text, ordered)
    faults = [check(pair, policy).fault for pair in made]
    if not anyway and (fault := next(filter(None, faults), "")):
        raise UserError(f"Not saved, since a pair would be rejected. {fault} Or save again to go on.")
    if spans_in_use(answer.spans) is None:
        raise Conflict("A passage of that answer was withdrawn or has changed, so it can give no pair.")
    _settle(answer, by, State.CORRECTED, ordered)
    ids = pairing.store(answer.run, [pairing.Made(answer, pair) for pair in made], check=False)
    among, given = sql.among(ids)
    pairs = sql.instances(Pair, f"id IN ({among}) ORDER BY id", *given)
    declining = {one.rejected for one, fault in zip(made, faults, strict=True) if one.declines and not fault}
    with states.changing(pairs, "corrected", by):
        for pair in pairs:
            pair.ruling = (Ruling.CONFIRMED if policy.votes_per_pair == 1 else Ruling.REVIEW).value
            pair.taken, pair.draw = 1, 1.0  # the audit samples only what is approved without people
            pair.cleared = VOUCHED
            if declining and pair.revision.rejected in declining:
                pair.cleared |= Reason.SEPARABLE.value
    if ids:
        enqueue_check(answer.run, ids, by)
    return pairs


def undo(answer: RealAnswer, by: User) -> None:
    """The answer waits again, and its pairs are gone, unless somebody has acted on them."""
    if answer.settled_by_id != by.pk:
        raise Conflict("That answer was not settled by you, so you can't undo it.")
    ids = list(answer.origins.values_list("pair", flat=True))
    if Decision.objects.filter(pair__in=ids, by__isnull=False).exclude(action="corrected").exists():
        raise Conflict("A pair of that answer has been acted on since, so it can't be undone.")
    deleting.delete(ids)
    answer.state, answer.label, answer.settled_by, answer.settled_at = State.WAITING, answer.thumb, None, None
    answer.set_edits([])
    answer.save()


def _settle(answer: RealAnswer, by: User, state: State, edits: Sequence[Edit] = ()) -> None:
    if answer.state != State.WAITING:
        raise Conflict("That answer no longer waits for a person, so nothing was saved.", "already_settled")
    answer.state, answer.label = state, state == State.RIGHT
    answer.settled_by, answer.settled_at = by, timezone.now()
    answer.set_edits(list(edits))
    sql.save(answer, ("state", "label", "settled_by", "settled_at", "made_edits", "defects"))
