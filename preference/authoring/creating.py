"""Storing new pairs, generated or imported, and sending them to be checked."""

from collections import Counter
from collections.abc import Sequence
from operator import attrgetter

from preference.checking import checks
from preference.core.fingerprints import draw_of
from preference.core.new_pairs import NewPair
from preference.db import sql
from preference.models import Pair, Revision, Run
from preference.pairs import search, states, tallies
from preference.pairs.clashes import Entry

PAIR_COLUMNS = [column.attname for column in Pair._meta.concrete_fields]
REVISION_COLUMNS = (
    "id", "pair_id", "external_id", "group", "open_book", "note",
    "question", "chosen", "rejected", "turns", "passages", "layout", "metadata",
)  # fmt: skip
Texts = dict[int, tuple[int, int]]  # by identity, the ids of a pair and of its revision


def store_texts(new: Sequence[NewPair]) -> Texts:
    """The slowest part of `store`. It can go before it, inside `preparing_in_bulk`."""
    ids = list(zip(sql.reserve_ids(Pair, len(new)), sql.reserve_ids(Revision, len(new)), strict=True))
    rows = [
        (revision_id, pk, one.external_id, one.group, one.prompt.open_book, one.note, *one.texts)
        for one, (pk, revision_id) in zip(new, ids, strict=True)
    ]
    sql.insert(Revision, REVISION_COLUMNS, rows)
    search.merge_segments(len(rows))
    return dict(zip([one.identity for one in new], ids, strict=True))


def store(
    run: Run, new: Sequence[NewPair], first_position: int, check: bool = True, texts: Texts | None = None
) -> dict[int, int]:
    """Inside `jobs.storing`. Returns the new pairs' ids by identity; one that is there is left out."""
    there = dict(sql.lookup(Pair, run.project_id, "identity", (one.identity for one in new), "id"))
    fresh = {
        one.identity: one for one in new if one.identity not in there and one.counterweight_of not in there
    }
    if texts is None:
        texts = store_texts(list(fresh.values()))
    elif surplus := [texts[identity][1] for identity in texts.keys() - fresh.keys()]:
        Revision.objects.filter(pk__in=surplus).delete()
    ids = {identity: texts[identity][0] for identity in fresh}
    partners = {one.identity: of for one in fresh.values() if (of := one.counterweight_of) in ids}
    partners |= {partner: identity for identity, partner in partners.items() if partner is not None}
    entries = [Entry(*texts[identity], one.fingerprint) for identity, one in fresh.items()]
    flags = states.admit(run.project_id, entries)

    pair, values = Pair(project_id=run.project_id, run_id=run.pk), attrgetter(*PAIR_COLUMNS)
    # One instance is filled again for each row; making a model instance costs more than storing it.
    fields = pair.__dict__
    pairs, counted = [], []
    for position, one in enumerate(fresh.values(), first_position):
        pk, revision_id = texts[one.identity]
        partner = partners.get(one.identity)
        fields.update(
            id=pk,
            position=position,
            revision_id=revision_id,
            document_id=one.document_id,
            identity=one.identity,
            fingerprint=one.fingerprint,
            draw=draw_of(one.fingerprint),
            source=one.source,
            split=one.split,
            partner_id=None if partner is None else ids[partner],
            is_counterweight=partner is not None and one.counterweight_of is not None,
            defect=one.defect,
            margin=one.margin,
            tag=one.tag,
            flags=flags[pk] | one.flags,
        )
        pairs.append(values(pair))
        counted += tallies.keys_of(pair)
    sql.insert(Pair, PAIR_COLUMNS, pairs)
    tallies.record(Counter(counted))
    if check:
        checks.enqueue(run, list(ids.values()), run.judges)
    return ids
