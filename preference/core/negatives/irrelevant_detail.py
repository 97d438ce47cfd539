"""A true sentence that wasn't asked for. The counterweight asks for it, and then the first answer loses."""

from itertools import islice

from preference.core.language.questions.facts import Role
from preference.core.negatives.scene import Draft, Scene, Unfit, Way, is_off_topic, is_stand_in
from preference.core.schemas import Defect, Margin

_CHOICES = 4


def unasked_sentence(scene: Scene) -> list[Draft]:
    scene.need_english()
    fact = scene.fact
    fitting = (
        other
        for other in scene.near_facts()
        if is_stand_in(fact, other.fact)
        and Role.TRUTH not in (fact.question.role, other.fact.question.role)
        and is_off_topic(fact, other.fact)
        and is_off_topic(other.fact, fact)
        and scene.is_free(other)
        and scene.is_in_evidence(other, [scene.home])
    )
    # The more the two sentences share, the more reading it takes to tell which one answers.
    choices = list(islice(fitting, _CHOICES))
    scene.rng.shuffle(choices)
    other = max(choices, key=lambda found: len(found.fact.terms & fact.terms), default=None)
    if other is None:
        raise Unfit("no true sentence of the right length is at hand")
    stage = scene.stage([scene.home, other])
    ours, theirs = (stage.cite(scene.say(found.fact), found.position) for found in (scene.home, other))
    couple = [
        Draft(
            found,
            stage._replace(supporting=[found.position]),
            scene.ask(found.fact),
            chosen,
            rejected,
            Defect.IRRELEVANT_DETAIL,
            Margin.LARGE,
            "Answered another question.",
        )
        for found, chosen, rejected in ((scene.home, ours, theirs), (other, theirs, ours))
    ]
    # Either can be the counterweight. Choose so that no word leads even with the counterweights set aside.
    return couple if scene.balance.evens_out(ours, theirs) >= 0 else couple[::-1]


WAYS = (Way(unasked_sentence, repeats=4, from_wrong_span=True),)
