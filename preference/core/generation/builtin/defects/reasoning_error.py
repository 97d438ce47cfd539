"""The facts right, and the comparison, sum or order wrong."""

import math
import random
import re

from preference.core.digests import digest
from preference.core.generation.builtin.context import Context, FactPair, Maker
from preference.core.generation.builtin.defects.subtle_factual_error import ORDERING, with_opposite
from preference.core.generation.builtin.shuffling import shuffled
from preference.core.generation.builtin.wrong_values import invented, with_number
from preference.core.generation.tasks import Unfit
from preference.core.language.questions.about_lists import column_name, row_name
from preference.core.language.questions.facts import Fact, Role
from preference.core.language.questions.phrasing import as_asker, sentence
from preference.core.language.values import Value, find_values, read_figure
from preference.core.schemas import Defect, Margin

_INEXACT = re.compile(
    r"(?i)\b(?:about|around|approximately|roughly|nearly|almost|over|under|than|least|most|up to"
    r"|or|and|by)\b|~"
)
# Version 1.16 comes after 1.2, a port has no size, and a range has two ends.
_NO_AMOUNT = re.compile(
    r"(?i)\b(?:version|release|revision|firmware|port|code|id|pin|channel is|licen[cs]e|level)s?\b"
    r"|\d ?(?:[-–]|to) ?-?\d"
)
_DATING = re.compile(r"(?i)\b(?:when|year|date)\b")
_NO_FIGURE = "the answer has no exact figure to reason about"


def _pair(
    context: Context, request: str, premises: list[Fact], right: str, wrong: str, note: str
) -> list[FactPair]:
    retrieved = context.retrieve([context.home])
    facts = " ".join(retrieved.cite(fact.answer, context.home.position) for fact in premises)
    chosen, rejected = f"{facts} {right}", f"{facts} {wrong}"
    return [
        FactPair(
            context.home, retrieved, request, chosen, rejected, Defect.REASONING_ERROR, Margin.SMALL, note
        )
    ]


def _figure(fact: Fact) -> Value | None:
    """The one exact figure that the question asks for."""
    values = [value for value in find_values(fact.answer) if value.amount]
    asked = [value for value in values if value.text in fact.question.focus]
    if fact.question.role is not Role.VALUE or len(asked) != 1 or not fact.english:
        return None
    if _NO_AMOUNT.search(fact.answer):
        return None
    value = asked[0]
    is_alone = sum(other.kind == value.kind for other in values) == 1
    near = fact.answer[max(0, value.start - 15) : value.end + 5]
    return (
        value
        if is_alone and not _INEXACT.search(near) and len(fact.question.focus) <= len(value.text) + 4
        else None
    )


def limit_above(context: Context) -> list[FactPair]:
    return _against_limit(context, above=True)


def limit_below(context: Context) -> list[FactPair]:
    return _against_limit(context, above=False)


def _against_limit(context: Context, above: bool) -> list[FactPair]:
    """Asks how the figure compares with one that no passage has."""
    if not (value := _figure(context.fact)):
        raise Unfit(_NO_FIGURE)
    if not (limit := _round_limit(value, above, context.rng)):
        raise Unfit(_NO_FIGURE)
    # Both limits of one fact take the same words, so that each word wins once and loses once.
    form = digest(context.fact.answer) % 2
    verb, words = "is", (("more", "less", " than"), ("above", "below", ""))[form]
    if value.kind == "year" and not _DATING.search(context.fact.question.direct):
        raise Unfit(_NO_FIGURE)
    if value.kind == "year":
        verb, words = "was", (("after", "before", ""), ("later", "earlier", " than"))[form]
    up, down, than = words
    one, other = (down, up) if value.kind == "year" else (up, down)
    request = f"{context.fact.question.direct} {verb.title()} that {one} or {other}{than} {limit}?"
    right, wrong = (f"That {verb} {word}{than} {limit}." for word in ((down, up) if above else (up, down)))
    return _pair(context, request, [context.fact], right, wrong, "Turned a comparison around.")


