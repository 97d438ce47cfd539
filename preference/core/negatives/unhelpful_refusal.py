"""Declining although a passage answers. In the counterweight none does, and the same refusal wins."""

import re

from preference.core.language.questions.facts import Role
from preference.core.language.questions.phrasing import to_asker
from preference.core.negatives.scene import Draft, Scene, Stage, Unfit, Way, may_answer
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


def needless_refusal(scene: Scene) -> list[Draft]:
    scene.need_english()
    scene.need_passages()
    fact, home, rng = scene.fact, scene.home.position, scene.rng
    if fact.question.role is Role.TRUTH:
        raise Unfit("the question is too narrow to decline")
    stage = scene.stage([scene.home])
    said = scene.say(fact)
    answer = stage.cite(said, home)
    matter = to_asker(fact.question.indirect)
    refusals = (form.format(matter) for form in rng.sample(_REFUSALS, len(_REFUSALS)))
    refusal = next(
        (text for text in refusals if scene.is_even(answer, text) and scene.is_even(text, answer)), None
    )
    if refusal is None:
        raise Unfit("no refusal has the answer's length")

    topic = max(sorted(fact.asked), key=len, default="").strip("`")[:6].lower()

    def is_silent(position: int) -> bool:
        passage = scene.index.passages[position]
        return (
            not may_answer(passage, fact, _UNRELATED)
            and passage.share_of(fact.terms - fact.asked) <= _UNRELATED
            # An example in code may answer with none of the question's words on its own.
            and not any(topic in code.lower() for code in re.findall("`[^`]+`", passage.text))
            and not passage.touches_on(fact.asked)
        )

    # As many passages as the first pair has, or their number would tell when to decline.
    silent = scene.index.pick_like(home, len(stage.shown), rng, is_silent)
    if len(silent) < len(stage.shown):
        raise Unfit("too few similar passages leave the question open")
    without = Stage(silent, silent, closed_book=False)
    guess = without.cite(said, silent[stage.shown.index(home)])
    request = f"{scene.ask(fact)} {rng.choice(_GROUNDING)}"
    notes = ("Declined, though a passage answers.", "Answered, though no passage does.")
    return [
        Draft(scene.home, stage, request, answer, refusal, Defect.UNHELPFUL_REFUSAL, Margin.LARGE, notes[0]),
        Draft(
            scene.home, without, request, refusal, guess, Defect.UNSUPPORTED_INFERENCE, Margin.LARGE, notes[1]
        ),
    ]


WAYS = (Way(needless_refusal),)
