import html
import json
import re
from collections import Counter
from random import Random

from preference.checking import measures, rechecks, rerouting
from preference.core.digests import digest
from preference.core.fingerprints import draw_of
from preference.core.intervals import wilson
from preference.generation import missing
from preference.models import Pair, Run, RunKind, Tally
from preference.pairs import browsing, tallies
from preference.pairs.browsing import Filters
from preference.views.forms import SettingsForm
from review import adjudication, answer_queue, audit, queue, votes
from tests.building import Person, add_text, command, doubtful, generate, listed, load, row, work
from tests.scripted_server import manual


def mixed(project):
    generate(project, 60, audit_sample=0.3)
    swapped = [row(n, chosen=row(n)["rejected"], rejected=row(n)["chosen"]) for n in range(3)]
    bold = [doubtful(n, chosen=f"Lake {n} lies **calm** under the hills.") for n in range(20, 24)]
    load(project, [*map(doubtful, range(8)), *swapped, *bold, doubtful(9, rejected="Grey."), row(8), row(8)])


def test_tallies_and_seats_stay_true_whatever_people_do_in_the_pages(project, lead):
    rng = Random(0)
    mixed(project)
    people = [Person(f"p{number}", project) for number in range(3)]
    for _ in range(120):
        person, lot = rng.choice(people), rng.random()
        if lot < 0.1:
            pair = rng.choice(project.pairs.all())
            lead.post(
                pair.get_absolute_url(),
                {"action": rng.choice(list(adjudication.ACTIONS)), "revision": pair.revision_id},
            )
        elif lot < 0.15:
            work()
        elif lot < 0.3 and person.attribute("last"):
            person.send("undo")
        elif not person.token:
            person.look()
        else:
            step = 'data-action="keep"' in person.page
            actions = (
                ["keep", "drop", "edit"]
                if step
                else ["left", "right"] * 4 + ["both_good", "skip", "lead", "edit"]
            )
            assert person.send(
                rng.choice(actions), left=f"Left {lot}.", right=f"Right {lot}."
            ).status_code in (200, 409)
    work()
    assert project.pairs.exclude(ruling="").count() > 10
    stored = Counter({(t.run_id, t.facet, t.value, t.state): t.count for t in Tally.objects.exclude(count=0)})
    assert stored == tallies.count(Pair.objects.all())
    for pair in Pair.objects.all():
        seated = pair.assignments.filter(revision=pair.revision_id, status__in=["held", "step", "voted"])
        assert pair.taken == seated.exclude(kind="gold").count()
        assert not pair.seats or pair.taken <= pair.seats
        assert pair.state != "checking"


def test_every_number_on_the_overview_links_to_that_many_pairs(project, lead, first):
    mixed(project)
    for _ in range(25):
        first.look().send("keep" if 'data-action="keep"' in first.page else "left")
    page = lead.get(lead.home).text
    counted = re.findall(r'href="[^"?]*pairs/\?([^"]*)"(?: aria-label="(?:[^":]*: )?|>)(\d+)\b', page)
    assert len(counted) > 40
    for query, count in counted:
        filters = Filters.read(dict(part.split("=") for part in html.unescape(query).split("&") if part))
        assert (query, filters.pairs(project).count(), filters.count(project)[0]) == (
            query,
            int(count),
            int(count),
        )


def test_a_count_by_score_is_exact_or_says_that_there_are_more(project, monkeypatch):
    load(project, map(row, range(12)))
    ids, filters = (
        list(project.pairs.order_by("pk").values_list("pk", flat=True)),
        Filters(length_ratio_to=1.02),
    )
    assert filters.count(project, ids[8]) == (12, True)
    monkeypatch.setattr(browsing, "COUNTED_BEYOND", 3)
    assert filters.count(project, ids[8]) == (6, False)
    assert filters.count(project, ids[2]) == (12, True)
    assert Filters(length_ratio_to=1.05).count(project, ids[8]) == (12, True)


