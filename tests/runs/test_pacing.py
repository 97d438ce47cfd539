from contextlib import ExitStack
from fcntl import LOCK_SH

import pytest
from django.db import connection

from preference.authoring import creating
from preference.checking import checks
from preference.core.new_pairs import NewPair
from preference.core.prompts import Prompt
from preference.core.splits.rows import SplitRow
from preference.db import locks
from preference.documents import splits
from preference.imports import importing
from preference.models import Decision, Revision
from preference.projects import catalog
from preference.runs import pacing
from tests.answers.logs import logged, write
from tests.building import command, doubtful, load, row, work


def test_an_import_beside_voters_takes_small_steps_and_gives_the_same_pairs(project, lead, monkeypatch):
    rows = [*map(row, range(7)), {"prompt": "No answers"}, row(3), *map(doubtful, range(6))]
    sizes, enqueue = [], checks.enqueue
    monkeypatch.setitem(pacing.ROWS_BESIDE_VOTERS, connection.vendor, 4)
    monkeypatch.setattr(checks, "enqueue", lambda *given: (sizes.append(len(given[1])), enqueue(*given)))

    def imported(into):
        run = load(into, rows)
        return run.report, list(run.pairs.order_by("position").values_list("identity", "split", "reasons"))

    alone = imported(catalog.create("alone"))
    lead.look()
    assert imported(project) == alone
    assert sizes == [14, 4, 3, 4, 3]


def test_checks_that_are_stored_in_parts_go_on_after_the_last_part(project, lead, monkeypatch):
    lead.look()
    monkeypatch.setitem(pacing.ROWS_BESIDE_VOTERS, connection.vendor, 4)
    parts, store = [], checks._store

    def interrupted_once(results, models):
        parts.append(len(results.found))
        if len(parts) == 2:
            raise KeyboardInterrupt
        store(results, models)

    monkeypatch.setattr(checks, "_store", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        load(project, map(row, range(10)))
    work()
    assert parts == [4, 4, 4, 2]  # one job, although the pairs came in three parts
    assert Decision.objects.count() == project.pairs.approved().count() == 10


def test_splits_are_drawn_again_when_another_writer_has_placed_a_key(project):
    def asking(number):
        return SplitRow.of([{"role": "user", "content": f"Question {number}?"}])

    rows = [*map(asking, range(40))]
    planned, draw = splits.Draw(project, rows)._splits, splits.Draw(project, rows)
    assert draw.keep(20) == planned[:20]
    with splits.remembering(project, []) as (known, _):
        known[rows[30].question] = other = "test" if planned[30] == "train" else "train"
    assert draw.keep(20)[10] == other


def test_a_pair_that_came_in_while_its_text_was_stored_is_not_doubled(project):
    run = load(project, [row(1)])
    turns = [{"role": "user", "content": "Again?"}]
    new = [NewPair(run.pairs.get().identity, Prompt(turns), turns, turns, "", "")]
    with locks.writing(project.pk):
        assert creating.store(run, new, 1, texts=creating.store_texts(new)) == {}
    assert Revision.objects.count() == 1


def test_a_file_that_another_process_reads_gives_the_same_pairs_and_problems(db, monkeypatch):
    def imported(name):
        project = catalog.create(name)
        good, unknown = load(project, [*map(row, range(5)), {"prompt": "?"}]), load(project, [{"a": "b"}])
        assert unknown.report["problems"][0]["fields"] == ["a"]
        return (
            good.report,
            unknown.report,
            list(good.pairs.values_list("fingerprint", "split").order_by("pk")),
        )

    here = imported("here")
    monkeypatch.setattr(importing, "LARGE_BYTES", 0)
    assert imported("there") == here


def test_a_log_beside_voters_gives_the_same_answers(project, lead, monkeypatch, tmp_path):
    log = write(tmp_path / "log.jsonl", [logged(1), {"prompt": ""}, *(logged(n, group="") for n in range(9))])
    monkeypatch.setitem(pacing.ROWS_BESIDE_VOTERS, connection.vendor, 4)

    def imported(into):
        command("correct", into.name, log)
        answers = into.answers.order_by("pk").values_list("external_id", "split")
        return into.runs.get().report, list(answers)

    alone = imported(catalog.create("alone"))
    lead.look()
    assert imported(project) == alone
    assert len(alone[1]) == 10


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL's locks have a queue")
def test_a_job_lets_a_waiting_vote_go_first(project, monkeypatch):
    order = []
    with ExitStack() as waiting:
        waiting.enter_context(locks.file_lock("waiting.lock", LOCK_SH))
        monkeypatch.setattr(locks, "GIVES_WAY_SECONDS", 60)
        monkeypatch.setattr(locks.time, "sleep", lambda _: (order.append("vote"), waiting.close()))
        with locks.writing_in_bulk(project.pk):
            order.append("job")
    assert order == ["vote", "job"]
