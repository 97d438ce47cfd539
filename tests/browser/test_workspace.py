import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.conftest import key_for, press, sign_in
from tests.building import doubtful
from tests.installation import PASSWORD, eventually


def states(pairs):
    return sorted(pair["state"] for pair in pairs())


def test_a_double_press_votes_once(page, queue):
    pairs = queue(map(doubtful, range(3)))
    # From inside the page, so that a busy machine can't stretch the gap between the presses.
    page.evaluate(
        """key => {
        const press = () => document.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
        press(); press(); setTimeout(press, 90); }""",
        key_for(page, "calm"),
    )
    expect(page.locator("#done")).to_have_text("1")
    assert states(pairs) == ["approved", "in_review", "in_review"]


def test_a_vote_outlives_a_dropped_connection(page, queue):
    pairs = queue(map(doubtful, range(2)))
    page.context.set_offline(True)
    page.keyboard.press(key_for(page, "calm"))
    expect(page.locator("#said")).to_contain_text("Not saved yet")
    page.context.set_offline(False)
    expect(page.locator("#said")).to_contain_text("Saved")
    assert states(pairs) == ["approved", "in_review"]


def test_a_vote_outlives_an_expired_sign_in(page, queue):
    pairs = queue(map(doubtful, range(2)))
    page.context.clear_cookies()
    page.keyboard.press(key_for(page, "calm"))
    sign_in(page)
    expect(page.locator("#said")).to_contain_text("Saved")
    assert states(pairs) == ["approved", "in_review"]


def test_back_shows_the_open_card_not_the_one_voted_on(page, queue, site):
    queue(map(doubtful, range(3)))
    press(page, "1")
    question = page.inner_text(".asked")
    page.goto(site.url)
    page.go_back()
    expect(page.locator(".asked")).to_have_text(question)


def test_every_verdict_works_by_keyboard(page, queue):
    bold = {"chosen": "Lake 0 lies **calm** under the hills."}
    pairs = queue([doubtful(0, **bold), *map(doubtful, range(1, 7))])
    press(page, key_for(page, "calm"))
    expect(page.locator(".step")).to_contain_text("emphasis")
    for key in "kgbsu":
        press(page, key)
    expect(page.locator(".asked")).to_have_text("Describe lake 3.")
    page.keyboard.press("l")
    page.keyboard.type("1 or 2? Unsure.")
    press(page, "Control+Enter")
    page.keyboard.press("e")
    page.keyboard.press("Control+a")
    page.keyboard.type("Lake 4 lies still under the hills.")
    press(page, "Control+Enter")
    press(page, key_for(page, "calm"))
    page.keyboard.press("w")
    expect(page.locator("#why")).to_contain_text("as you did")
    page.keyboard.type("Irr")
    press(page, "Enter")
    page.keyboard.press("t")
    expect(page.locator("#exact")).to_contain_text("Lake 6 lies calm")
    expect(page.locator("#exact [data-exact=prompt]")).to_have_text("Describe lake 6.")
    page.keyboard.press("Escape")
    page.keyboard.press("?")
    expect(page.locator("#help")).to_be_visible()

    after = eventually(lambda: "checking" not in states(pairs) and pairs())
    assert [pair["ruling"] for pair in after] == [
        "confirmed",
        "both_good",
        "both_bad",
        "review",
        None,
        "confirmed",
        None,
    ]
    assert "still" in str(after[4])
    assert after[5]["rejected_defect"] == "irrelevant_detail"


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious_on_any_page(page, site, scheme):
    page.emulate_media(color_scheme=scheme)
    page.goto(site.url)
    sign_in(page)
    paths = ["", "review/", "pairs/", "pairs/1/", "documents/", "documents/1/"]
    paths += ["runs/1/", "runs/generate/", "exports/", "team/", "settings/"]
    for path in paths if scheme == "light" else paths[:4]:
        page.goto(f"{site.url}/projects/demo/{path}")
        found = Axe().run(page).response["violations"]
        serious = [
            (each["id"], each["nodes"][0]["html"])
            for each in found
            if each["impact"] in ("serious", "critical")
        ]
        assert (path, serious) == (path, [])


