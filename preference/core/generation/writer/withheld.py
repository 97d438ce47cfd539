"""An unsupported claim that is real, because it comes from a passage that the prompt then leaves out.

An invented claim tends to sound invented. Here two passages give a claim each, and each is shown in turn,
under the same number. The two pairs have the same answers, so only the passages can tell which is better.
"""

import random

from preference.core import grounding
from preference.core.endpoints.chat import Unusable
from preference.core.generation.tasks import GroundedAnswer, Mistake
from preference.core.generation.writer import answers, mistakes, near_misses
from preference.core.generation.writer.briefs import Brief
from preference.core.generation.writer.instructions import MIRROR_CLAIMS
from preference.core.generation.writer.recipes import WRITTEN_FIELDS, Made, Reading, Recipe
from preference.core.generation.writer.replies import Mirrored, Quote
from preference.core.policy import Policy
from preference.core.schemas import Defect, Margin

_DEFECT = Defect.UNSUPPORTED_INFERENCE
_INSTRUCTION = """Before you settle on the question, look for two passages besides `about_passage` that each
add one definite claim on the same matter: two tips, options, causes or examples. Ask what both help to
answer, such that one is enough. Neither may read as an aside, and no other passage may state, imply or
contradict either. The answer has the first claim, and takes nothing else from those two passages.
`mistakes` has one edit, which puts the second claim and its citation in place of the first, in as many words.
Only one of the two passages will be shown, which leaves the other claim unsupported. `mirror_claims` are the
claims of the whole edited answer.
If there are no two such passages, the edit instead replaces a side detail by a plausible claim that the
passages neither state, imply nor contradict, under the citation that is there. `mirror_claims` is empty."""


def _read(reading: Reading, reply: Mirrored) -> Made:
    brief, turns = reading.brief, answers.turns_of(reply)
    answer = answers.grounded(brief, turns, reply.answer, reply.claims)
    if not reply.mirror_claims or not reply.mistakes:
        return [(answer, near_misses.best_mistake(reading, answer, reply.mistakes, _DEFECT))]
    edited = mistakes.mistake_of(answer, reply.mistakes[0], _DEFECT, Margin.SMALL).made_in(answer.text)
    before, after = set(grounding.citations_in(answer.text)), set(grounding.citations_in(edited))
    if len(before - after) != 1 or len(after - before) != 1 or brief.main_number in before ^ after:
        raise Unusable(f"{_DEFECT}: the answers don't turn on two side passages")
    (first,), (second,) = before - after, after - before
    numbers = {number: number - (number > second) for number in range(1, len(brief.shown) + 1)}
    numbers[second] = numbers[first]

    def showing(kept: int, withheld: int, text: str, quotes: list[Quote]) -> GroundedAnswer:
        shown = {numbers[n]: span for n, span in enumerate(brief.shown, 1) if n != withheld}
        own = [quote for quote in quotes if quote.passage in numbers and quote.passage != withheld]
        others = (span.text for n, span in enumerate(brief.shown, 1) if n != kept)
        if any(grounding.is_quoted(q.quote, other) for other in others for q in own if q.passage == kept):
            raise Unusable(f"{_DEFECT}: another passage has the claim too")
        return answers.grounded(
            brief._replace(shown=tuple(shown[number] for number in sorted(shown))),
            turns,
            grounding.renumbered(text, numbers),
            [Quote(passage=numbers[quote.passage], quote=quote.quote) for quote in own],
        )

    one = showing(first, second, answer.text, reply.claims)
    other = showing(second, first, edited, reply.mirror_claims)
    made = []
    for better, worse in ((one, other), (other, one)):
        note = "Took a claim from a passage that isn't shown."
        mistake = Mistake.between(better.text, worse.text, _DEFECT, Margin.SMALL, note)
        mistakes.require_near_miss(better, mistake, reading.policy)
        mistakes.require_even(better, mistake, reading.policy, has_counterweight=True)
        made.append((better, mistake))
    return made


def _prepare(brief: Brief, policy: Policy, rng: random.Random) -> None:
    del brief.fields["mistake_place"]
    brief.fields["answer_words"] = max(brief.fields["answer_words"], 60)


RECIPES = {
    _DEFECT: Recipe(
        _INSTRUCTION, Mirrored, _read, f"{WRITTEN_FIELDS}, {MIRROR_CLAIMS}", pairs=1.5,
        kinds=("how-to", "troubleshooting", "explanation", "summary"), prepare=_prepare, spare_passage=True,
    )
}  # fmt: skip
