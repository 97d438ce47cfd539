"""One wrong value or polarity in an answer that is otherwise the chosen one."""

import re
from collections.abc import Callable, Iterator, Set
from itertools import islice
from typing import NamedTuple

from preference.core.generation.builtin.context import Context, FactPair, Maker, may_answer
from preference.core.generation.builtin.shuffling import shuffled
from preference.core.generation.builtin.two_questions import ask_both, with_second_question
from preference.core.generation.builtin.wrong_values import borrowed, is_wrong, near_figures, swapped
from preference.core.generation.tasks import Unfit
from preference.core.language.editing import replaced
from preference.core.language.lexicon import usual_tag
from preference.core.language.questions.about_commands import is_precaution
from preference.core.language.questions.facts import Role
from preference.core.language.questions.phrasing import after_comma, turned, yes_or_no
from preference.core.language.terms import OPPOSITES, terms_of
from preference.core.language.values import Value, find_values, values_and_names
from preference.core.schemas import Defect, Margin
from preference.core.text.words import word_set

_DEFECT = Defect.SUBTLE_FACTUAL_ERROR
_CHOICES = 8
_MOST_WINS = 3  # more than its losses; beyond that, a model could learn the value itself
_LONGEST_CHECK = 18
_ITEM = r"(?:`[^`]{1,60}`|\b[A-Z][\w-]{1,30})"
_LIST = re.compile(rf"{_ITEM}(?:(?:, {_ITEM}){{1,12}},? (?:and|or)| or) {_ITEM}")
_GOVERNING = word_set("add remove connect disconnect include exclude inside outside")
_HEDGES = word_set("can may might must could would see consider")
ORDERING = word_set(
    "before after earlier later higher lower larger smaller longer shorter faster slower heavier lighter"
)
# Too often part of an idiom to be turned around.
_LOOSE = word_set(
    "more less fewer with without right left first last top best better worse start stop close open always "
    "never common rare true false strong weak large small upper input output top bottom"
)


class _Swap(NamedTuple):
    value: Value
    text: str
    donor: int  # the span that has the wrong value


def wrong_value(context: Context) -> list[FactPair]:
    """The wrong value comes from the prompt where it can, so that it is right about something else."""
    fact, answer = context.fact, context.say(context.fact)
    swap = _swap(context, answer, lambda value: not fact.asked.issuperset(terms_of(value.text)))
    retrieved = context.retrieve([context.home], [swap.donor])
    cited = swap.donor if context.from_wrong_span else context.home.position
    chosen, rejected = (
        retrieved.cite(answer, context.home.position),
        retrieved.cite(swapped(answer, *swap[:2]), cited),
    )
    note = f"Put {swap.text} for {swap.value.text}."
    return [
        FactPair(
            context.home, retrieved, context.ask(fact), chosen, rejected, _DEFECT, _margin(swap.value), note
        )
    ]


def wrong_value_in_one_of_two(context: Context) -> list[FactPair]:
    """The mistake hides beside a sentence that is right."""
    answer = context.say(context.fact)
    swap = _swap(context, answer, lambda value: not context.fact.asked.issuperset(terms_of(value.text)))
    both = with_second_question(context)
    retrieved = context.retrieve(both, [swap.donor])
    other = context.say(next(found for found in both if found != context.home).fact)
    if swap.text in other:
        raise Unfit("the wrong value would stand twice in the answer")
    chosen, rejected = (
        " ".join(retrieved.cite(text if found == context.home else other, found.position) for found in both)
        for text in (answer, swapped(answer, swap.value, swap.text))
    )
    note = f"Put {swap.text} for {swap.value.text}."
    return [
        FactPair(
            context.home, retrieved, ask_both(context, both), chosen, rejected, _DEFECT, Margin.SMALL, note
        )
    ]


def wrong_pick(context: Context) -> list[FactPair]:
    """The question names both values, so only reading the passage tells which to repeat."""
    question, answer, swap = _value_in_question(context)
    # Two values read well only where little follows them.
    following = question.partition(swap.value.text)[2]
    is_buried = following.count(" ") > 2 and not following.startswith((" to ", " for "))
    if " or " in question or " and " in question or is_buried:
        raise Unfit("the sentence makes no plain question with a choice")
    choice = " or ".join(shuffled([swap.value.text, swap.text], context.rng))
    at = question.index(swap.value.text)
    request = replaced(question, at, at + len(swap.value.text), choice)
    retrieved = context.retrieve([context.home], [swap.donor])
    chosen, rejected = (
        retrieved.cite(text, context.home.position) for text in (answer, swapped(answer, *swap[:2]))
    )
    note = f"Put {swap.text} for {swap.value.text}, in a question that offers both."
    return [FactPair(context.home, retrieved, request, chosen, rejected, _DEFECT, _margin(swap.value), note)]


