"""Handing out pairs: who sees what next, and for how long."""

import secrets
from dataclasses import dataclass
from datetime import timedelta
from random import SystemRandom

from django.contrib.auth.models import User
from django.db.models import Exists, F, OuterRef
from django.utils import timezone

from preference import tallies
from preference.core.reasons import Reason
from preference.database import writing
from preference.models import Pair, PairQuerySet, Project
from preference.states import AUDIT_PRIORITY
from review import settling
from review.models import Assignment

LEASE = timedelta(minutes=15)
WORKING_DAY = timedelta(hours=12)
AUDIT_SHARE = 0.2
GOLD_SHARE = 0.08
Status = Assignment.Status
random = SystemRandom()


@dataclass(frozen=True)
class Narrowing:
    run: int | None = None
    document: int | None = None
    reason: Reason | None = None

    def of(self, project: Project) -> PairQuerySet:
        pairs = project.pairs.with_reason(self.reason) if self.reason else project.pairs
        return pairs.filter(**{name: pk for name in ("run", "document") if (pk := getattr(self, name))})


def next_for(project: Project, user: User, narrowing: Narrowing) -> Assignment | None:
    """The card that the person holds, or else a new one."""
    with writing(project.pk):
        now = timezone.now()
        for lease in list(project.assignments.filter(leased_until__isnull=False)):
            if lease.user_id == user.pk and _still_fits(lease, narrowing.of(project)):
                lease.leased_until = now + LEASE
                lease.save(update_fields=["leased_until"])
                return lease
            if lease.user_id == user.pk or (lease.leased_until and lease.leased_until < now):
                lapse(lease)
        return _claim(project, user, narrowing)


def _still_fits(lease: Assignment, pairs: PairQuerySet) -> bool:
    if lease.status == Status.STEP:
        pairs = Pair.objects.all()
    pairs = pairs.filter(pk=lease.pair_id, revision=lease.revision_id)
    return (
        pairs.filter(gold=True) if lease.kind == Assignment.Kind.GOLD else pairs.filter(seats__gt=0)
    ).exists()


def lapse(lease: Assignment) -> None:
    """End a lease. A vote whose second step was never answered counts, and a lead takes the step."""
    voted = lease.status == Status.STEP
    lease.status, lease.leased_until = Status.VOTED if voted else Status.LAPSED, None
    lease.save(update_fields=["status", "leased_until"])
    if not voted:
        free_seat(lease)
    elif lease.pair.revision_id == lease.revision_id and lease.pair.seats:
        settling.settle(lease.pair, lease.user, "second step lapsed")


def free_seat(assignment: Assignment) -> None:
    if assignment.kind != Assignment.Kind.GOLD:
        Pair.objects.filter(pk=assignment.pair_id, revision=assignment.revision_id).update(
            taken=F("taken") - 1
        )


def take_seat(pair_id: int, revision_id: int) -> bool:
    seat = Pair.objects.filter(pk=pair_id, revision=revision_id).with_open_seat()
    return bool(seat.update(taken=F("taken") + 1))


def _unseen(pairs: PairQuerySet, user: User) -> PairQuerySet:
    return pairs.filter(
        ~Exists(Assignment.objects.filter(pair=OuterRef("pk"), user=user).exclude(status=Status.LAPSED))
    )


def _claim(project: Project, user: User, narrowing: Narrowing) -> Assignment | None:
    unseen, fields = _unseen(narrowing.of(project), user), ("pk", "revision_id", "reasons")
    waiting = unseen.with_open_seat().order_by("priority").values_list(*fields)
    lot = random.random()
    found = waiting.filter(priority__gte=AUDIT_PRIORITY).first() if lot < AUDIT_SHARE else None
    if not (found := found or waiting.first()):
        return None
    kind = Assignment.Kind.AUDIT if found[2] == Reason.AUDIT_SAMPLE else Assignment.Kind.PLAIN
    if lot > 1 - GOLD_SHARE and (gold := list(unseen.filter(gold=True).values_list(*fields)[:50])):
        found, kind = random.choice(gold), Assignment.Kind.GOLD
    elif not take_seat(found[0], found[1]):
        return None
    now = timezone.now()
    lease = {"status": Status.HELD, "kind": kind, "shown_at": now, "leased_until": now + LEASE}
    earlier = Assignment.objects.filter(pair=found[0], user=user).first()
    if earlier and earlier.revision_id == found[1]:
        # The card may still be open in a tab, so it keeps its token and its sides.
        Assignment.objects.filter(pk=earlier.pk).update(**lease)
        return Assignment.objects.get(pk=earlier.pk)
    if earlier:
        earlier.delete()
    return project.assignments.create(
        pair_id=found[0],
        revision_id=found[1],
        user=user,
        token=secrets.token_hex(16),
        flipped=random.random() < 0.5,
        **lease,
    )


def recent_work(project: Project, user: User) -> tuple[int, str | None]:
    """How many cards the person has answered in this working day, and the token of the last."""
    done = project.assignments.filter(user=user, voted_at__gt=timezone.now() - WORKING_DAY)
    return done.count(), done.order_by("-voted_at").values_list("token", flat=True).first()


@dataclass(frozen=True)
class Outlook:
    """Why a queue is empty, or how much is left in it."""

    checking: int
    for_leads: int
    for_voters: int
    held_by_others: int
    total: int


def outlook(project: Project, user: User) -> Outlook:
    counts = tallies.Counts(project, "waiting")
    states, for_leads = counts.states, counts.by("waiting").total()
    return Outlook(
        checking=states["checking"],
        for_leads=for_leads,
        for_voters=states["in_review"] + states["disputed"] - for_leads,
        held_by_others=project.assignments.filter(leased_until__isnull=False).exclude(user=user).count(),
        total=counts.total,
    )