def test_the_stored_probe_follows_the_approved_pairs(project, lead):
    load(project, map(row, range(3)))
    assert audit.probe(project)["pairs"] == 3
    pair = project.pairs.first()
    adjudication.decide(pair, pair.revision_id, "reject", lead.user)
    assert audit.probe(project)["pairs"] == 2
    load(project, [row(7), row(8)])
    assert audit.probe(project)["pairs"] == 4


def test_the_audit_says_how_many_pairs_people_ruled_on(project, lead, first):
    load(project, map(doubtful, range(3)))
    first.prefer("calm")
    for shown in (command("audit", "docs"), lead.get(lead.home).text):
        assert "People have ruled on 1 of them." in shown


def test_the_error_rate_is_not_measured_until_the_audit_sample_has_votes(project, first):
    load(project, [doubtful(1)])
    first.prefer("grey")
    load(project, map(row, range(4)), audit_sample=1)
    assert "not measured" in command("audit", "docs")
    for text in ("600", "400", "400"):
        first.prefer(text)
    report = json.loads(command("audit", "docs", "--json"))
    assert (report["error_rate"]["votes"], report["error_rate"]["wrong"]) == (3, 1)
    assert report["judges"] == {"rules": {"agrees": 2, "differs": 1, "abstains": 1}}
    assert report["blind_probe"]["surface"] is None


def test_the_interval_covers_planted_wrong_labels_about_95_times_in_100():
    rng, covered = Random(0), 0
    for trial in range(400):
        share = rng.uniform(0.02, 0.3)
        wrong = [rng.random() < share for _ in range(2000)]
        sample = [bad for number, bad in enumerate(wrong) if draw_of(digest(f"{trial} {number}")) < 0.05]
        low, high = wilson(sum(sample) / len(sample), len(sample))
        covered += low <= sum(wrong) / len(wrong) <= high
    assert 0.93 <= covered / 400 <= 0.98


def test_votes_on_the_audit_sample_find_the_planted_share(project, first):
    load(project, map(row, range(1000)), audit_sample=0.15)
    planted = set(project.pairs.filter(revision__external_id__endswith="7").values_list("pk", flat=True))
    while card := answer_queue.next_card(project, first.user, queue.Narrowing()):
        votes.cast(
            project, first.user, card.token, "left" if card.flipped == (card.pair_id in planted) else "right"
        )
    rate = measures.error_rate(tallies.Counts(project))
    assert 110 < rate["votes"] < 190
    assert rate["wrong"] == project.pairs.filter(pk__in=planted).exclude(ruling="").count()
    assert rate["interval"][0] < 0.1 < rate["interval"][1]


def test_what_if_foretells_what_applying_does_and_peoples_decisions_stand(project, lead, first):
    longer = "Lake {} lies grey under the old hills."
    load(project, [doubtful(n, rejected=longer.format(n)) for n in range(6)])
    first.prefer("calm")
    trial = rerouting.try_changes(project, {"length_ratio_min": 0.95})
    move = ("in_review", "rejected")
    assert (trial.moves, trial.votes) == ({move: 5}, {move: (1, 1)})
    rerouting.apply(project, project.policy.changed({"length_ratio_min": 0.95}), lead.user)
    work()
    assert Counter(pair["state"] for pair in listed(project)) == {"rejected": 5, "approved": 1}
    assert Run.objects.first().frozen_policy["length_ratio_min"] == 0.8


def test_a_what_if_count_opens_its_pairs_and_changes_nothing(project, lead):
    load(project, [doubtful(1), doubtful(2, rejected="Lake 2 lies grey under the old hills."), row(3)])
    form = SettingsForm(project, None)
    given = {field.name: field.value() or "" for field in form} | {"length_ratio_min": 0.95}
    table = lead.post(f"{lead.home}settings/", given, headers={"HX-Request": "true"}).text
    (address,) = re.findall(r'href="([^"]+)"', table)
    page = lead.get(html.unescape(address)).text
    assert "Describe lake 2." in page and "lake 1" not in page and "P3" not in page
    assert not project.pairs.filter(state="rejected").exists()
    assert lead.get(f"{lead.home}settings/moving/?length_ratio_min=wide").status_code < 500