def _margin(value: Value) -> Margin:
    """Another figure is easier to miss than another name."""
    return Margin.MEDIUM if value.kind in ("code", "name") else Margin.SMALL


def _value_in_question(context: Context) -> tuple[str, str, _Swap]:
    """A question for yes or no that holds the right value, its answer, and a wrong value."""
    context.need_english()
    context.need_first_question()
    fact, clause = context.fact, context.fact.clause
    if fact.cell:
        question = re.sub(
            r"^What (is|are) (.*)\?",
            lambda m: f"{m[1].title()} {m[2]} {fact.question.focus}?",
            fact.question.direct,
        )
    elif (
        clause
        and not clause.is_negative
        and not re.search("[,Wp&]", clause.rest.tags)
        and not clause.verbs.has(_HEDGES)
        and fact.question.role is not Role.DEFINITION
    ):
        question = yes_or_no(clause).direct
    else:
        raise Unfit("the sentence makes no plain question for yes or no")
    if (
        fact.size > _LONGEST_CHECK
        or "` `" in question
        or question.startswith(("If ", "When "))
        or question.count(",") > 1
    ):
        raise Unfit("the sentence makes no plain question for yes or no")
    answer = min(fact.wordings, key=lambda text: text.count(","))
    swap = _swap(
        context, answer, lambda value: question.count(value.text) == 1 and value.text in fact.question.focus
    )
    return question, answer, swap


def wrong_confirmation(context: Context) -> list[FactPair]:
    """Asks whether a value is right. Half of the time it is not, and agreeing with the question loses."""
    question, answer, swap = _value_in_question(context)
    clause = context.fact.clause
    right, wrong = (after_comma(text, clause) for text in (answer, swapped(answer, *swap[:2])))
    verdicts = ("Yes", "No")
    if context.balance.lead("yes") + context.rng.choice((-0.5, 0.5)) > 0:
        at = question.index(swap.value.text)
        question, verdicts = replaced(question, at, at + len(swap.value.text), swap.text), ("No", "Yes")
    retrieved = context.retrieve([context.home], [swap.donor])
    chosen, rejected = (
        retrieved.cite(f"{verdict}, {text}", context.home.position)
        for verdict, text in zip(verdicts, (right, wrong), strict=True)
    )
    note = f"Put {swap.text} for {swap.value.text}, in a question for yes or no."
    return [FactPair(context.home, retrieved, question, chosen, rejected, _DEFECT, Margin.MEDIUM, note)]


def _swap(context: Context, answer: str, may_change: Callable[[Value], bool]) -> _Swap:
    found = values_and_names(answer) if context.fact.english else find_values(answer)
    values = [value for value in found if answer.count(value.text) == 1 and may_change(value)]
    # Another example may be just as good.
    values = [value for value in values if not answer[: value.start].endswith(("such as ", "like "))]
    values = [value for value in values if value.amount is not None or not _is_listed(value, answer)]
    if not values:
        raise Unfit("the answer has no number, date, name or option to get wrong")
    values = [value for value in values if context.balance.lead(value.text) < _MOST_WINS]
    if not values:
        raise Unfit("the right value has won much more often than it has lost")
    context.rng.shuffle(values)

    def evens_out(swap: _Swap) -> int:
        return context.balance.evens_out(swap.value.text, swap.text)

    swaps = list(islice(_borrowed(context, answer, values), _CHOICES))
    if not swaps and not context.from_wrong_span:
        home, wanted = context.home.position, _CHOICES
        near = (_Swap(one, text, home) for one in values for text in near_figures(one, answer, context.rng))
        if len(values) == 1:  # all of its figures are among the choices, so the best is the one to test
            near, wanted = (swap for swap in sorted(near, key=evens_out, reverse=True)), 1
        swaps = list(islice((swap for swap in near if is_wrong(swap.value, answer, swap.text)), wanted))
    if not swaps:
        raise Unfit("no passage nearby has a wrong value of the same type")
    return max(swaps, key=evens_out)


