"""Of two questions, one goes unanswered, and a true sentence of the same length fills its place."""

from preference.core.negatives.scene import Draft, Scene, Unfit, is_off_topic, is_stand_in
from preference.core.negatives.two_questions import ask_both, with_second_question
from preference.core.schemas import Defect, Margin


def skipped_first(scene: Scene) -> list[Draft]:
    return _skipping(scene, 0)


def skipped_second(scene: Scene) -> list[Draft]:
    return _skipping(scene, 1)


def _skipping(scene: Scene, skipped: int) -> list[Draft]:
    both = with_second_question(scene)
    sources = {found.fact.source for found in both}
    fillers = (
        other
        for other in scene.near_facts()
        if is_stand_in(other.fact, both[skipped].fact)
        and other.fact.source not in sources
        and all(is_off_topic(other.fact, found.fact) for found in both)
    )
    if not (filler := next(fillers, None)):
        raise Unfit("no true sentence of the right length is at hand")
    stage = scene.stage(both, [filler.position])
    parts = [stage.cite(scene.say(found.fact), found.position) for found in both]
    chosen = " ".join(parts)
    parts[skipped] = stage.cite(scene.say(filler.fact), filler.position)
    note = f"Skipped the {('first', 'second')[skipped]} question."
    request, rejected = ask_both(scene, both), " ".join(parts)
    return [
        Draft(scene.home, stage, request, chosen, rejected, Defect.INSTRUCTION_OMISSION, Margin.MEDIUM, note)
    ]