def _round_limit(value: Value, above: bool, rng: random.Random) -> str:
    """A figure that a person would name: a near one with one or two digits that count."""
    number = read_figure(value.figure)
    if number <= 0 or value.unit == "s":
        return ""
    step = 5 if value.kind == "year" else 10 ** math.floor(math.log10(number / 2))
    step = max(1, step) if number.is_integer() else step
    steps = (
        math.floor(number / step + 1e-9) + rng.randint(1, 2)
        if above
        else math.ceil(number / step - 1e-9) - rng.randint(1, 2)
    )
    limit = round(steps * step, 9)
    is_sensible = limit > 0 and limit != 1 and (value.kind != "percentage" or limit < 100)
    return with_number(value, limit) if is_sensible else ""


def _other_row(context: Context) -> tuple[list[Fact], list[Value]]:
    """This table cell and another of its column, in either order, with their figures."""
    fact = context.fact
    if not fact.cell or not (value := _figure(fact)):
        raise Unfit("the span has no table with figures to compare")
    rows = [
        (other, figure)
        for other in context.index.facts(context.home.position)
        if other.cell and other.cell.column == fact.cell.column and (figure := _figure(other))
        if figure.text.replace(figure.figure, "") == value.text.replace(value.figure, "")
        and figure.amount != value.amount
        if not (other.asked <= fact.asked or fact.asked <= other.asked)
    ]
    if not rows or value.kind == "year":
        raise Unfit("the span has no table with figures to compare")
    both = shuffled([(fact, value), context.rng.choice(rows)], context.rng)
    return [fact for fact, _ in both], [value for _, value in both]


def wrong_ranking(context: Context) -> list[FactPair]:
    facts, values = _other_row(context)
    names = [row_name(fact.cell) for fact in facts if fact.cell]
    measure = column_name(facts[0].cell.column) if facts[0].cell else ""
    is_extent = values[0].kind in ("size", "volume", "length") or "size" in measure
    up, down = ("larger", "smaller") if is_extent else ("higher", "lower")
    word = context.rng.choice((up, down))
    winner = int(((values[1].amount or 0) > (values[0].amount or 0)) == (word == up))
    right, wrong = (f"So {names[n]} has the {word} {measure}." for n in (winner, 1 - winner))
    request = f"Which has the {word} {measure}, {names[0]} or {names[1]}?"
    return _pair(context, request, facts, right, wrong, "Named the wrong row of two.")


def wrong_difference(context: Context) -> list[FactPair]:
    facts, values = _other_row(context)
    names = [row_name(fact.cell) for fact in facts if fact.cell]
    measure = column_name(facts[0].cell.column) if facts[0].cell else ""
    gap = with_number(values[0], abs(read_figure(values[0].figure) - read_figure(values[1].figure)))
    right = f"The difference is {gap}."
    slips = (text for value in find_values(right) for text in invented(value, right, context.rng))
    if not gap or not (slip := next(slips, None)):
        raise Unfit(_NO_FIGURE)
    request = f"What is the difference in {measure} between {names[0]} and {names[1]}?"
    return _pair(context, request, facts, right, f"The difference is {slip}.", "Subtracted wrongly.")


def wrong_step_order(context: Context) -> list[FactPair]:
    fact = context.fact
    if not fact.steps:
        raise Unfit("the span has no numbered steps")
    step = fact.question.focus
    other = next(text for text in fact.steps if text != step)
    words = ("before", "after") if step == fact.steps[0] else ("after", "before")
    retrieved = context.retrieve([context.home])
    chosen, rejected = (
        retrieved.cite(sentence(f"{step} {word} you {other}"), context.home.position) for word in words
    )
    request = as_asker(f"Should I {step} before or after I {other}?")
    note = "Put two steps in the wrong order."
    return [
        FactPair(
            context.home, retrieved, request, chosen, rejected, Defect.REASONING_ERROR, Margin.MEDIUM, note
        )
    ]


def wrong_direction(context: Context) -> list[FactPair]:
    """Turns a "before" or a "larger" of the passage's own."""
    if context.fact.steps:
        raise Unfit("the answer has no word whose opposite could stand in its place")
    return with_opposite(context, ORDERING, Defect.REASONING_ERROR)


MAKERS = (
    Maker("limit_above", limit_above),
    Maker("limit_below", limit_below),
    Maker("wrong_ranking", wrong_ranking),
    Maker("wrong_difference", wrong_difference),
    Maker("wrong_step_order", wrong_step_order),
    Maker("wrong_direction", wrong_direction),
)
