"""What a person does with a card.

Call these inside `writing`. A second delivery of the same request changes nothing.
"""

from django.contrib.auth.models import User
from django.utils import timezone

from preference.authoring import revisions
from preference.core.errors import UserError
from preference.core.reasons import Reason
from preference.core.routing import SECOND_STEP
from preference.core.schemas import Defect
from preference.db import sql
from preference.models import Pair, Project
from preference.pairs import rulings, states, voting
from review import queue, settling
from review.models import VOTES, Assignment, Verdict
from review.outcomes import Outcome, Result

Status = Assignment.Status
Kind = Assignment.Kind
CLOSING_FIELDS = (
    "status", "verdict", "blind_verdict", "revealed", "asked", "note", "voted_at", "seconds", "leased_until",
)  # fmt: skip


def own_card(project: Project, user: User, token: str) -> Assignment:
    assignment = queue.card_of(Assignment, project, user, token)
    if not assignment:
        raise UserError("That card is no longer yours, so nothing was saved.")
    [assignment.pair] = sql.instances(Pair, "id = %s", assignment.pair_id)
    return assignment


def _has_seat(assignment: Assignment) -> bool:
    """A lapsed lease is as good as a held one while nobody else has taken the seat."""
    pair = assignment.pair
    if assignment.kind == Kind.GOLD or assignment.status != Status.LAPSED:
        return assignment.still_wanted
    seated = voting.take_seat(pair.pk, assignment.revision_id)
    pair.taken += seated
    if seated:
        assignment.status = Status.HELD
    return seated


def _close(assignment: Assignment, verdict: Verdict, status: Status) -> None:
    if status == Status.PASSED and assignment.status != Status.LAPSED:
        queue.free_seat(assignment)
        assignment.pair.refresh_from_db(fields=["taken"])
    assignment.voted_at = now = timezone.now()
    assignment.seconds = (now - assignment.shown_at).total_seconds()
    assignment.verdict, assignment.status = verdict, status
    assignment.leased_until = now + queue.LEASE if status == Status.STEP else None
    if not assignment.revealed:
        assignment.blind_verdict = verdict
    assignment.revealed |= status == Status.STEP
    sql.save(assignment, CLOSING_FIELDS)


def cast(project: Project, user: User, token: str, choice: str, note: str = "") -> Result:
    """`choice` is left, right, both_good, both_bad, skip or lead."""
    assignment = own_card(project, user, token)
    verdict = assignment.answer_on(choice) if choice in ("left", "right") else Verdict(choice)
    if assignment.status not in (Status.HELD, Status.LAPSED):
        same = verdict == assignment.verdict
        return Result(Outcome.REPEATED if same else Outcome.ANSWERED_OTHERWISE, assignment.as_shown)
    pair, assignment.note = assignment.pair, note
    if not _has_seat(assignment):
        assignment.revealed = True  # so that a vote without a seat is in no statistic
        _close(assignment, verdict, Status.PASSED)
        return Result(Outcome.SKIPPED if verdict == Verdict.SKIP else Outcome.TOO_LATE)

    real = assignment.kind != Kind.GOLD
    assignment.asked = _to_ask(pair.reasons & ~pair.cleared, verdict) if real else 0
    voted = Status.STEP if assignment.asked else Status.VOTED
    _close(assignment, verdict, voted if verdict in VOTES else Status.PASSED)
    if real and verdict in VOTES:
        settling.settle(pair, user, "voted")
    elif verdict == Verdict.LEAD:
        _send_to_lead(assignment, user)
    return Result(Outcome.SAVED, assignment.as_shown)


def _send_to_lead(assignment: Assignment, user: User) -> None:
    with states.changing([assignment.pair], "sent to a lead", user, assignment.note):
        rulings.send_to_lead(assignment.pair)


def _to_ask(reasons: int, verdict: Verdict) -> int:
    """A vote says which answer is better, not whether a giveaway or an unsupported sentence may stay."""
    if verdict == Verdict.REJECTED:
        return reasons & SECOND_STEP & ~(Reason.UNGROUNDED.value | Reason.DEFECT_MISMATCH.value)
    return reasons & SECOND_STEP if verdict == Verdict.CHOSEN else 0


def _end_step(assignment: Assignment) -> None:
    assignment.status, assignment.leased_until = Status.VOTED, None
    sql.save(assignment, ("status", "leased_until"))


def answer_step(project: Project, user: User, token: str, keep: bool) -> Result:
    assignment = own_card(project, user, token)
    if assignment.status != Status.STEP:
        return Result(Outcome.STEP_REPEATED if assignment.step else Outcome.STEP_PASSED_ON)
    assignment.step = "keep" if keep else "drop"
    sql.save(assignment, ("step",))
    if not assignment.still_wanted:
        queue.lapse(assignment)
        return Result(Outcome.TOO_LATE)
    _end_step(assignment)
    settling.settle(assignment.pair, user, "kept" if keep else "dropped")
    return Result(Outcome.KEPT if keep else Outcome.DROPPED)


def edit(project: Project, user: User, token: str, left: str, right: str) -> Result:
    assignment = own_card(project, user, token)
    if assignment.status in (Status.VOTED, Status.PASSED):
        return Result(Outcome.CLOSED)
    pair = assignment.pair
    chosen, rejected = (right, left) if assignment.flipped else (left, right)
    revision = revisions.edited(pair, assignment.revision_id, chosen, rejected)
    if not _has_seat(assignment):
        raise UserError("That pair was settled or taken by somebody else, so your edit was not saved.")
    if faults := revisions.faults_of(pair, revision):
        raise UserError(f"Not saved, since this edit would get the pair rejected: {faults}.")
    # With the only vote wanted in favour, the edit is all that stood between the pair and approval.
    upheld = assignment.verdict == Verdict.CHOSEN and pair.seats == 1
    if assignment.kind == Kind.GOLD:
        assignment.note = f"Proposed an edit.\nChosen: {revision.chosen}\nRejected: {revision.rejected}"
    if assignment.status == Status.STEP:
        _end_step(assignment)
    else:
        _close(assignment, Verdict.EDIT, Status.PASSED)
    if assignment.kind == Kind.GOLD:
        _send_to_lead(assignment, user)
    else:
        revisions.edit(pair, revision, user, upheld)
    return Result(Outcome.EDITED)


def reveal(project: Project, user: User, token: str) -> Assignment:
    """From here on, a changed vote on this pair is no longer blind."""
    assignment = own_card(project, user, token)
    if assignment.verdict not in VOTES:
        raise UserError("Vote on a pair first. Then you can see why it was flagged.")
    assignment.revealed = True
    assignment.save(update_fields=["revealed"])
    return assignment


def relabel(project: Project, user: User, token: str, defect: Defect | None) -> Result:
    assignment = own_card(project, user, token)
    pair = assignment.pair
    if assignment.verdict not in VOTES or not assignment.revealed:
        raise UserError("Vote on a pair first. Then you can correct its label.")
    if pair.revision_id != assignment.revision_id:
        raise UserError("That pair has changed since your vote, so its label was left alone.")
    if pair.defect != (defect or ""):
        with states.changing([pair], "relabelled", user, f"{pair.defect or 'none'} → {defect or 'none'}"):
            pair.defect = defect.value if defect else ""
    return Result(Outcome.RELABELLED)
