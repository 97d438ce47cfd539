"""Handing out real answers, in one queue with the pairs. Call these inside `writing`."""

import secrets

from django.contrib.auth.models import User
from django.db.models import Q
from django.utils import timezone

from preference.db import sql
from preference.models import Project, RealAnswer
from review import queue
from review.models import AnswerAssignment, Assignment

MOST_COUNTED = 1000  # answers have no tallies, so counting them all would grow with the project
TOKEN_PREFIX = "answer"  # a pair's token is hexadecimal
HELD = """SELECT lease.id, answer.state = 'waiting' AND {within} FROM review_answerassignment lease
    JOIN preference_realanswer answer ON answer.id = lease.answer_id
    WHERE lease.project_id = %s AND lease.user_id = %s AND lease.leased_until IS NOT NULL"""
FIRST = """SELECT id, priority FROM preference_realanswer answer WHERE state = 'waiting' AND {within}
    AND NOT EXISTS (SELECT 1 FROM review_answerassignment other WHERE other.answer_id = answer.id
        AND (other.leased_until > %s OR other.user_id = %s AND other.verdict = 'skip'))
    ORDER BY priority, id LIMIT 1"""


def next_card(
    project: Project, user: User, narrowing: queue.Narrowing
) -> Assignment | AnswerAssignment | None:
    """The card that the person holds, or else a new one: answers with a thumb down, pairs, other answers."""
    within = narrowing.condition(project, "answer")
    if held := queue.held(project, user, narrowing) or _held(project, user, within):
        return held
    found = sql.select(FIRST.format(within=within), sql.time_value(timezone.now()), user.pk)
    answer_id, priority = found[0] if found else (None, None)
    if priority != 0 and (pair := queue.claim(project, user, narrowing)):
        return pair
    return _lease(project, user, answer_id) if answer_id else None


def _held(project: Project, user: User, within: str) -> AnswerAssignment | None:
    for pk, fits in sql.select(HELD.format(within=within), project.pk, user.pk):
        lease = AnswerAssignment.objects.filter(pk=pk)
        lease.update(leased_until=timezone.now() + queue.LEASE if fits else None)
        if fits:
            return lease.select_related("answer").get()
    return None


def _lease(project: Project, user: User, answer_id: int) -> AnswerAssignment:
    """The card may still be open in a tab, so it keeps its token."""
    own = None
    for earlier in sql.instances(AnswerAssignment, "answer_id = %s", answer_id):
        if earlier.user_id == user.pk:
            own = earlier
        elif earlier.leased_until:
            earlier.leased_until = None
            earlier.save(update_fields=["leased_until"])
    token = TOKEN_PREFIX + secrets.token_hex(13)
    own = own or AnswerAssignment(project_id=project.pk, user_id=user.pk, answer_id=answer_id, token=token)
    own.leased_until = timezone.now() + queue.LEASE
    if own.pk:
        sql.save(own, ["leased_until"])
    else:
        sql.create(own)
    [own.answer] = sql.instances(RealAnswer, "id = %s", answer_id)
    return own


def is_free_for(card: AnswerAssignment) -> bool:
    """A lapsed lease is as good as a held one while nobody else has taken the answer."""
    if card.answer.state != RealAnswer.State.WAITING:
        return False
    if card.leased_until:
        return True
    return not card.answer.assignments.filter(leased_until__gt=timezone.now()).exists()


def waiting_for(project: Project, user: User) -> tuple[int, int]:
    """How many answers wait that the person hasn't skipped, at most MOST_COUNTED, and how many they have."""
    skips = Q(project=project, user=user, verdict=AnswerAssignment.Verdict.SKIP)
    skipped = AnswerAssignment.objects.filter(skips, answer__state=RealAnswer.State.WAITING).count()
    return project.answers.waiting()[: MOST_COUNTED + skipped].count() - skipped, skipped
