"""Pairs with their text, evidence and scores, read in one pass for listings and exports."""

from collections import defaultdict
from collections.abc import Iterator
from tempfile import SpooledTemporaryFile
from typing import TYPE_CHECKING, Any, NamedTuple

import orjson
from django.conf import settings
from django.db.models import QuerySet

from preference.core.margins import far_apart, judged_margin
from preference.core.prompts import Prompt, messages_of
from preference.core.reasons import codes
from preference.core.schemas import Message
from preference.db import sql

if TYPE_CHECKING:
    from preference.models import Pair

BATCH = 200  # few enough to stay in the processor's cache
SPOOLED_BYTES = 2**20
PAIR_FIELDS = (
    "pk", "revision_id", "run_id", "document_id", "source", "split", "state", "reasons", "ruling", "defect",
    "margin", "length_ratio", "artifact_resistance", "preference_signal", "partner_id", "is_counterweight",
    "tag", "origin__answer_id", "origin__answer__model", "origin__is_correction",
)  # fmt: skip


class Record(NamedTuple):
    id: int
    revision_id: int
    run_id: int
    document_id: int | None
    source: int
    split: str
    state: str
    reasons: int
    ruling: str
    defect: str
    margin: str
    length_ratio: float | None
    artifact_resistance: float | None
    preference_signal: float | None
    partner_id: int | None
    is_counterweight: int
    tag: str
    answer_id: int | None  # of the real answer that it began as
    student: str | None
    is_correction: int | None
    spans: list[tuple[str, int, int, bool]]  # document, start, end, distractor; for generated pairs
    judge_scores: dict[str, float | None]
    external_id: str
    group: str
    open_book: int
    question: str
    chosen: str
    rejected: str
    turns: dict[str, Any] | None
    passages: list[str] | None
    layout: dict[str, Any] | None
    metadata: dict[str, Any] | None

    def prompt(self, passages: bool = True) -> list[Message]:
        turns = messages_of(self.turns, "prompt", self.question)
        return Prompt.stored(turns, self.passages, passages and bool(self.open_book), self.layout).rendered()

    def answers(self) -> tuple[list[Message], list[Message]]:
        return messages_of(self.turns, "chosen", self.chosen), messages_of(
            self.turns, "rejected", self.rejected
        )

    def provenance(self) -> dict[str, Any]:
        """Everything about the pair but its turns, and nothing private."""
        evidence: tuple[list[dict[str, Any]], ...] = ([], [])
        for index, text in enumerate(self.passages or ()):
            document, start, end, distractor = self.spans[index] if self.spans else (None, None, None, False)
            evidence[distractor].append(
                {"document": document, "start": start, "end": end, "text": text, "passage": index + 1}
            )
        signal = self.preference_signal
        judged = None if signal is None else judged_margin(signal).value
        return {
            "id": self.id,
            "external_id": self.external_id or None,
            "state": self.state,
            "reasons": codes(self.reasons),
            "ruling": self.ruling or None,
            "run": self.run_id,
            "split": self.split or None,
            "group": self.group or None,
            "evidence": evidence[0],
            "distractors": evidence[1],
            "rejected_defect": self.defect or None,
            "expected_preference_margin": self.margin or None,
            "judged_margin": judged,
            "margin_mismatch": judged is not None and far_apart(self.margin, judged),
            "length_ratio": self.length_ratio,
            "artifact_resistance": self.artifact_resistance,
            "preference_signal": signal,
            "judge_scores": self.judge_scores,
            "real_answer": self.answer_id
            and {"id": self.answer_id, "model": self.student or None, "corrected": bool(self.is_correction)},
            "counterweight_of": self.partner_id if self.is_counterweight else None,
        }

    def listed(self) -> dict[str, Any]:
        """A line of `knovaryn pairs`. An imported prompt stands as it was given."""
        chosen, rejected = self.answers()
        about = self.provenance()
        for span in about["evidence"] + about["distractors"]:
            span["title"], span["heading"] = (
                self.layout["sources"][span["passage"] - 1] if self.layout else ("", "")
            )
        return about | {
            "prompt_messages": self.prompt(passages=self.document_id is not None),
            "chosen_messages": chosen,
            "rejected_messages": rejected,
            "tag": self.tag or None,
            "metadata": self.metadata or {},
        }


def in_batches(pairs: "QuerySet[Pair]") -> Iterator[list[Record]]:
    return map(completed, snapshot(pairs))


def snapshot(pairs: "QuerySet[Pair]") -> Iterator[bytes]:
    """Batches of the pairs' own fields, as of one moment however long the reader takes."""
    # Read to the end first, because SQLite can't empty its log while a query is open.
    with SpooledTemporaryFile(SPOOLED_BYTES, dir=str(settings.KNOVARYN_HOME)) as spool:
        for batch in sql.stream(pairs.values_list(*PAIR_FIELDS), BATCH):
            spool.write(orjson.dumps(batch, option=orjson.OPT_APPEND_NEWLINE))
        spool.seek(0)
        yield from spool


def completed(batch: bytes) -> list[Record]:
    """With the texts, which never change. A pair that has been deleted is left out."""
    rows, loads = {row[1]: row for row in orjson.loads(batch)}, orjson.loads
    revisions = sql.listed(rows)
    spans, scores = defaultdict(list), defaultdict[int, dict[str, float | None]](dict)
    if generated := [row[0] for row in rows.values() if row[3]]:
        for pk, name, start, end, distractor in sql.select(SPANS.format(sql.listed(generated))):
            spans[pk].append((name, start, end, bool(distractor)))
    for revision_id, judge, signal in sql.select(SCORES.format(revisions)):
        scores[revision_id][judge] = signal
    for pk, turns, passages, layout, metadata, *texts in sql.select(TEXTS.format(revisions)):
        row = rows[pk]
        row += spans[row[0]], scores[pk]
        row += texts
        row += turns and loads(turns), passages and loads(passages)
        row += layout and loads(layout), metadata and loads(metadata)
    return [Record._make(row) for row in rows.values() if len(row) == len(Record._fields)]


# JSON as text, for a parser several times as fast as the driver's.
TEXTS = """
    SELECT id, CAST(turns AS text), CAST(passages AS text), CAST(layout AS text), CAST(metadata AS text),
        external_id, "group", open_book, question, chosen, rejected
    FROM preference_revision WHERE id IN ({})
"""
SPANS = """
    SELECT e.pair_id, d.name, s.start, s."end", e.distractor FROM preference_evidence e
    JOIN preference_span s ON s.id = e.span_id JOIN preference_document d ON d.id = s.document_id
    WHERE e.pair_id IN ({}) ORDER BY e.pair_id, e.number
"""
SCORES = (
    "SELECT revision_id, judge, signal FROM preference_judgescore WHERE revision_id IN ({}) ORDER BY 1, 2"
)
