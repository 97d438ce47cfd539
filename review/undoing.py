"""Taking back the answer to a card. Call it inside `writing`."""

from django.contrib.auth.models import User
from django.utils import timezone

from preference.core.errors import UserError
from preference.models import Decision, Project
from preference.pairs import states
from review import queue, settling, votes
from review.models import Assignment, Verdict
from review.outcomes import Outcome, Result

Status = Assignment.Status
GOLD = Assignment.Kind.GOLD
UNDOABLE = 20
CARD_ACTIONS = {
    "voted", "kept", "dropped", "edited", "swapped", "relabelled", "sent to a lead", "second step lapsed",
}  # fmt: skip
ACTED_ON = "That pair has been acted on since, so it can't be undone. A lead can change it."


def undo(project: Project, user: User, token: str) -> Result:
    """The person holds the card again, and no other. Safe to repeat."""
    assignment = votes.own_card(project, user, token)
    if not assignment.voted_at:
        return Result(Outcome.UNDO_REPEATED)
    own = project.assignments.filter(user=user)
    if own.filter(voted_at__gt=assignment.voted_at)[:UNDOABLE].count() == UNDOABLE:
        raise UserError(f"Only your last {UNDOABLE} answers can be undone.")
    queue.release(project, user, but=assignment.pk)
    if assignment.kind == GOLD:
        _reopen_gold(assignment, user)
    else:
        _reopen(assignment, user)
    if not assignment.still_wanted:
        raise UserError(ACTED_ON)
    assignment.status, assignment.shown_at = Status.HELD, timezone.now()
    assignment.leased_until = assignment.shown_at + queue.LEASE
    assignment.verdict, assignment.step, assignment.asked, assignment.voted_at = "", "", 0, None
    assignment.save()
    return Result(Outcome.UNDONE)


def _own_decisions(assignment: Assignment) -> list[Decision]:
    """What the answer did to its pair, provided that nobody has built on it."""
    made = assignment.pair.decisions.filter(created_at__gte=assignment.voted_at, by__isnull=False)
    since = list(made.order_by("pk"))
    if any(d.by_id != assignment.user_id or d.run_id or d.action not in CARD_ACTIONS for d in since):
        raise UserError(ACTED_ON)
    return since


def _reopen_gold(assignment: Assignment, user: User) -> None:
    if assignment.verdict in (Verdict.LEAD, Verdict.EDIT):
        since = _own_decisions(assignment)
        with states.changing([assignment.pair], "undone", user):
            states.take_back(assignment.pair, since)


def _reopen(assignment: Assignment, user: User) -> None:
    pair, since = assignment.pair, _own_decisions(assignment)
    # Whoever got a seat because of the vote, or the one that a skip freed, gives it back.
    if since:
        for lease in pair.assignments.filter(status=Status.HELD, shown_at__gte=assignment.voted_at):
            queue.lapse(lease)
    pair.refresh_from_db()
    if not assignment.revealed:
        assignment.blind_verdict = ""
    others = list(pair.assignments.exclude(pk=assignment.pk).exclude(kind=GOLD))
    with states.changing([pair], "undone", user):
        states.take_back(pair, since)
        seated = (Status.HELD, Status.STEP, Status.VOTED)
        pair.taken = 1 + sum(a.revision_id == pair.revision_id and a.status in seated for a in others)
        settling.record_blind_votes(pair, [*others, assignment])
    if pair.taken > pair.seats:
        raise UserError(ACTED_ON)
