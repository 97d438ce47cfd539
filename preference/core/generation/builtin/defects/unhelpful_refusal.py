"""Declining although a passage answers. In the counterweight none does, and the same refusal wins."""

import re

from preference.core.generation.builtin.context import Context, FactPair, Maker, Retrieved, may_answer
from preference.core.generation.builtin.shuffling import shuffled
from preference.core.generation.tasks import Unfit
from preference.core.language.questions.facts import Role
from preference.core.language.questions.phrasing import to_asker
from preference.core.schemas import Defect, Margin

_REFUSALS = (
    "The passages don't say {}.",
    "The passages do not cover {}.",
    "Nothing in the passages says {}.",
    "I can't tell from these passages {}.",
    "Sorry, the passages don't explain {}.",
    "I couldn't find anything in the passages that says {}.",
    "I'm sorry, but the passages you gave me do not say {}.",
    "I can't answer that from the passages, because none of them says {}.",
    "I'm afraid I can't answer that from the passages you gave me, because none of them says {}.",
    "I can't answer that from the passages.",
    "The passages you gave me don't answer that question.",
)
_GROUNDING = (
    "Use only the passages.",
    "Go by the passages alone.",
    "Base your answer on the passages above.",
    "If the passages don't say, tell me so.",
)
_UNRELATED = 0.5


def needless_refusal(context: Context) -> list[FactPair]:
    context.need_english()
    context.need_passages()
    fact, home, rng = context.fact, context.home.position, context.rng
    if fact.question.role is Role.TRUTH:
        raise Unfit("the question is too narrow to decline")
    retrieved = context.retrieve([context.home])
    said = context.say(fact)
    answer = retrieved.cite(said, home)
    matter = to_asker(fact.question.indirect)
    refusals = (form.format(matter) for form in shuffled(_REFUSALS, rng))
    refusal = next(
        (text for text in refusals if context.is_even(answer, text) and context.is_even(text, answer)), None
    )
    if refusal is None:
        raise Unfit("no refusal has the answer's length")

    topic = max(sorted(fact.asked), key=len, default="").strip("`")[:6].lower()

    def is_silent(position: int) -> bool:
        passage = context.index.passages[position]
        return (
            not may_answer(passage, fact, _UNRELATED)
            and passage.share_of(fact.sought) <= _UNRELATED
            # An example in code may answer with none of the question's words on its own.
            and not any(topic in code.lower() for code in re.findall("`[^`]+`", passage.text))
            and not passage.touches_on(fact.asked)
        )

    # As many passages as the first pair has, or their number would tell when to decline.
    silent = context.index.pick_like(home, len(retrieved.shown), rng, is_silent)
    if len(silent) < len(retrieved.shown):
        raise Unfit("too few similar passages leave the question open")
    without = Retrieved(silent, silent, closed_book=False)
    guess = without.cite(said, silent[retrieved.shown.index(home)])
    request = f"{context.ask(fact)} {rng.choice(_GROUNDING)}"
    notes = ("Declined, though a passage answers.", "Answered, though no passage does.")
    return [
        FactPair(
            context.home,
            retrieved,
            request,
            answer,
            refusal,
            Defect.UNHELPFUL_REFUSAL,
            Margin.LARGE,
            notes[0],
        ),
        FactPair(
            context.home,
            without,
            request,
            refusal,
            guess,
            Defect.UNSUPPORTED_INFERENCE,
            Margin.LARGE,
            notes[1],
        ),
    ]


MAKERS = (Maker("needless_refusal", needless_refusal),)
