"""Storing the pairs that began as real answers."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from preference.authoring import creating
from preference.core.digests import digest
from preference.core.generation.corrector.edits import Contrast
from preference.core.new_pairs import NewPair
from preference.db import sql
from preference.documents.current_spans import spans_in_use
from preference.models import Evidence, Origin, RealAnswer, Run

POSITIONS_AN_ANSWER = 64


class Made(NamedTuple):
    answer: RealAnswer
    pair: Contrast
    is_correction: bool = True
    counterweight_of: int | None = None  # its partner's place in the same list


def store(run: Run, made: Sequence[Made], check: bool = True, without: Collection[int] = ()) -> list[int]:
    """Inside `writing`. Returns the ids of the new pairs. Answers `without` a row or a passage give none."""
    spans = {
        answer.pk: None if answer.pk in without else spans_in_use(answer.spans)
        for answer in {one.answer for one in made}
    }
    identities = [digest("real", str(one.answer.prompt.rendered()), *one.pair[:2]) for one in made]
    kept = {
        identity: one
        for identity, one in zip(identities, made, strict=True)
        if spans[one.answer.pk] is not None
        and (one.counterweight_of is None or spans[made[one.counterweight_of].answer.pk] is not None)
    }
    new = [
        NewPair(
            identity=identity,
            prompt=answer.prompt,
            chosen=[{"role": "assistant", "content": pair.chosen}],
            rejected=[{"role": "assistant", "content": pair.rejected}],
            defect=pair.defect.value,
            margin=pair.margin.value,
            source=answer.source,
            split=answer.split,
            document_id=next((span.document_id for span in spans[answer.pk] or ()), None),
            counterweight_of=None if partner is None else identities[partner],
            external_id=answer.external_id,
            group=answer.group,
            note=pair.note,
        )
        for identity, (answer, pair, _, partner) in kept.items()
    ]
    first = POSITIONS_AN_ANSWER * min((one.answer.pk for one in made if one.is_correction), default=0)
    ids = creating.store(run, new, first, check)
    origins = [
        (pk, kept[key].answer.pk, kept[key].is_correction, kept[key].pair.declines) for key, pk in ids.items()
    ]
    sql.insert(Origin, ("pair_id", "answer_id", "is_correction", "declines"), origins)
    evidence = [
        (pk, span.pk, number, False)
        for key, pk in ids.items()
        for number, span in enumerate(spans[kept[key].answer.pk] or (), 1)
    ]
    sql.insert(Evidence, ("pair_id", "span_id", "number", "distractor"), evidence)
    return list(ids.values())
