"""One wrong value or polarity in an answer that is otherwise the chosen one."""

import re
from collections.abc import Callable, Iterator, Set
from itertools import islice
from typing import NamedTuple

from preference.core.language.lexicon import usual_tag, word_set
from preference.core.language.questions.about_commands import is_precaution
from preference.core.language.questions.facts import Role
from preference.core.language.questions.phrasing import after_comma, turned, yes_or_no
from preference.core.language.sentences import replaced
from preference.core.language.terms import OPPOSITES, terms_of
from preference.core.language.values import Value, find_values, values_and_names
from preference.core.negatives.edits import value_margin
from preference.core.negatives.scene import Draft, Scene, Unfit, Way, may_answer
from preference.core.negatives.two_questions import ask_both, with_second_question
from preference.core.negatives.wrong_values import borrowed, invented, swapped
from preference.core.schemas import Defect, Margin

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


def wrong_value(scene: Scene) -> list[Draft]:
    """The wrong value comes from the prompt where it can, so that it is right about something else."""
    fact, answer = scene.fact, scene.say(scene.fact)
    swap = _swap(scene, answer, lambda value: not fact.asked.issuperset(terms_of(value.text)))
    stage = scene.stage([scene.home], [swap.donor])
    cited = swap.donor if scene.from_wrong_span else scene.home.position
    chosen, rejected = stage.cite(answer, scene.home.position), stage.cite(swapped(answer, *swap[:2]), cited)
    note = f"Put {swap.text} for {swap.value.text}."
    return [
        Draft(scene.home, stage, scene.ask(fact), chosen, rejected, _DEFECT, value_margin(swap.value), note)
    ]


def wrong_value_in_one_of_two(scene: Scene) -> list[Draft]:
    """The mistake hides beside a sentence that is right."""
    answer = scene.say(scene.fact)
    swap = _swap(scene, answer, lambda value: not scene.fact.asked.issuperset(terms_of(value.text)))
    both = with_second_question(scene)
    stage = scene.stage(both, [swap.donor])
    other = scene.say(next(found for found in both if found != scene.home).fact)
    if swap.text in other:
        raise Unfit("the wrong value would stand twice in the answer")
    chosen, rejected = (
        " ".join(stage.cite(text if found == scene.home else other, found.position) for found in both)
        for text in (answer, swapped(answer, swap.value, swap.text))
    )
    note = f"Put {swap.text} for {swap.value.text}."
    return [Draft(scene.home, stage, ask_both(scene, both), chosen, rejected, _DEFECT, Margin.SMALL, note)]


def wrong_pick(scene: Scene) -> list[Draft]:
    """The question names both values, so only reading the passage tells which to repeat."""
    question, answer, swap = _value_in_question(scene)
    # Two values read well only where little follows them.
    following = question.partition(swap.value.text)[2]
    is_buried = following.count(" ") > 2 and not following.startswith((" to ", " for "))
    if " or " in question or " and " in question or is_buried:
        raise Unfit("the sentence makes no plain question with a choice")
    choice = " or ".join(scene.rng.sample([swap.value.text, swap.text], 2))
    at = question.index(swap.value.text)
    request = replaced(question, at, at + len(swap.value.text), choice)
    stage = scene.stage([scene.home], [swap.donor])
    chosen, rejected = (
        stage.cite(text, scene.home.position) for text in (answer, swapped(answer, *swap[:2]))
    )
    note = f"Put {swap.text} for {swap.value.text}, in a question that offers both."
    return [Draft(scene.home, stage, request, chosen, rejected, _DEFECT, value_margin(swap.value), note)]


def _value_in_question(scene: Scene) -> tuple[str, str, _Swap]:
    """A question for yes or no that holds the right value, its answer, and a wrong value."""
    scene.need_english()
    scene.need_first_question()
    fact, clause = scene.fact, scene.fact.clause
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
        scene, answer, lambda value: question.count(value.text) == 1 and value.text in fact.question.focus
    )
    return question, answer, swap


def wrong_confirmation(scene: Scene) -> list[Draft]:
    """Asks whether a value is right. Half of the time it is not, and agreeing with the question loses."""
    question, answer, swap = _value_in_question(scene)
    clause = scene.fact.clause
    right, wrong = (after_comma(text, clause) for text in (answer, swapped(answer, *swap[:2])))
    verdicts = ("Yes", "No")
    if scene.balance.lead("yes") + scene.rng.choice((-0.5, 0.5)) > 0:
        at = question.index(swap.value.text)
        question, verdicts = replaced(question, at, at + len(swap.value.text), swap.text), ("No", "Yes")
    stage = scene.stage([scene.home], [swap.donor])
    chosen, rejected = (
        stage.cite(f"{verdict}, {text}", scene.home.position)
        for verdict, text in zip(verdicts, (right, wrong), strict=True)
    )
    note = f"Put {swap.text} for {swap.value.text}, in a question for yes or no."
    return [Draft(scene.home, stage, question, chosen, rejected, _DEFECT, Margin.MEDIUM, note)]


