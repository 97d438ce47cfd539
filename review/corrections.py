"""What a person does with a real answer's card. A correction counts as their vote on its pairs.

Call these inside `writing`. A second delivery of the same request changes nothing.
"""

import secrets
from collections.abc import Sequence

from django.contrib.auth.models import User
from django.utils import timezone

from preference.answers import settling
from preference.core.errors import UserError
from preference.core.generation.corrector.edits import Check, Edit, check_edits
from preference.db import sql
from preference.models import Pair, Project, RealAnswer, Run
from review import answer_queue, queue
from review.answer_cards import Retyped, edits_of
from review.models import AnswerAssignment, Assignment, Verdict
from review.outcomes import Outcome, Result

AnswerVerdict = AnswerAssignment.Verdict


def own_card(project: Project, user: User, token: str) -> AnswerAssignment:
    card = queue.card_of(AnswerAssignment, project, user, token)
    if not card:
        raise UserError("That answer was deleted, so nothing was saved. Reload the page for the next card.")
    [card.answer] = sql.instances(RealAnswer, "id = %s", card.answer_id)
    [card.answer.run] = sql.instances(Run, "id = %s", card.answer.run_id)
    return card


def checks(answer: RealAnswer, retyped: Sequence[Retyped]) -> dict[int, Check]:
    """By the place of each retyped sentence."""
    found = check_edits(answer.text, edits_of(answer, retyped), answer.run.policy)
    return dict(zip(sorted(one.sentence for one in retyped), found, strict=True))


def decide(
    card: AnswerAssignment, by: User, verdict: AnswerVerdict, retyped: Sequence[Retyped], anyway: bool
) -> Result:
    """A correction that would give a rejected pair is saved only `anyway`."""
    if card.verdict:
        outcome = Outcome.REPEATED if card.verdict == verdict else Outcome.ANSWERED_OTHERWISE
        return Result(outcome, card.get_verdict_display())
    answer = card.answer
    if not answer_queue.is_free_for(card):
        return Result(Outcome.ANSWER_TAKEN)
    if verdict == AnswerVerdict.CORRECTED:
        card.votes = len(correct(answer, edits_of(answer, retyped), by, anyway))
    elif verdict == AnswerVerdict.GOOD:
        settling.mark_right(answer, by)
    elif verdict == AnswerVerdict.BEYOND:
        settling.mark_beyond(answer, by)
    card.verdict, card.voted_at, card.leased_until = verdict, timezone.now(), None
    sql.save(card, ("verdict", "voted_at", "leased_until", "votes"))
    return Result(Outcome.SAVED, verdict.label)


def undo(card: AnswerAssignment, project: Project, by: User) -> Result:
    """The person holds the card again, and no other."""
    if not card.verdict:
        return Result(Outcome.UNDO_REPEATED)
    queue.release(project, by)
    if card.verdict != AnswerVerdict.SKIP:
        settling.undo(card.answer, by)
    elif card.answer.state != RealAnswer.State.WAITING:
        raise UserError("Somebody else has settled that answer since, so your skip can't be undone.")
    # Whoever got the answer because of the skip gives it back.
    card.answer.assignments.update(leased_until=None)
    card.verdict, card.voted_at, card.votes, card.undone = "", None, 0, card.undone + 1
    card.leased_until = timezone.now() + queue.LEASE
    card.save()
    return Result(Outcome.ANSWER_UNDONE)


def correct(answer: RealAnswer, edits: Sequence[Edit], by: User, anyway: bool) -> list[Pair]:
    """The vote is not blind, and `settling.undo` takes it back with the pairs."""
    pairs, now = settling.correct(answer, edits, by, anyway), timezone.now()
    for pair in pairs:
        vote = Assignment(
            project_id=pair.project_id,
            pair=pair,
            revision_id=pair.revision_id,
            user=by,
            token=secrets.token_hex(16),
            flipped=False,
            status=Assignment.Status.VOTED,
            verdict=Verdict.CHOSEN,
            revealed=True,
            asked=settling.VOUCHED,
            step="keep",
            shown_at=now,
            voted_at=now,
        )
        sql.create(vote)
    return pairs