def test_the_queues_scripts_and_styles_weigh_under_150_kb(page, site):
    page.goto(f"{site.url}/projects/demo/review/")
    sign_in(page)
    sizes = page.evaluate("performance.getEntriesByType('resource').map(entry => entry.decodedBodySize)")
    assert 50_000 < sum(sizes) <= 150_000


def test_the_demo_has_real_cases_for_the_queue(site):
    reasons = {
        reason for pair in site.pairs("demo") if pair["state"] == "in_review" for reason in pair["reasons"]
    }
    assert {"judge_disagreement", "borderline_separability"} <= reasons


def test_filters_go_into_the_address_and_a_changed_threshold_shows_its_effect(page, site):
    page.goto(f"{site.url}/projects/demo/pairs/")
    sign_in(page)
    page.get_by_label("Search").fill("glycerine")
    page.get_by_label("State").select_option("in_review")
    page.wait_for_url("**/pairs/?q=glycerine&state=in_review")
    page.reload()
    expect(page.locator("#results")).to_contain_text("before winter")
    page.get_by_role("link", name="Settings").click()
    page.get_by_label("Length ratio, lowest").fill("0.99")
    expect(page.locator("#what-if")).to_contain_text("Approved → Rejected")


def test_the_current_tab_is_in_sight_on_a_phone(queue, page):
    page.set_viewport_size({"width": 390, "height": 844})
    queue([{"prompt": "Which is the capital?", "chosen": "It is Rome.", "rejected": "It is Milan."}])
    page.goto(page.url.replace("/review/", "/settings/"))
    tab = page.locator(".top [aria-current]").bounding_box()
    assert 0 <= tab["x"] <= 390 - tab["width"]


def test_all_less_one_tick_is_counted_and_changed_and_back_ticks_no_other_pair(page, queue):
    pairs = queue(map(doubtful, range(79)))
    page.goto(page.url.replace("review/", "pairs/?state=in_review"))
    selected, boxes = page.locator("[data-selected]"), page.locator("[name=pair]")
    expect(page.get_by_role("button", name="Reject")).to_be_disabled()
    page.check("[name=all]")
    boxes.first.uncheck()
    expect(selected).to_have_text("78 selected")
    page.get_by_role("button", name="Reject").click()
    expect(page.locator("h1")).to_contain_text("Reject 78 pairs (all but 1 with state in review)")
    assert [pair["state"] for pair in pairs()] == ["rejected"] * 78 + ["in_review"]

    page.get_by_role("link", name="See the pairs").click()
    page.select_option("[name=state]", "rejected")
    page.wait_for_url("**state=rejected*")
    boxes.first.check(), boxes.nth(2).check()
    page.get_by_role("button", name="Restore").click()
    expect(page.locator("h1")).to_contain_text("Restore 2 pairs")
    page.go_back()
    expect(selected).to_have_text("0 selected")
    expect(page.locator("[name=pair]:checked")).to_have_count(0)


def test_a_refused_edit_says_why_and_keeps_the_text(page, queue):
    queue([doubtful(1)])
    page.keyboard.press("e")
    page.fill("#edit [name=left]", "Lake 1 lies still. " * 30)
    page.keyboard.press("Control+Enter")
    expect(page.locator("#edit [role=alert]")).to_contain_text("one answer is much longer")
    expect(page.locator("#edit [name=left]")).to_have_value("Lake 1 lies still. " * 30)


def test_removing_a_person_asks_first(site, page):
    site.run("user", "add", "ada", "--project", "demo", stdin=PASSWORD)
    page.goto(f"{site.url}/projects/demo/team/")
    sign_in(page)
    remove, asked = page.get_by_role("button", name="Remove"), []
    page.once("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    remove.click()
    page.reload()
    assert asked[0].startswith("Remove ada from demo?") and remove.count() == 1
    page.once("dialog", lambda dialog: dialog.accept())
    remove.click()
    expect(remove).to_have_count(0)


def test_undo_brings_the_same_pair_back_after_narrowing_to_another_run(page, queue):
    queue([doubtful(1), doubtful(2)])
    press(page, "1")
    page.goto(f"{page.url}?run=999999")
    expect(page.locator("#workspace")).to_contain_text("fewer than 10 left in the whole queue")
    press(page, "u")
    expect(page.locator("#said")).to_contain_text("Here is that pair again")
    expect(page.locator(".asked")).to_have_text("Describe lake 1.")
