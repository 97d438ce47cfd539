import random

import pytest

from benchmarks.generation import check
from preference.core.generation.builtin.span_facts import SpanFacts
from preference.core.generation.tasks import SourceSpan
from preference.core.language.questions.reading import facts_in
from preference.core.language.questions.rewording import reworded
from preference.core.policy import Policy
from preference.core.schemas import State
from tests.core.generation.corpus import made, sides

TOOLS = {
    "parse dates": "`datetime` module",
    "copy whole folders": "`shutil` module",
    "stop slow uploads": "`timeout` option",
}


def asked(text):
    return {fact.question.direct: fact.answer for fact in facts_in(text, "en")}


def pairs_of(*texts, **settings):
    shelf = [SourceSpan(n, 1, text) for n, text in enumerate(texts)]
    return check(made(spans=shelf, **settings).candidates, Policy())


@pytest.mark.parametrize(
    ("stilted", "plain"),
    [
        ("The second line contains the host name.", "The `Host` header contains the server's name."),
        ("The source file is stored in `lib/wrap.c`.", "The audit log is stored in `/var/audit`."),
        ("Use `stat` to show size of a file.", "Use `stat` to show the size of a file."),
        ("For a very nice calendar, use `cal`.", "For a monthly calendar, use `cal`."),
        ("Run a program with `nice`.", "Lower the priority with `nice`."),
        ("`dump <addr> [<len>]` shows the raw memory.", "`dump` shows the raw memory."),
        ("To pack folders, use `tar`, `zip`, `cpio`.", "To pack folders, use `tar`, `zip` or `cpio`."),
        ("The drum holds a a steel blade.", "The drum holds 12 litres."),
    ],
)
def test_what_no_person_would_ask_is_dropped_and_its_plain_twin_kept(stilted, plain):
    assert not asked(stilted)
    assert asked(plain)


def test_a_harmless_action_is_not_asked_about_as_a_risk():
    assert not [q for q in asked("Passing a closed handle to `drop` is harmless.") if "risk" in q]


def test_two_tools_in_one_sentence_give_an_answer_each():
    answers = asked("Use `gzip` to compress a folder, and `sha1sum` to verify a download.").values()
    assert set(answers) == {"Use `gzip` to compress a folder.", "Use `sha1sum` to verify a download."}


def test_a_choice_names_both_values_and_rules_verify_it():
    pairs = pairs_of("To list the open ports, use `netstat`.", "Use `gzip` to compress a large file.")
    choices = [pair for pair in pairs if "` or `" in pair.request]
    assert choices
    for pair in choices:
        assert "`netstat`" in pair.request
        assert "`gzip`" in pair.request
        assert pair.state is State.APPROVED


def test_one_item_of_a_list_is_not_swapped():
    listed = "Use `apt`, `yum` or `brew` to install new programs."
    pairs = pairs_of(listed, "Use `gzip` to compress a large file.", defects="subtle_factual_error")
    wrong = [sides(pair.candidate)[1] for pair in pairs]
    assert any("compress" in answer and "`gzip`" not in answer for answer in wrong)
    assert not [answer for answer in wrong if "install" in answer and "`apt`, `yum` or `brew`" not in answer]


def test_a_refusal_speaks_to_the_asker():
    texts = ["If you lose your badge, call the front desk at the main gate before your next shift."]
    texts += [f"The {name} is cleaned every week." for name in ("canteen", "lobby", "garage", "stairwell")]
    shelf = [SourceSpan(n, 1, text) for n, text in enumerate(texts)]
    batches = (made(spans=shelf, seed=seed, defects="unhelpful_refusal") for seed in range(8))
    refusals = [side for batch in batches for c in batch.candidates for side in sides(c) if "[" not in side]
    assert any("if you lose your badge" in refusal for refusal in refusals)
    assert not [refusal for refusal in refusals if "my badge" in refusal]


def test_an_adverb_of_manner_is_not_reworded_as_one_of_frequency():
    (fact, *_) = facts_in("When the lid is closed, the pump runs normally at full speed.", "en")
    assert all("normally" in reworded(fact, random.Random(seed)) for seed in range(10))


