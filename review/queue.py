"""Handing out pairs: who sees what next, and for how long."""

import secrets
from dataclasses import dataclass
from datetime import timedelta
from random import SystemRandom
from typing import Any, TypeVar

from django.contrib.auth.models import User
from django.utils import timezone

from preference.core.reasons import Reason
from preference.db import sql
from preference.db.locks import writing
from preference.models import Pair, Project
from preference.pairs import tallies, voting
from preference.pairs.transitions import AUDIT_PRIORITY
from review import settling
from review.models import AnswerAssignment, Assignment

LEASE = timedelta(minutes=15)
WORKING_DAY = timedelta(hours=12)
AUDIT_SHARE = 0.2
GOLD_SHARE = 0.08
Status = Assignment.Status
Kind = Assignment.Kind
Card = TypeVar("Card", Assignment, AnswerAssignment)
random = SystemRandom()


# A vote is the product's most frequent request, so its queries are plain SQL.
LEASES = """SELECT id FROM review_assignment
    WHERE project_id = %s AND leased_until IS NOT NULL AND (user_id = %s OR leased_until < %s)"""
UNSEEN = """SELECT pair.id, pair.revision_id, pair.reasons, own.id, own.revision_id, own.revealed
    FROM preference_pair pair LEFT JOIN review_assignment own ON own.pair_id = pair.id AND own.user_id = %s
    WHERE (own.id IS NULL OR own.status = 'lapsed') AND """
RECENT = "WHERE project_id = %s AND user_id = %s AND voted_at > %s"
# A correction's own votes are older than its card's verdict, and count as that one card.
RECENT_WORK = f"""SELECT (SELECT count(*) FROM review_assignment {RECENT})
    + (SELECT coalesce(sum(1 - votes), 0) FROM review_answerassignment {RECENT}),
    (SELECT token FROM (
        SELECT * FROM (SELECT token, voted_at, 0 AS is_answer FROM review_assignment {RECENT}
            ORDER BY voted_at DESC LIMIT 1) last_pair
        UNION ALL SELECT * FROM (SELECT token, voted_at, 1 FROM review_answerassignment {RECENT}
            ORDER BY voted_at DESC LIMIT 1) last_answer
    ) latest ORDER BY voted_at DESC, is_answer DESC LIMIT 1)"""


@dataclass(frozen=True)
class Narrowing:
    run: int | None = None
    document: int | None = None
    reason: Reason | None = None
    only: str = ""  # "pair" or "answer", for one kind of card

    def condition(self, project: Project, card: str = "pair") -> str:
        """On the table of that kind of card. Only pairs have reasons."""
        if self.only not in ("", card) or (self.reason and card != "pair"):
            return "1 = 0"
        parts = [
            (project.pk, "{}.project_id = {:d}"),
            (self.run, "{}.run_id = {:d}"),
            (self.document, "{}.document_id = {:d}"),
            (self.reason, "{}.reasons & {:d} > 0"),
        ]
        return " AND ".join(part.format(card, int(value)) for value, part in parts if value)


def held(project: Project, user: User, narrowing: Narrowing) -> Assignment | None:
    """Inside `writing`: the pair that the person holds. Leases that have run out are ended on the way."""
    now = timezone.now()
    for (pk,) in sql.select(LEASES, project.pk, user.pk, sql.time_value(now)):
        [lease] = sql.instances(Assignment, "id = %s", pk)
        if lease.user_id == user.pk and _still_fits(lease, narrowing.condition(project)):
            lease.leased_until = now + LEASE
            sql.save(lease, ("leased_until",))
            return lease
        lapse(lease)
    return None


def card_of(model: type[Card], project: Project, user: User, token: str) -> Card | None:
    found = sql.instances(model, "token = %s", token) if token.isalnum() else []
    return next((card for card in found if (card.project_id, card.user_id) == (project.pk, user.pk)), None)


def release(project: Project, user: User, but: int | None = None) -> None:
    """End the person's leases, on pairs and on real answers, but for one pair's."""
    for lease in project.assignments.filter(user=user, leased_until__isnull=False):
        if lease.pk != but:
            lapse(lease)
    project.answer_assignments.filter(user=user, leased_until__isnull=False).update(leased_until=None)


