from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from preference.core import retrieval
from preference.core.retrieval import Index, query_of

TEXTS = [
    "The filter is replaced every 400 hours.",
    "The default timeout of the pump is 30 seconds.",
    "The default timeout of the heater is 90 seconds.",
    "滤芯每四百小时更换一次。",
    "A blocked filter stops the flow.",
]


def search(*said, count=1):
    roles = ("user", "assistant") * len(said)
    return Index(TEXTS).search(
        query_of([{"role": r, "content": t} for r, t in zip(roles, said, strict=False)]), count
    )


def test_a_question_finds_its_passage_whatever_the_ending_or_script():
    assert search("Replacing filters") == [0]
    assert search("滤芯多久更换？") == [3]
    assert search("zebra") == []


def test_a_follow_up_is_read_with_the_turns_before_it():
    assert search("Is there a heater?", "Yes.", "And its default timeout?") == [2]
    assert search("Is there a heater?", "Yes.", "What about the pump's timeout?") == [1]


def test_related_texts_share_telling_terms():
    assert set(Index(TEXTS).like(TEXTS[0], 2)) == {0, 4}


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(st.lists(st.text("ab c滤芯_", max_size=12), max_size=6), st.text("ab c滤芯", max_size=6))
def test_fewer_matches_are_the_first_of_more(texts, question):
    index, query = Index(texts), query_of([{"role": "user", "content": question}])
    assert index.search(query, 2) == index.search(query, 6)[:2]


def test_passing_over_hopeless_texts_changes_no_result(monkeypatch):
    rng, words = Random(0), [f"w{n}" for n in range(200)]
    texts = [" ".join(rng.choices(words, [1 / n for n in range(1, 201)], k=15)) for _ in range(400)]
    index, queries = Index(texts), [dict.fromkeys(text.split()[:6], 1.0) for text in texts[:100]]
    whole = [index.search(query, len(texts))[:5] for query in queries]
    assert [index.search(query, 5) for query in queries] == whole
    monkeypatch.setattr(retrieval, "_COMMON", 0)
    assert [index.search(query, 5) for query in queries] == whole
