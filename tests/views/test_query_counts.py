"""The hot pages make no more queries as pairs are added."""

from unittest.mock import patch

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from preference.db import sql
from review import queue
from tests.building import doubtful, generate, load


def queries_of(request):
    # Plain SQL goes past Django's cursor.
    with (
        CaptureQueriesContext(connection) as captured,
        patch.object(sql, "_prepared", wraps=sql._prepared) as plain,
    ):
        assert request().status_code == 200
    return len(captured) + plain.call_count


@pytest.fixture
def growth(project):
    """The numbers of queries that `count` finds with few pairs, and with many more."""

    def measured(count):
        for numbers in (range(60), range(60, 400)):
            load(project, map(doubtful, numbers))
            yield count()

    return measured


def test_a_vote_with_the_next_card(growth, first, monkeypatch):
    monkeypatch.setattr(queue, "AUDIT_SHARE", 0)
    monkeypatch.setattr(queue, "GOLD_SHARE", 0)

    def vote():
        side = first.look().side_with("calm")
        return queries_of(lambda: first.send(side))

    few, many = growth(vote)
    assert 0 < many <= few < 30


@pytest.mark.parametrize("path", ["", "pairs/?state=in_review", "pairs/?q=lake", "pairs/?waiting=lead"])
def test_a_leads_page(growth, project, lead, path):
    generate(project, 20)
    few, many = growth(lambda: queries_of(lambda: lead.get(lead.home + path)))
    assert 0 < many <= few < 30