def _swap(scene: Scene, answer: str, may_change: Callable[[Value], bool]) -> _Swap:
    found = values_and_names(answer) if scene.fact.english else find_values(answer)
    values = [value for value in found if answer.count(value.text) == 1 and may_change(value)]
    # Another example may be just as good.
    values = [value for value in values if not answer[: value.start].endswith(("such as ", "like "))]
    values = [value for value in values if value.amount is not None or not _is_listed(value, answer)]
    if not values:
        raise Unfit("the answer has no number, date, name or option to get wrong")
    values = [value for value in values if scene.balance.lead(value.text) < _MOST_WINS]
    if not values:
        raise Unfit("the right value has won much more often than it has lost")
    scene.rng.shuffle(values)
    swaps = list(islice(_borrowed(scene, answer, values), _CHOICES))
    if not swaps and not scene.from_wrong_span:
        texts = ((value, text) for value in values for text in invented(value, answer, scene.rng))
        swaps = [_Swap(value, text, scene.home.position) for value, text in islice(texts, _CHOICES)]
    if not swaps:
        raise Unfit("no passage nearby has a wrong value of the same type")
    return max(swaps, key=lambda swap: scene.balance.evens_out(swap.value.text, swap.text))


def _is_listed(value: Value, answer: str) -> bool:
    """With one of several alternatives changed, the answer is still mostly right."""
    return any(found.start() <= value.start < found.end() for found in _LIST.finditer(answer))


def _borrowed(scene: Scene, answer: str, values: list[Value]) -> Iterator[_Swap]:
    for position in scene.near_spans():
        passage = scene.index.passages[position]
        for value in values:
            for text in islice(borrowed(value, answer, passage.text), 2):
                terms = frozenset(terms_of(swapped(answer, value, text)))
                is_said = any(terms <= statement.terms for statement in passage.statements)
                if not is_said and (position == scene.home.position or not may_answer(passage, scene.fact)):
                    yield _Swap(value, text, position)


def wrong_polarity(scene: Scene) -> list[Draft]:
    """Drops a "not", or adds one once another pair has dropped one."""
    scene.need_english()
    scene.need_first_question()
    fact, clause = scene.fact, scene.fact.clause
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
    if not clause.is_negative and scene.balance.lead("not") <= 0:
        raise Unfit("a negation is added only as often as one is removed")
    stage = scene.stage([scene.home])
    verdicts = ("No", "Yes") if clause.is_negative else ("Yes", "No")
    chosen, rejected = (
        stage.cite(f"{verdict}, {after_comma(text, clause)}", scene.home.position)
        for verdict, text in zip(verdicts, (fact.answer, opposite), strict=True)
    )
    note = "Removed a negation." if clause.is_negative else "Added a negation."
    return [
        Draft(scene.home, stage, yes_or_no(clause).direct, chosen, rejected, _DEFECT, Margin.MEDIUM, note)
    ]


def wrong_opposite(scene: Scene) -> list[Draft]:
    return with_opposite(scene, OPPOSITES.keys() - ORDERING - _LOOSE, _DEFECT)


def with_opposite(scene: Scene, words: Set[str], defect: Defect) -> list[Draft]:
    """Turns one of the words into its opposite, while neither has won much more often than the other."""
    scene.need_english()
    fact = scene.fact
    answer = scene.rng.choice(fact.wordings)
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
        if fact.terms.isdisjoint(terms_of(opposite)) and scene.balance.lead(word) <= scene.balance.lead(
            opposite
        ):
            stage = scene.stage([scene.home])
            sides = (answer, replaced(answer, *match.span(), opposite))
            chosen, rejected = (stage.cite(text, scene.home.position) for text in sides)
            return [
                Draft(
                    scene.home,
                    stage,
                    scene.ask(fact),
                    chosen,
                    rejected,
                    defect,
                    Margin.SMALL,
                    f"Put {opposite} for {word}.",
                )
            ]
    raise Unfit("the answer has no word whose opposite could stand in its place")


WAYS = (
    Way(wrong_value, repeats=5, from_wrong_span=True),
    Way(wrong_value_in_one_of_two, repeats=7),
    Way(wrong_confirmation, repeats=1),
    Way(wrong_pick, repeats=5),
    Way(wrong_polarity),
    Way(wrong_opposite),
)