def _still_fits(lease: Assignment, within: str) -> bool:
    wanted = "gold" if lease.kind == Kind.GOLD else "seats > 0"
    if lease.status != Status.STEP:
        wanted += f" AND {within}"
    query = f"SELECT 1 FROM preference_pair pair WHERE id = %s AND revision_id = %s AND {wanted}"
    return bool(sql.select(query, lease.pair_id, lease.revision_id))


def lapse(lease: Assignment) -> None:
    """End a lease. A vote whose second step was never answered counts, and a lead takes the step."""
    if lease.status != Status.STEP:
        lease.status = Status.LAPSED
    else:
        lease.status = Status.VOTED if lease.still_wanted else Status.PASSED
    lease.leased_until = None
    lease.save(update_fields=["status", "leased_until"])
    if lease.status == Status.VOTED:
        settling.settle(lease.pair, lease.user, "second step lapsed")
    else:
        free_seat(lease)


def free_seat(assignment: Assignment) -> None:
    if assignment.kind != Kind.GOLD:
        voting.free_seat(assignment.pair_id, assignment.revision_id)


def claim(project: Project, user: User, narrowing: Narrowing) -> Assignment | None:
    """Inside `writing`: a new pair for a person who holds none."""
    within = narrowing.condition(project)

    def unseen(rest: str) -> list[Any]:
        return sql.select(f"{UNSEEN}{within} AND {rest}", user.pk)

    first = "pair.seats > pair.taken AND pair.priority >= {:d} ORDER BY pair.priority, pair.id LIMIT 1"
    lot = random.random()
    found = unseen(first.format(AUDIT_PRIORITY)) if lot < AUDIT_SHARE else []
    if not (found := found or unseen(first.format(0))):
        return None
    gold = unseen("pair.gold LIMIT 50") if lot > 1 - GOLD_SHARE else []
    pair_id, revision_id, reasons, earlier, earlier_revision, revealed = random.choice(gold or found)
    if not gold and not voting.take_seat(pair_id, revision_id):
        return None
    kind = Kind.GOLD if gold else Kind.AUDIT if reasons & Reason.AUDIT_SAMPLE else Kind.PLAIN
    now = timezone.now()
    lease = {"status": Status.HELD, "kind": kind, "shown_at": now, "leased_until": now + LEASE}
    if earlier_revision == revision_id:
        # The card may still be open in a tab, so it keeps its token and its sides.
        Assignment.objects.filter(pk=earlier).update(**lease)
        return Assignment.objects.get(pk=earlier)
    if earlier:
        Assignment.objects.filter(pk=earlier).delete()
    # Whoever has seen the label of one text knows that of the next.
    return _assign(project.pk, pair_id, revision_id, user, revealed=bool(revealed), **lease)


def note_seen(pair: Pair, user: User) -> None:
    """The person has seen the label, so no vote of theirs on this pair is blind from here on."""
    with writing(pair.project_id):
        if not pair.assignments.filter(user=user).update(revealed=True):
            _assign(
                pair.project_id,
                pair.pk,
                pair.revision_id,
                user,
                status=Status.LAPSED,
                shown_at=timezone.now(),
                revealed=True,
            )


def _assign(project_id: int, pair_id: int, revision_id: int, user: User, **fields: Any) -> Assignment:
    assignment = Assignment(
        project_id=project_id,
        pair_id=pair_id,
        revision_id=revision_id,
        user_id=user.pk,
        token=secrets.token_hex(16),
        flipped=random.random() < 0.5,
        **fields,
    )
    return sql.create(assignment)


def recent_work(project: Project, user: User) -> tuple[int, str | None]:
    """How many cards the person has answered in this working day, and the token of the last."""
    values = (project.pk, user.pk, sql.time_value(timezone.now() - WORKING_DAY))
    [(count, token)] = sql.select(RECENT_WORK, *values * 4)
    return count, token


@dataclass(frozen=True)
class Outlook:
    """Why a queue is empty, or how much is left in it."""

    checking: int
    for_leads: int
    unseen: int  # open to votes, and not yet answered by this person
    for_others: int
    total: int


def outlook(project: Project, user: User) -> Outlook:
    counts = tallies.Counts(project, "waiting")
    states, undecided = counts.states, counts.by("waiting", "in_review", "disputed").total()
    answered = project.assignments.filter(user=user, voted_at__isnull=False, pair__seats__gt=0).count()
    return Outlook(
        checking=states["checking"],
        for_leads=counts.by("waiting").total(),
        unseen=states["in_review"] + states["disputed"] - undecided - answered,
        for_others=answered,
        total=counts.total,
    )
