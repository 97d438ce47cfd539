import json
import re
from datetime import timedelta

import pytest
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from preference.core.generation.corrector.edits import Edit, applied
from preference.core.prompts import Prompt
from preference.models import RealAnswer
from review import answer_cards
from review.answer_cards import Retyped
from review.doubts import Doubts
from review.models import AnswerAssignment
from tests.building import Person, doubtful, load, row, work

PASSAGE = "The filter of the pump is replaced every 400 hours. Its case is blue. The seal lasts two years."
WRONG = "The pump has a blue case. The filter is replaced every 600 hours. The seal lasts two years."
RIGHT_SENTENCE = "The filter is replaced every 400 hours."
FIX = {"sentence": 1, "text": RIGHT_SENTENCE, "defect": "subtle_factual_error"}


@pytest.fixture
def add_answer(project):
    run = load(project, [row(1)])

    def add(**fields):
        number = project.answers.count()
        turns = [{"role": "user", "content": f"How is pump {number} cared for?"}]
        given = {"text": WRONG, "turns": turns, "passages": [PASSAGE], "open_book": True, "split": "train"}
        return project.answers.create(run=run, identity=number, source=1, state="waiting", **given | fields)

    return add


@pytest.fixture
def ada(project):
    return Person("ada", project)


def asked(person):
    return re.search(r'class="asked[^>]*>([^<]*)', person.page)[1]


def save(person, *edits, **fields):
    return person.send("corrected", edits=json.dumps(edits), **fields)


def test_thumbs_down_come_before_pairs_and_other_answers_after_them(project, add_answer, ada):
    add_answer(), add_answer(thumb=False, priority=0)
    load(project, [doubtful(7)])
    assert "pump 0" not in asked(ada.look("?only=pair")) and "pump 1" in asked(ada.look("?only=answer"))
    ada.send("good")
    assert asked(ada) == "Describe lake 7."
    ada.send("skip")
    assert "pump 0" in asked(ada) and ada.attribute("done") == "2"


def test_a_correction_is_one_vote_however_often_it_arrives_and_can_be_undone(project, add_answer, ada):
    answer, _ = add_answer(), add_answer()
    token = ada.look().token
    save(ada, FIX), save(ada, FIX, card=token)
    work()
    pair = project.pairs.get(origin__answer=answer)
    assert (pair.state, pair.revision.chosen) == ("approved", WRONG.replace("600", "400"))
    assert (pair.assignments.get().user, ada.attribute("done")) == (ada.user, "1")
    answer.refresh_from_db()
    assert [edit.replacement for edit in answer.edits] == ["400"]

    ada.send("undo")
    assert (ada.token, ada.attribute("done")) == (token, "0")
    assert not answer.origins.exists() and project.answers.waiting().count() == 2
    assert "pump 1" in asked(Person("bo", project).look())


def test_undo_goes_back_through_both_kinds_of_card(project, add_answer, ada):
    add_answer(priority=0), add_answer()
    load(project, [doubtful(7)])
    seen = [asked(ada.look())]
    ada.send("beyond")
    seen.append(asked(ada))
    ada.prefer("calm")
    for question in reversed(seen):
        ada.send("undo")
        assert asked(ada) == question == asked(ada.look())


def test_an_answer_is_on_one_screen_until_its_lease_runs_out(project, add_answer, ada):
    answer, bo = add_answer(), Person("bo", project)
    assert ada.look().token and "Others hold the rest" in bo.look().page
    AnswerAssignment.objects.update(leased_until=timezone.now() - timedelta(seconds=1))
    assert bo.look().token
    assert "Somebody else took that answer" in save(ada, FIX).text
    bo.send("skip")
    assert "that you skipped" in bo.page
    ada.look().send("good")
    answer.refresh_from_db()
    assert (answer.state, answer.label, answer.settled_by) == ("right", True, ada.user)


def test_a_correction_that_breaks_the_band_is_announced_before_it_is_saved(project, add_answer, ada):
    answer, gone = add_answer(), FIX | {"text": ""}
    typed = {"card": ada.look().token, "edits": json.dumps([gone | {"defect": None}])}
    assert "shorter" in ada.post(f"{ada.home}review/check/", typed).json()["checks"]["1"]["fault"]
    assert "shorter" in save(ada, gone).text and not answer.origins.exists()
    save(ada, gone, anyway=1)
    assert answer.origins.count() == 1


