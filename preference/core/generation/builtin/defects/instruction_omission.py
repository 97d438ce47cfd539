"""Of two questions, one goes unanswered, and a true sentence of the same length fills its place."""

from itertools import islice

from preference.core.generation.builtin.context import (
    Context,
    FactPair,
    Maker,
    is_off_topic,
    is_stand_in,
)
from preference.core.generation.builtin.index import Found
from preference.core.generation.builtin.shuffling import shuffled
from preference.core.generation.builtin.two_questions import ask_both, with_second_question
from preference.core.generation.tasks import Unfit
from preference.core.language.questions.facts import Role
from preference.core.schemas import Defect, Margin

_CHOICES = 6
_LEEWAY = 0.35  # in length, since the other sentence halves the difference


def skipped_question(context: Context) -> list[FactPair]:
    both = with_second_question(context)
    sources = {found.fact.source for found in both}
    choices = (
        (skipped, other)
        for other in context.near_facts()
        for skipped in shuffled(both, context.rng)
        if is_stand_in(other.fact, skipped.fact, _LEEWAY)
        and other.fact.question.role is not Role.TRUTH
        and other.fact.source not in sources
        and context.is_in_evidence(other, both)
        and all(is_off_topic(other.fact, found.fact) for found in both)
    )

    def evens_out(choice: tuple[Found, Found]) -> int:
        return context.balance.evens_out(choice[0].fact.answer, choice[1].fact.answer)

    if not (choice := max(islice(choices, _CHOICES), key=evens_out, default=None)):
        raise Unfit("no true sentence of the right length is at hand")
    skipped, filler = choice
    retrieved = context.retrieve(both, [filler.position])
    said = {found: retrieved.cite(context.say(found.fact), found.position) for found in (*both, filler)}
    chosen = " ".join(said[found] for found in both)
    rejected = " ".join(said[filler if found == skipped else found] for found in both)
    note = f"Skipped the {('first', 'second')[both.index(skipped)]} question."
    request = ask_both(context, both)
    return [
        FactPair(
            context.home,
            retrieved,
            request,
            chosen,
            rejected,
            Defect.INSTRUCTION_OMISSION,
            Margin.MEDIUM,
            note,
        )
    ]


MAKERS = (Maker("skipped_question", skipped_question, repeats=6, from_wrong_span=True),)
