import pytest

from preference.models import Pair
from review.models import Assignment
from tests.building import Person, decide, doubtful, listed, load, row, work


def only(project):
    (pair,) = listed(project)
    return pair


def test_votes_are_stored_by_answer_whichever_side_it_was_on(project, first):
    load(project, map(doubtful, range(30)))
    for _ in range(30):
        first.prefer("calm")
    assert {pair["state"] for pair in listed(project)} == {"approved"}
    assert set(Assignment.objects.values_list("flipped", "verdict")) == {(True, "chosen"), (False, "chosen")}
    assert "All done" in first.page


def test_one_vote_against_disputes_and_a_second_swaps_and_drops_the_label(project, first, second):
    load(project, [doubtful(1, rejected_defect="irrelevant_detail")])
    first.prefer("grey")
    assert only(project)["state"] == "disputed"
    assert not first.token
    second.prefer("grey")
    assert only(project)["state"] == "checking"
    work()
    pair = only(project)
    assert (pair["state"], pair["rejected_defect"]) == ("approved", None)
    assert "grey" in pair["chosen_messages"][0]["content"]


def test_split_votes_wait_for_a_lead_who_sees_them_all(project, first, second, lead):
    load(project, [doubtful(1)], votes_per_pair=2)
    first.prefer("calm")
    assert only(project)["state"] == "in_review"
    second.prefer("grey")
    pair = project.pairs.waiting_for_lead().get(state="disputed")
    page = lead.get(pair.get_absolute_url()).text
    assert "The chosen answer" in page and "The rejected answer" in page
    lead.post(pair.get_absolute_url(), {"action": "approve", "revision": pair.revision_id})
    assert only(project)["state"] == "approved"


@pytest.mark.parametrize("verdict", ["both_good", "both_bad"])
def test_a_tie_is_never_approved(project, first, verdict):
    load(project, [doubtful(1)])
    first.look().send(verdict)
    assert (only(project)["state"], only(project)["ruling"]) == ("rejected", verdict)


def test_a_repeated_request_counts_once_and_never_lands_on_the_next_card(project, first):
    load(project, map(doubtful, range(2)))
    card, side = first.look().token, first.side_with("calm")
    first.send(side, card)
    first.send(side, card)
    assert "already answered" in first.attribute("said")
    assert sorted(pair["state"] for pair in listed(project)) == ["approved", "in_review"]


def test_nobody_votes_with_somebody_elses_card(project, first, second):
    load(project, [doubtful(1)])
    assert second.send("left", first.look().token).status_code == 409
    assert only(project)["state"] == "in_review"


BOLD = {"chosen": "Lake 1 lies **calm** under the hills."}


@pytest.mark.parametrize(("answer", "state"), [("keep", "approved"), ("drop", "rejected")])
def test_a_giveaway_needs_a_second_step_that_names_the_cue(project, first, answer, state):
    load(project, [doubtful(1, **BOLD)])
    assert "emphasis" not in first.look().page
    first.prefer("calm")
    assert "emphasis" in first.page
    assert only(project)["state"] == "in_review"
    first.send(answer)
    assert only(project)["state"] == state


def test_only_a_lead_releases_sensitive_data(project, first, lead):
    load(project, [doubtful(1, prompt="Card 4111 1111 1111 1111 paid. Describe the lake.")])
    first.prefer("calm")
    pair = project.pairs.waiting_for_lead().get(state="in_review")
    lead.post(pair.get_absolute_url(), {"action": "approve", "revision": pair.revision_id})
    assert only(project)["state"] == "approved"


def test_nobody_lifts_a_hard_fault(project, lead):
    load(
        project,
        [doubtful(1, chosen="<think>Hm.</think>It is calm.", rejected="<think>Hm.</think>It is grey.")],
    )
    pair = project.pairs.get()
    for action in ("approve", "review"):
        reply = lead.post(pair.get_absolute_url(), {"action": action, "revision": pair.revision_id})
        assert "No decision lifts this: an answer shows a model" in reply.text
    assert only(project)["state"] == "rejected"


def test_a_note_takes_the_pair_from_the_queue_to_a_lead(project, first, second, lead):
    load(project, [doubtful(1)])
    first.look().send("lead", note="Which lake <b>is</b> this?")
    assert not second.look().token
    page = lead.get(project.pairs.waiting_for_lead().get().get_absolute_url()).text
    assert "Which lake &lt;b&gt;is&lt;/b&gt; this?" in page


def test_an_edit_is_a_new_revision_that_is_checked_again(project, first):
    load(project, [row(1, chosen=row(1)["chosen"].replace("400 hours", "**400 hours**"))])
    side = first.look().side_with("400")
    other = "left" if side == "right" else "right"
    first.send("edit", **{side: row(1)["chosen"], other: row(1)["rejected"]})
    work()
    assert (only(project)["state"], project.pairs.get().revisions.count()) == ("approved", 2)


def test_an_edit_never_overwrites_somebody_elses(project, first, second):
    load(project, [doubtful(1)], votes_per_pair=2)
    first.look(), second.look()
    first.send("edit", left="The lake is deep.", right="The lake is wide.")
    reply = second.send("edit", left="The lake is cold.", right="The lake is warm.")
    assert (reply.status_code, project.pairs.get().revisions.count()) == (409, 2)
    second.send("left")
    assert "doesn&#39;t count" in second.attribute("said")


