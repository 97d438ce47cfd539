"""Giving a pair new text. Call these inside `writing`, with the pair read there."""

from copy import copy
from typing import Any

from django.contrib.auth.models import User

from preference.checking import checks, edits
from preference.core.errors import Conflict, UserError
from preference.core.judges.panel import combine
from preference.core.limits import MESSAGE_CHARACTERS
from preference.core.new_pairs import text_of, unusual_turns
from preference.core.reasons import Reason
from preference.core.routing import (
    ABOUT_PREFERENCE,
    HARD,
    OUT_OF_POLICY,
    TRUSTED,
    Ruling,
    findings_of,
    reasons_for,
)
from preference.core.schemas import Message, State
from preference.core.storable import storable
from preference.models import Pair, Revision
from preference.pairs import clashes, rulings, states

NEVER_DRAWN = 1.0


def edit(pair: Pair, revision: Revision, by: User, upheld: bool = False) -> None:
    """`revision` comes from `edited`, and `upheld` says that the pair's review ended in its favour."""
    # No judge puts to rest a rejection, a vote against the label, or a doubt that people raised.
    if pair.ruling in (Ruling.DROPPED, Ruling.DISPUTED):
        ruling = pair.ruling
    elif upheld or pair.ruling in (Ruling.NONE, Ruling.CONFIRMED):
        ruling = Ruling.NONE.value
    else:
        ruling = Ruling.REVIEW.value
    _revise(pair, revision, by, "edited", ruling=ruling, cleared=rulings.lifted_limits(pair))


def edited(pair: Pair, based_on: int, chosen: str, rejected: str) -> Revision:
    """Not yet saved. Each text replaces the last turn of its answer in the revision that the person saw."""
    if pair.revision_id != based_on:
        raise Conflict("Somebody else changed this pair first, so your edit was not saved.", "stale_revision")
    before = (pair.revision.chosen_messages, pair.revision.rejected_messages)
    after = (_retyped(before[0], chosen), _retyped(before[1], rejected))
    if after == before:
        raise UserError("Nothing was changed.")
    return _with_answers(pair.revision, *after)


def faults_of(pair: Pair, revision: Revision) -> str:
    """In words, what would get the pair rejected with this text, before any judge is asked."""
    findings = findings_of(
        checks.report_on(pair.project, pair, revision), combine({}), flags=pair.flags & TRUSTED
    )
    faults = reasons_for(findings, pair.run.policy) & (HARD | OUT_OF_POLICY & ~rulings.lifted_limits(pair))
    new = clashes.Entry(pair.pk, 1 << 63, revision.fingerprint)
    alike = clashes.stored_like(pair.project_id, [new.fingerprint]) | {pair.pk: new}
    faults |= clashes.flags_of(alike.values(), [pair.pk])[pair.pk] & clashes.DUPLICATE
    return "; ".join(reason.entry.meaning for reason in Reason if faults & reason)


def _retyped(turns: list[Message], text: str) -> list[Message]:
    def typed(text: str) -> str:
        return storable(text).replace("\r\n", "\n").replace("\r", "\n").strip()

    if not typed(text) or len(text) > MESSAGE_CHARACTERS:
        raise UserError(f"An answer must have from 1 to {MESSAGE_CHARACTERS:,} characters.")
    if typed(text) == typed(turns[-1]["content"]):
        return turns
    return [*turns[:-1], {"role": turns[-1]["role"], "content": typed(text)}]


def swap(pair: Pair, by: User, cleared: int, note: str = "") -> None:
    """People prefer the other answer. The defect label was about the old loser, so it goes."""
    revision = _with_answers(pair.revision, pair.revision.rejected_messages, pair.revision.chosen_messages)
    # Whether the new winner is grounded is a new question.
    cleared = ABOUT_PREFERENCE | cleared & ~Reason.UNGROUNDED.value
    _revise(
        pair,
        revision,
        by,
        "swapped",
        note,
        defect="",
        tag="",
        margin="",
        ruling=Ruling.CONFIRMED.value,
        cleared=cleared,
    )


def _with_answers(old: Revision, chosen: list[Message], rejected: list[Message]) -> Revision:
    new = copy(old)
    new.pk, new.chosen, new.rejected = None, text_of(chosen), text_of(rejected)
    new.turns = unusual_turns(old.prompt_messages, chosen, rejected) or None
    return new


def _revise(pair: Pair, revision: Revision, by: User, action: str, note: str = "", **fields: Any) -> None:
    revision.author = by
    revision.save(force_insert=True)
    sampled = pair.reasons & Reason.AUDIT_SAMPLE
    with states.changing([pair], action, by, note):
        # An audit pair whose text had to change before blind votes upheld it was not right as approved.
        if sampled and not (pair.audit_blind and pair.ruling == Ruling.CONFIRMED):
            pair.audit_result = "wrong"
        pair.revision, pair.fingerprint = revision, revision.fingerprint
        pair.state, pair.taken = State.CHECKING.value, 0
        pair.gold = pair.questioned = pair.audit_blind = False
        for name, value in fields.items():
            setattr(pair, name, value)
        # The sample counts a pair once, and only takes what would be approved without people.
        if sampled or pair.ruling:
            pair.draw = NEVER_DRAWN
    edits.check_again(pair, by)