def test_an_instruction_keeps_its_second_half():
    (answer,) = asked("To indent a bullet, click before its text, and then press the Tab key.").values()
    assert answer.endswith("press the Tab key.")


def test_a_name_that_is_also_a_verb_gives_no_order():
    assert list(asked("Peter Miller died in 2014.")) == ["When did Peter Miller die?"]


def test_a_step_with_more_to_it_has_nothing_right_after_it():
    steps = "1. Close the inlet valve.{}\n2. Remove the filter bowl."
    assert asked(steps.format(""))
    assert not asked(steps.format(" Wait until the gauge drops."))
    assert not asked("1. Close the inlet valve.\n2. Remove the bowl by hand (only).")


def test_one_step_is_not_given_as_the_whole_way():
    step = "Press `GO` to flush the heat exchanger."
    assert "How do I flush the heat exchanger?" in asked(step)
    assert not [question for question in asked(f"1. Attach a hose.\n2. {step}") if question.startswith("How")]


def test_two_steps_are_not_taken_for_an_aim_and_its_means():
    assert asked("To finish the backup early, skip the large files.")
    assert not asked("To finish the backup early, then skip the large files.")


def test_what_you_should_never_do_is_a_prohibition():
    warning = "You should never edit the index by hand if you're using `sync` because you will lose work."
    assert asked(warning) == {
        "Can I edit the index by hand if I am using `sync`?": (
            "Do not edit the index by hand if you are using `sync`."
        )
    }


@pytest.mark.parametrize(
    ("column", "cells", "is_compared"),
    [
        ("Minimal version", ("1.16", "1.2"), False),
        ("Input range", ("0 - 2.4V", "0 - 4.8V"), False),
        ("Weight", ("1.16 kg", "1.2 kg"), True),
    ],
)
def test_only_amounts_are_compared(column, cells, is_compared):
    table = f"| Model | {column} |\n|---|---|\n| T20 | {cells[0]} |\n| T40 | {cells[1]} |"
    assert asked(table)
    assert bool(pairs_of(table, defects="reasoning_error")) is is_compared


def test_a_wrong_name_is_of_the_right_kind():
    texts = [f"To {aim}, use the {tool}." for aim, tool in TOOLS.items()]
    wrong = " ".join(sides(pair.candidate)[1] for pair in pairs_of(*texts, defects="subtle_factual_error"))
    assert "dates, use the `shutil` module" in wrong or "`shutil` module to parse dates" in wrong
    assert "`timeout` module" not in wrong


def test_a_name_that_is_also_a_word_keeps_its_capital():
    texts = ["Celery is a task queue for web applications.", "Start the broker before you install Celery."]
    spans = SpanFacts([SourceSpan(n, 1, text) for n, text in enumerate(texts)])
    assert [fact.question.direct for fact in spans.facts(0)] == ["What is Celery?"]


@pytest.mark.parametrize(
    "text",
    [
        "`render()` loads a template by name and renders it with the arguments.",
        "- `describe-key`: reads a key sequence, then prints the function bound to it.",
        "- `select-word`: Select a whole word, using the editor's definition of one.",
        "If the tank is old, rust may form. In other words, the tank is drained every six months.",
        "The `diff` command compares two (or more) text files.",
        "If handler returns a value, the web server sends a reply.",
        "OpenBLAS is a descendant project with support for later chips.",
    ],
)
def test_half_a_statement_is_not_given_as_an_answer(text):
    assert not asked(text)


@pytest.mark.parametrize(
    ("empty", "telling"),
    [
        ("`request_headers`: The request headers.", "`request_headers`: The fields from the browser."),
        ("`maxRetries`: The maximum retries.", "`maxRetries`: The number of attempts after a failure."),
        ("`sharding`: An advanced feature.", "`sharding`: A method for large tables."),
    ],
)
def test_an_answer_that_says_nothing_is_dropped(empty, telling):
    assert asked(telling)
    assert not asked(empty)
