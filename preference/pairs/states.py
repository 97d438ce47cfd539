"""The one way to change pairs: they are compared, routed and counted again, and get a line of history."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from operator import attrgetter
from typing import Any

from django.contrib.auth.models import User
from django.utils import timezone

from preference.core.judges.panel import combine
from preference.core.policy import Policy
from preference.core.reasons import Reason
from preference.core.routing import NOT_FROM_TEXT, Ruling, defect_mismatch
from preference.core.schemas import State
from preference.db import sql
from preference.models import Decision, Pair, Run
from preference.pairs import clashes, scores, tallies, transitions
from preference.pairs.clashes import CLASHES, CONTRADICTION, DUPLICATE, WITHDRAWN, Entry

# What an undo puts back.
DECIDED = (
    "revision_id", "defect", "margin", "flags", "length_ratio", "artifact_resistance", "preference_signal",
    "majority_agrees", "hint", "ruling", "cleared", "gold", "questioned", "state", "seats",
    "draw", "audit_result", "audit_blind", "tag",
)  # fmt: skip
COLUMNS = (*DECIDED, "fingerprint", "reasons", "priority", "taken", "document_id")
HISTORY = ("pair_id", "action", "by_id", "run_id", "state", "reasons", "note", "before", "created_at")
_values = attrgetter(*COLUMNS)
_policy = lru_cache(maxsize=16)(Policy.model_validate_json)


@contextmanager
def changing(
    pairs: Sequence[Pair],
    action: str,
    by: User | None = None,
    note: str | Mapping[int, str] = "",
    run: Run | None = None,
) -> Iterator[None]:
    """Set the pairs' fields in the block. They are of one project, and read inside the same `writing`.

    A pair in state `checking` is left unrouted. `note` may be a note for each pair's id.
    """
    before, counted = [_values(pair) for pair in pairs], tallies.count(pairs)
    was = {pair.pk: Entry.of(pair) for pair in pairs}
    labels = [pair.defect for pair in pairs]
    yield
    _match_labels([pair for pair, label in zip(pairs, labels, strict=True) if pair.defect != label])
    _compare_again(pairs, was)
    _route(pairs, was)
    _hold_opposites(pairs, was)
    _store(pairs, before, action, by, note, run)
    tallies.record(tallies.count(pairs), counted)


def take_back(pair: Pair, decisions: Sequence[Decision], fields: Collection[str] = DECIDED) -> None:
    """Inside `changing`: put back what these decisions, oldest first, changed."""
    revision_id, compared = pair.revision_id, pair.flags & NOT_FROM_TEXT
    for decision in reversed(decisions):
        for name, value in (decision.before or {}).items():
            if name in fields:
                setattr(pair, name, value)
    pair.flags = pair.flags & ~NOT_FROM_TEXT | compared
    if pair.revision_id != revision_id:
        pair.fingerprint = pair.revision.fingerprint


def admit(project_id: int, new: Sequence[Entry]) -> dict[int, int]:
    """The clashes of pairs that are about to be stored. Stored pairs that they contradict are flagged."""
    stored = clashes.stored_like(project_id, (entry.fingerprint for entry in new))
    flags = clashes.flags_of([*stored.values(), *new], {entry.id for entry in new})
    _flag_others(stored, flags, trusted=())
    return flags


def _match_labels(relabelled: Sequence[Pair]) -> None:
    """A new label may be the mistake that the judges named, or no longer be."""
    if not relabelled:
        return
    opinions = scores.read([pair.revision_id for pair in relabelled], {})
    for pair in relabelled:
        mismatch = defect_mismatch(pair.defect, combine(opinions[pair.revision_id]).mistakes)
        pair.flags = pair.flags & ~Reason.DEFECT_MISMATCH.value | mismatch


def _compare_again(pairs: Sequence[Pair], was: dict[int, Entry]) -> None:
    """New text, a withdrawal or its end changes which pairs clash, at both the old text and the new."""
    moved = {
        pair.pk: pair
        for pair in pairs
        if pair.fingerprint != was[pair.pk].fingerprint or (pair.flags ^ was[pair.pk].flags) & WITHDRAWN
    }
    if not moved:
        return
    marks = {mark for pk, pair in moved.items() for mark in (pair.fingerprint, was[pk].fingerprint)}
    stored = clashes.stored_like(pairs[0].project_id, marks)
    present = [pair for pair in pairs if pair.pk in moved or pair.pk in stored]
    others = {pk: entry for pk, entry in stored.items() if pk not in was}
    flags = clashes.flags_of([*others.values(), *map(Entry.of, present)], moved)
    trusted = {
        pair.fingerprint
        for pair in moved.values()
        if pair.flags & WITHDRAWN and pair.ruling in (Ruling.NONE, Ruling.CONFIRMED)
    }
    _flag_others(others, flags, trusted)
    for pair in present:
        if pair.pk in flags:
            _flag(pair, flags[pair.pk], pair.revision_id != was[pair.pk].revision_id)


def _flag_others(others: dict[int, Entry], flags: dict[int, int], trusted: Collection[int]) -> None:
    changed = [pk for pk, entry in others.items() if pk in flags and flags[pk] != entry.flags & CLASHES]
    for ids in sql.batches(changed, 900):
        pairs = list(Pair.objects.filter(pk__in=ids))
        with changing(pairs, "compared", note="A pair with the same text came, went or changed."):
            for pair in pairs:
                _flag(pair, flags[pair.pk], pair.fingerprint in trusted)


def _flag(pair: Pair, found: int, trusted: bool) -> None:
    """Somebody changed or doubted this very text, so a duplicate that takes its place needs a vote."""
    if pair.flags & ~found & DUPLICATE and not trusted and pair.ruling in (Ruling.NONE, Ruling.REVIEW):
        pair.ruling, pair.seats = Ruling.REVIEW.value, pair.taken + pair.run.policy.votes_per_pair
    pair.flags = pair.flags & ~CLASHES | found


def _route(pairs: Sequence[Pair], was: dict[int, Entry]) -> None:
    """People's decisions stand: only a text that they have yet to rule on meets today's policy."""
    unruled = {
        pair.pk: pair.run_id
        for pair in pairs
        if pair.ruling == Ruling.NONE
        or was[pair.pk].state == State.CHECKING
        or was[pair.pk].revision_id != pair.revision_id
    }
    query = "SELECT id, CAST(routing_policy AS text) FROM preference_run WHERE id IN ({})"
    rows = sql.select(query.format(sql.listed(set(unruled.values())))) if unruled else []
    policies = {pk: _policy(values) for pk, values in rows}
    for pair in pairs:
        transitions.advance(pair, policies[pair.run_id] if pair.pk in unruled else None)


def _hold_opposites(pairs: Sequence[Pair], was: dict[int, Entry]) -> None:
    """Opposite preferences are never both approved: the one that comes later waits for a lead."""
    rivals = [pair for pair in pairs if pair.flags & CONTRADICTION and pair.state == State.APPROVED]
    if not rivals:
        return
    stored = clashes.stored_like(rivals[0].project_id, (pair.fingerprint for pair in rivals))
    approved = {e.fingerprint for e in stored.values() if e.id not in was and e.state == State.APPROVED}
    approved |= {pair.fingerprint for pair in rivals}
    for pair in rivals:
        old = was[pair.pk]
        if pair.fingerprint ^ 1 in approved and (old.state, old.fingerprint) != (
            pair.state,
            pair.fingerprint,
        ):
            pair.ruling = Ruling.DISPUTED.value
            transitions.advance(pair, None)


def _store(
    pairs: Sequence[Pair],
    before: Sequence[tuple[Any, ...]],
    action: str,
    by: User | None,
    note: str | Mapping[int, str],
    run: Run | None,
) -> None:
    now = sql.time_value(timezone.now())
    rows, history, touched = [], [], set[int]()
    for pair, old in zip(pairs, before, strict=True):
        new = _values(pair)
        if new == old and by is None:
            continue
        changed = [index for index, value in enumerate(new) if value != old[index]]
        touched.update(changed)
        rows.append((new, pair.pk))
        # The check of a new revision goes on to change more, so undoing one needs all the old values.
        kept = range(len(DECIDED)) if new[0] != old[0] else changed
        undoable = by or action == "withdrawn"  # also by a command
        undo = sql.json_value({DECIDED[i]: old[i] for i in kept if i < len(DECIDED)}) if undoable else None
        text = note if isinstance(note, str) else note.get(pair.pk, "")
        history.append(
            (pair.pk, action, by and by.pk, run and run.pk, pair.state, pair.reasons, text, undo, now)
        )
    # Naming a column in an UPDATE rewrites its index entries, changed or not.
    if columns := sorted(touched):
        sql.update(
            Pair, [COLUMNS[i] for i in columns], [[*(new[i] for i in columns), pk] for new, pk in rows]
        )
    sql.insert(Decision, HISTORY, history)
