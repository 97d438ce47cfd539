"""Prompts that ask two things at once."""

import re
from itertools import islice

from preference.core.generation.builtin.context import Context, is_off_topic
from preference.core.generation.builtin.index import Found
from preference.core.generation.builtin.shuffling import shuffled
from preference.core.generation.tasks import Unfit
from preference.core.language.questions.facts import Role

_LONGEST_ANSWERS = 60
_CHOICES = 6
_JOINED = (
    "{first} {second}",
    "I have two questions. {first} {second}",
    "Please answer both questions.\n1. {first}\n2. {second}",
)
_LINKED = ("{first} Also, {lowered}", "{first} And {lowered}")


def with_second_question(context: Context) -> list[Found]:
    """This fact and another from nearby, in either order."""
    context.need_english()
    fact, spans, sections = context.fact, context.index.spans, context.index.sections
    uses = context.usage.of_fact
    document = spans[context.home.position].document_id

    def fits(other: Found) -> bool:
        return (
            other.fact.question.role is not Role.TRUTH
            and fact.size + other.fact.size <= _LONGEST_ANSWERS
            and is_off_topic(fact, other.fact)
            and is_off_topic(other.fact, fact)
        )

    near = context.near_facts(any_section=True) if fact.question.role is not Role.TRUTH else ()
    beside = (found for found in near if spans[found.position].document_id == document)
    # A section that has no pair yet is worth looking further for.
    unused = context.usage.unused_sections - {sections[context.home.position]}
    choices = list(beside if unused else islice(filter(fits, beside), _CHOICES))
    choices.sort(key=lambda found: (sections[found.position] not in unused, uses[found.fact]))
    if (other := next(filter(fits, choices), None)) is None:
        raise Unfit("no second question is at hand")
    return shuffled([context.home, other], context.rng)


def ask_both(context: Context, both: list[Found]) -> str:
    first, second = (found.fact.question.direct for found in both)
    has_opener = re.search(", (?:wh|how)", second)
    return context.rng.choice(_JOINED if has_opener else _JOINED + _LINKED).format(
        first=first, second=second, lowered=second[0].lower() + second[1:]
    )