def test_the_audit_command_says_what_waits_for_people_and_where(project, lead):
    load(project, [doubtful(1), doubtful(2)])
    assert "2 pairs for votes, in the Review tab" in command("audit", "docs")
    lead.prefer("grey")
    printed = command("audit", "docs")
    assert "1 pair for votes" in printed and "1 disputed pair for a second person" in printed
    assert "knovaryn user add NAME --project docs" in printed


def test_a_later_judge_leaves_peoples_decisions_alone(project, lead):
    load(project, [row(1), row(2)])
    pair = project.pairs.first()
    adjudication.decide(pair, pair.revision_id, "reject", lead.user)
    rechecks.start(project, ["rules"], lead.user)
    work()
    assert [pair["state"] for pair in listed(project)] == ["rejected", "approved"]


def test_what_is_offered_as_missing_is_what_is_made_and_is_not_asked_for_again(project, lead):
    add_text(project, manual(30))  # it has no warning, so it can't carry unsafe_compliance
    generate(project, 40, defects="citation_mismatch")
    short, offered = missing.shortfall(project), missing.offer(project)
    assert "unsafe_compliance" in short and "unsafe_compliance" not in offered and len(offered) > 2
    assert all(count <= short[name] + 1 for name, count in offered.items() if name != "unsupported_inference")
    assert "Generate what is missing" in lead.get(f"{lead.home}missing/").text
    lead.post(f"{lead.home}missing/")
    work()
    assert Counter(Run.objects.latest("pk").pairs.values_list("defect", flat=True)) == offered
    assert "Generate what is missing" not in lead.get(f"{lead.home}missing/").text


def test_the_overview_shows_an_approved_example_of_each_defect(project, lead):
    load(project, [row(1), doubtful(2, rejected_defect="subtle_factual_error"), doubtful(3)])
    page = lead.get(lead.home).text
    assert "pump P1 is replaced every <mark>600</mark>" in page and "Lake 3 lies <mark>grey</mark>" in page
    assert "Lake 2" not in page


def test_the_one_save_keeps_another_leads_guidelines_unless_they_were_changed(project, lead):
    opened = {field.name: field.value() for field in SettingsForm(project, None)}
    opened |= {f"initial-{name}": value for name, value in opened.items()}
    lead.post(f"{lead.home}settings/", opened | {"guidelines": "Be strict."})
    lead.post(f"{lead.home}settings/", opened | {"votes_per_pair": 2})
    project.refresh_from_db()
    assert (project.guidelines, project.policy.votes_per_pair) == ("Be strict.", 2)


def test_the_overview_and_the_audit_give_a_defect_the_same_share(project, lead):
    waiting = [doubtful(n, rejected_defect="irrelevant_detail") for n in range(5)]
    load(
        project,
        [row(1), row(2), row(3, rejected_defect="irrelevant_detail"), row(4, rejected_defect=None), *waiting],
    )
    assert re.search(r"irrelevant_detail +6 +1 +25%", command("audit", "docs"))
    assert re.search(r'irrelevant_detail">6</a></td><td class="n">25%', lead.get(lead.home).text)


def test_a_run_and_the_audit_say_how_many_passages_the_pairs_cover(project):
    generate(project, 3)
    run = Run.objects.get(kind="generate")
    covered = set(run.pairs.filter(evidence__distractor=False).values_list("evidence__span", flat=True))
    passages = sum(project.documents.values_list("span_count", flat=True))
    assert 0 < len(covered) < passages
    for report in (RunKind.of(run).summary(run, 3), audit.report(project), audit.report(project, run)):
        assert (report["passages_covered"], report["passages"]) == (len(covered), passages)
