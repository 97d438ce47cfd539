from concurrent.futures import ThreadPoolExecutor

from tests.installation import eventually
from tests.system.work import Visitor, add_annotators, count, fill_queue, query, rows_file, stored_votes


def test_eight_annotators_overfill_no_seat_and_lose_no_vote(installation):
    fill_queue(installation, 120, "--set", "votes_per_pair=2")
    names = add_annotators(installation, 8)
    server = installation.serve()
    with ThreadPoolExecutor(8) as threads:
        visitors = list(threads.map(lambda name: Visitor(installation.url, name), names))
        votes = list(threads.map(lambda visitor: list(iter(visitor.vote, None)), visitors))

    assert all(votes), "each of them got a share"
    assert sorted(token for tokens in votes for token in tokens) == sorted(stored_votes(installation))
    per_pair = query(installation, "SELECT count(*) FROM review_assignment GROUP BY pair_id")
    assert per_pair == [(2,)] * 120
    assert count(installation, "preference_pair WHERE state = 'approved'") == 120
    assert server.log.read_text().endswith("Ctrl-C stops it.\n")


def test_voting_goes_on_during_a_large_import(installation):
    fill_queue(installation, 1000)
    installation.add_user("ada", "docs", "annotator")
    installation.serve()
    visitor = Visitor(installation.url, "ada")
    command = installation.start("import", "docs", rows_file(installation, 12_000))
    eventually(lambda: count(installation, "preference_pair") > 1000)

    votes = set()
    while command.poll() is None and len(votes) < 30:
        votes.add(visitor.vote())
    assert command.poll() is None, "the votes waited for the import"
    assert command.wait(120) == 0
    assert votes == stored_votes(installation)
    assert count(installation, "preference_pair WHERE state = 'checking'") == 0
    assert count(installation, "preference_pair") == 13_000