def _is_listed(value: Value, answer: str) -> bool:
    """With one of several alternatives changed, the answer is still mostly right."""
    return any(found.start() <= value.start < found.end() for found in _LIST.finditer(answer))


def _borrowed(context: Context, answer: str, values: list[Value]) -> Iterator[_Swap]:
    for position in context.near_spans():
        passage = context.index.passages[position]
        for value in values:
            for text in islice(borrowed(value, answer, passage.text), 2):
                terms = frozenset(terms_of(swapped(answer, value, text)))
                is_said = any(terms <= statement.terms for statement in passage.statements)
                if not is_said and (
                    position == context.home.position or not may_answer(passage, context.fact)
                ):
                    yield _Swap(value, text, position)


def wrong_polarity(context: Context) -> list[FactPair]:
    """Drops a "not", or adds one once another pair has dropped one."""
    context.need_english()
    context.need_first_question()
    fact, clause = context.fact, context.fact.clause
    is_plain = clause and not re.search("[,Wp&U]", clause.rest.tags) and fact.size <= _LONGEST_CHECK
    if (
        not clause
        or not is_plain
        or clause.opener
        or is_precaution(clause)
        or not (opposite := turned(clause))
    ):
        raise Unfit("the sentence makes no plain question for yes or no")
    if fact.question.role is Role.DEFINITION:
        raise Unfit("the question would hold the whole answer")
    if not clause.is_negative and context.balance.lead("not") <= 0:
        raise Unfit("a negation is added only as often as one is removed")
    retrieved = context.retrieve([context.home])
    verdicts = ("No", "Yes") if clause.is_negative else ("Yes", "No")
    chosen, rejected = (
        retrieved.cite(f"{verdict}, {after_comma(text, clause)}", context.home.position)
        for verdict, text in zip(verdicts, (fact.answer, opposite), strict=True)
    )
    note = "Removed a negation." if clause.is_negative else "Added a negation."
    return [
        FactPair(
            context.home, retrieved, yes_or_no(clause).direct, chosen, rejected, _DEFECT, Margin.MEDIUM, note
        )
    ]


def wrong_opposite(context: Context) -> list[FactPair]:
    return with_opposite(context, OPPOSITES.keys() - ORDERING - _LOOSE, _DEFECT)


def with_opposite(context: Context, words: Set[str], defect: Defect) -> list[FactPair]:
    """Turns one of the words into its opposite, while neither has won much more often than the other."""
    context.need_english()
    fact = context.fact
    answer = context.rng.choice(fact.wordings)
    for match in (
        re.finditer(r"`[^`]+`|(?<= )[a-z]+(?=[ .])", answer) if fact.question.role is not Role.TRUTH else ()
    ):
        word = match[0]
        if word not in words or word not in fact.question.focus.split() or answer.count(word) > 1:
            continue
        if (
            word in ORDERING
            and word not in ("before", "after")
            and not answer.startswith(" than", match.end())
        ):
            continue
        if word in _GOVERNING and re.search(" (?:to|from|of) ", answer[match.end() :]):
            continue  # "remove from" would become "add from"
        if usual_tag(word) in ("VB", "NN") and answer[: match.start()].endswith("the "):
            continue  # "the reject log" is a name
        opposite = OPPOSITES[word]
        if fact.terms.isdisjoint(terms_of(opposite)) and context.balance.lead(word) <= context.balance.lead(
            opposite
        ):
            retrieved = context.retrieve([context.home])
            sides = (answer, replaced(answer, *match.span(), opposite))
            chosen, rejected = (retrieved.cite(text, context.home.position) for text in sides)
            return [
                FactPair(
                    context.home,
                    retrieved,
                    context.ask(fact),
                    chosen,
                    rejected,
                    defect,
                    Margin.SMALL,
                    f"Put {opposite} for {word}.",
                )
            ]
    raise Unfit("the answer has no word whose opposite could stand in its place")


MAKERS = (
    Maker("wrong_value", wrong_value, repeats=5, from_wrong_span=True),
    Maker("wrong_value_in_one_of_two", wrong_value_in_one_of_two, repeats=7),
    Maker("wrong_confirmation", wrong_confirmation, repeats=1),
    Maker("wrong_pick", wrong_pick, repeats=5),
    Maker("wrong_polarity", wrong_polarity),
    Maker("wrong_opposite", wrong_opposite),
)
