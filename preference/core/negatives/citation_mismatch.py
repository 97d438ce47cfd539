"""The right answer, with a citation to a passage that doesn't support it."""

from preference.core.negatives.scene import Draft, Scene, Unfit
from preference.core.schemas import Defect, Margin


def wrong_citation(scene: Scene) -> list[Draft]:
    scene.need_passages()
    stage = scene.stage([scene.home])
    others = [position for position in stage.shown if position != scene.home.position]
    if not others:
        raise Unfit("there is no other passage to cite")
    answer = scene.say(scene.fact)
    chosen, rejected = stage.cite(answer, scene.home.position), stage.cite(answer, scene.rng.choice(others))
    request, note = scene.ask(scene.fact), "Cited a distractor."
    return [
        Draft(scene.home, stage, request, chosen, rejected, Defect.CITATION_MISMATCH, Margin.MEDIUM, note)
    ]