@pytest.mark.parametrize("edits", [[], [FIX | {"sentence": 9}], [FIX | {"defect": None}], [FIX, FIX], [7]])
def test_edits_that_make_no_sense_are_refused(add_answer, ada, edits):
    answer = add_answer()
    assert save(ada.look(), *edits).status_code == 409 and not answer.origins.exists()


def test_an_accepted_proposal_is_kept_whole_and_its_note_is_not_shown(add_answer, ada):
    start = WRONG.index("600")
    edit = Edit(start=start, end=start + 3, replacement="400", defect=FIX["defect"], note="For leads.")
    answer = add_answer(proposed_edits=[edit.model_dump(mode="json")])
    assert RIGHT_SENTENCE in ada.look().page and "For leads" not in ada.page
    save(ada, FIX)
    answer.refresh_from_db()
    assert answer.edits == [edit]


def test_doubts_point_at_what_the_passages_lack():
    about = Doubts(Prompt.given([{"role": "user", "content": "Is 12 enough?"}], [PASSAGE])).about
    assert about(f"3. {RIGHT_SENTENCE} [1]") == about("Yes, 12 is enough.") == ""
    about = Doubts(Prompt.given([{"role": "user", "content": "When is it replaced?"}], [PASSAGE])).about
    assert "rules judge" in about("The filter of the pump is replaced every 600 hours.")
    assert about("It weighs 40 kg.") == "No passage has 40."
    assert "dealers" in about("Authorised dealers offer generous discounts.")


words = st.sampled_from(
    ["Go. ", "It is 2. ", "1. ", "\n", "\n\n", "```\nx. Y\n```\n", "**A. B** ", "水。", "a "]
)


@settings(derandomize=True, deadline=None, database=None, max_examples=150)
@given(
    st.lists(words, min_size=1, max_size=8).map("".join), st.lists(st.integers(0, 60), max_size=4), st.data()
)
def test_the_sentences_hold_the_whole_answer_and_a_retyped_one_changes_only_itself(text, places, data):
    ranges = [sorted(pair) for pair in zip(places[::2], places[1::2], strict=False)]
    proposed = [{"start": a, "end": b, "replacement": "z", "defect": FIX["defect"]} for a, b in ranges]
    answer = RealAnswer(text=text, proposed_edits=proposed)
    parts, rest = answer_cards.parts_of(answer), text
    for part in reversed(parts):
        assert part.start <= part.end <= len(rest) and not rest[part.end :].strip()
        rest = rest[: part.start]
    assert not rest

    n = data.draw(st.integers(0, len(parts) - 1))
    start, end, _ = parts[n]
    edits = answer_cards.edits_of(
        answer, [Retyped(**FIX | {"sentence": n, "text": f"{text[start:end]} new"})]
    )
    assert applied(text, edits) == f"{text[:end]} new{text[end:]}".strip()


def test_a_long_queue_of_answers_is_counted_only_so_far(project, add_answer, ada):
    first = add_answer()
    fields = {
        "run": first.run,
        "source": 1,
        "state": "waiting",
        "open_book": True,
        "turns": [],
        "passages": [],
    }
    RealAnswer.objects.bulk_create(RealAnswer(project=project, identity=n, **fields) for n in range(1, 2100))
    assert ada.get(f"{ada.home}review/left/").text == "at least 1,000 left"


def test_the_exact_prompt_of_either_card_goes_to_its_holder_alone(project, add_answer, ada, first):
    add_answer()
    load(project, [doubtful(7)])

    def exact(person, holder):
        return person.post(f"{person.home}review/prompt/", {"card": holder.token})

    assert exact(ada.look("?only=answer"), ada).text == f"[1] {PASSAGE}\n\nHow is pump 0 cared for?"
    assert exact(first.look("?only=pair"), first).text == "Describe lake 7."
    assert exact(first, ada).status_code == exact(ada, first).status_code == 409
