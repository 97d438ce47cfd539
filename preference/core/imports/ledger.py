"""What must be remembered while a file is read. It is kept on disk, so memory stays flat."""

import pickle
import sqlite3
from collections.abc import Iterator

import orjson
from xxhash import xxh3_64_intdigest

from preference.core.digests import digest
from preference.core.imports.rows import ImportedPair, SkippedRow
from preference.core.imports.shapes import Completion, Draft

SCHEMA = """
    PRAGMA journal_mode = OFF;
    PRAGMA cache_size = -24000;
    CREATE TABLE seen (content INTEGER PRIMARY KEY, repeats INTEGER);
    CREATE TABLE waiting (prompt INTEGER, desirable INTEGER, line INTEGER, draft BLOB);
    CREATE INDEX by_prompt ON waiting (prompt, desirable);
    BEGIN;
"""
UNPAIRED = "no row with the same prompt has the opposite label"


def _fingerprint(value: object) -> int:
    return xxh3_64_intdigest(orjson.dumps(value)) >> 1


class Ledger:
    def __init__(self) -> None:
        # An empty name is a private file that SQLite removes itself, even after a crash.
        self._database = sqlite3.connect("", isolation_level=None, check_same_thread=False)
        self._database.executescript(SCHEMA)

    def close(self) -> None:
        self._database.close()

    def enter(self, line: int, draft: Draft) -> ImportedPair:
        # Metadata is left out: a number in JSON is text in CSV.
        content = _fingerprint(draft[: Draft._fields.index("metadata")])
        repeats = 0
        if not self._database.execute("INSERT OR IGNORE INTO seen VALUES (?, 0)", (content,)).rowcount:
            counting = "UPDATE seen SET repeats = repeats + 1 WHERE content = ? RETURNING repeats"
            [(repeats,)] = self._database.execute(counting, (content,))
        return ImportedPair(line, digest(f"{content} {repeats}"), *draft)

    def pair_up(self, line: int, completion: Completion) -> ImportedPair | None:
        """Joins a completion with the earliest one still waiting that has its prompt and the other label."""
        desirable, draft = completion
        prompt = _fingerprint((draft.prompt, draft.evidence))
        partner = self._database.execute(
            "SELECT rowid, line, draft FROM waiting WHERE prompt = ? AND desirable = ? "
            "ORDER BY rowid LIMIT 1",
            (prompt, not desirable),
        ).fetchone()
        if partner is None:
            row = (prompt, desirable, line, pickle.dumps(draft))
            self._database.execute("INSERT INTO waiting VALUES (?, ?, ?, ?)", row)
            return None
        self._database.execute("DELETE FROM waiting WHERE rowid = ?", partner[:1])
        earlier: Draft = pickle.loads(partner[2])
        good, bad = (draft, earlier) if desirable else (earlier, draft)
        differing = {
            f"rejected_{key}": v for key, v in bad.metadata.items() if good.metadata.get(key, v) != v
        }
        pair = good._replace(
            rejected=bad.chosen,
            defect=bad.defect or good.defect,
            metadata=bad.metadata | good.metadata | differing,
            trimmed=good.trimmed + bad.trimmed,
        )
        return self.enter(partner[1], pair)

    def unpaired(self) -> Iterator[SkippedRow]:
        for line, desirable in self._database.execute("SELECT line, desirable FROM waiting ORDER BY rowid"):
            yield SkippedRow(line, UNPAIRED, f"labelled {'true' if desirable else 'false'}")
