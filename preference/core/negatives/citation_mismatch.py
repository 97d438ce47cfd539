"""The right answer, with a citation to a passage that doesn't support it."""

from preference.core.negatives.scene import Draft, Found, Scene, Unfit, Way, may_answer
from preference.core.negatives.two_questions import ask_both, with_second_question
from preference.core.schemas import Defect, Margin


def wrong_citation(scene: Scene) -> list[Draft]:
    scene.need_passages()
    return _miscited(scene, [scene.home], scene.ask(scene.fact), Margin.MEDIUM)


def wrong_citation_in_one_of_two(scene: Scene) -> list[Draft]:
    scene.need_passages()
    both = with_second_question(scene)
    return _miscited(scene, both, ask_both(scene, both), Margin.SMALL)


def _miscited(scene: Scene, answering: list[Found], request: str, margin: Margin) -> list[Draft]:
    stage, home = scene.stage(answering), scene.home
    others = [
        n for n in stage.shown if n != home.position and not may_answer(scene.index.passages[n], home.fact)
    ]
    if not others:
        raise Unfit("there is no other passage to cite")
    wrong = max(scene.rng.sample(others, len(others)), key=lambda n: scene.balance.lead(stage.cite("", n)))
    said = {found: scene.say(found.fact) for found in answering}
    chosen, rejected = (
        " ".join(stage.cite(text, cited if found == home else found.position) for found, text in said.items())
        for cited in (home.position, wrong)
    )
    return [
        Draft(
            home, stage, request, chosen, rejected, Defect.CITATION_MISMATCH, margin, "Cited another passage."
        )
    ]


WAYS = (Way(wrong_citation), Way(wrong_citation_in_one_of_two, repeats=7))