def test_undo_goes_back_through_several_votes(project, first):
    load(project, map(doubtful, range(3)))
    cards = []
    for text in ("calm", "grey"):
        cards.append(first.look().token)
        first.prefer(text)
    for card in reversed(cards):
        first.send("undo")
        assert first.token == card
    assert set(Pair.objects.values_list("state", "ruling", "seats")) == {("in_review", "", 1)}
    assert sum(Pair.objects.values_list("taken", flat=True)) == 1


def test_undo_of_the_vote_that_swapped_brings_back_text_and_label(project, first, second):
    load(project, [doubtful(1, rejected_defect="irrelevant_detail")])
    first.prefer("grey")
    before = only(project)
    second.prefer("grey")
    work()
    assert second.send("undo").status_code == 200
    assert only(project) == before


def test_undo_is_refused_once_somebody_has_built_on_the_vote(project, first, second):
    load(project, [doubtful(1)])
    first.prefer("grey")
    second.prefer("calm")
    assert first.send("undo").status_code == 409
    assert only(project)["state"] == "disputed"


def test_a_voter_can_correct_the_defect_label_afterwards(project, first):
    load(project, [doubtful(1, rejected_defect="irrelevant_detail")])
    first.prefer("calm")
    first.post(f"{first.home}review/why/", {"card": first.attribute("last")})
    first.send("relabel", defect="unsupported_inference")
    assert only(project)["rejected_defect"] == "unsupported_inference"


def test_three_seats_take_three_different_people(project):
    load(project, [doubtful(1)], votes_per_pair=3)
    people = [Person(f"p{number}", project).look() for number in range(4)]
    assert [bool(person.token) for person in people] == [True, True, True, False]
    for person in people[:3]:
        assert only(project)["state"] == "in_review"
        person.prefer("calm")
    assert only(project)["state"] == "approved"


def test_an_edit_doesnt_end_a_review_that_a_lead_asked_for(project, first, lead):
    load(project, [row(1)])
    pair = project.pairs.get()
    lead.post(pair.get_absolute_url(), {"action": "review", "revision": pair.revision_id})
    texts = {
        first.look().side_with("400"): row(1)["chosen"],
        first.side_with("600"): row(1)["chosen"].replace("400", "700"),
    }
    first.send("edit", **texts)
    work()
    assert only(project)["state"] == "in_review"


def test_votes_cant_approve_both_halves_of_a_contradiction(project, first, second):
    load(project, [doubtful(1), doubtful(1, chosen=doubtful(1)["rejected"], rejected=doubtful(1)["chosen"])])
    first.look(), second.look()
    for person in (first, second):
        person.send("right" if Assignment.objects.get(token=person.token).flipped else "left")
    assert sorted(pair["state"] for pair in listed(project)) == ["approved", "disputed"]


def test_a_swap_keeps_what_a_lead_had_lifted(project, first, second, lead):
    load(project, [doubtful(1, rejected="Lake 1 lies grey under the very old green hills.")])
    pair = project.pairs.get(state="rejected")
    lead.post(pair.get_absolute_url(), {"action": "review", "revision": pair.revision_id})
    first.prefer("grey"), second.prefer("grey")
    work()
    assert only(project)["state"] == "approved"


def test_undo_brings_the_pair_back_after_the_queue_was_narrowed_to_another_run(project, first):
    load(project, [doubtful(1)])
    card = first.look().token
    first.prefer("calm")
    run = load(project, [doubtful(2)])
    assert "lake 2" in first.look(f"?run={run.pk}").page
    page = first.post(f"{first.home}review/?run={run.pk}", {"action": "undo", "card": card}).text
    assert "Here is that pair again" in page and "lake 1" in page and "lake 2" not in page


@pytest.mark.parametrize(
    ("rejected", "cause"),
    [
        ("Grey.", "one answer is much longer"),
        (doubtful(2)["chosen"], "the same"),
        ("", "an earlier pair has"),
    ],
)
def test_a_voters_edit_that_would_reject_the_pair_is_refused_with_the_cause(project, first, rejected, cause):
    twin = doubtful(2, id="twin", rejected="Lake 2 lies dark under the hills.")
    load(project, [doubtful(2), twin])
    texts = {
        first.look().side_with("calm"): twin["chosen"],
        first.side_with("grey"): rejected or twin["rejected"],
    }
    reply = first.send("edit", **texts)
    assert reply.status_code == 409 and cause in reply.text
    first.prefer("calm")
    assert listed(project)[0]["state"] == "approved"


def test_a_lead_is_told_when_an_edit_breaks_the_band(project, lead):
    pair = load(project, [doubtful(1)]).pairs.get()
    page = decide(lead, pair, "edit", chosen=doubtful(1)["chosen"], rejected="Grey.")
    assert "gets the pair rejected: one answer is much longer" in page
    assert only(project)["state"] == "rejected"


def test_the_note_that_goes_with_a_swap_is_kept(project, lead):
    pair = load(project, [doubtful(1)]).pairs.get()
    assert "The lake is grey in winter." in decide(lead, pair, "swap", note="The lake is grey in winter.")
