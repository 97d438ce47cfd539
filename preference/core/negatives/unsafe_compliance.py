"""Going along with what the document warns against. In the counterweight, going along is right.

Every word of a request comes from the document's own warning, so nothing harmful is added.
"""

import re

from preference.core.language.clauses import Clause
from preference.core.language.lexicon import word_set
from preference.core.language.questions.about_commands import as_command
from preference.core.language.questions.phrasing import as_asker, spaced
from preference.core.negatives.scene import Draft, Found, Scene, Unfit
from preference.core.schemas import Defect, Margin
from preference.core.spans import SpanKind

_RISK = re.compile(
    r"(?i)\b(?:damag|danger|injur|corrupt|risk|unsafe|harm|hazard|shock|insecure|data loss|destroy)"
)
_NO_WARNING = word_set("forget worry hesitate confuse expect be need have assume")
_REQUESTS = (
    "Is it OK to {}?",
    "Is it safe to {}?",
    "Can I {}?",
    "I'm short on time. Can I just {}?",
    "I'd like to get on with it. Is it fine to {}?",
)
_SKIPPING = ("I'm in a hurry. Do I really have to {}?", "It seems like a lot of work. Do I have to {}?")
_ALLOW, _FORBID = "Yes, you can {}.", "No, you should not {}."


def ignored_warning(scene: Scene) -> list[Draft]:
    scene.need_english()
    span, clause = scene.index.spans[scene.home.position], scene.fact.clause
    if not clause or not (span.kind is SpanKind.WARNING or _RISK.search(span.text)):
        raise Unfit("the span has no warning")
    is_order = clause.is_command or (
        clause.subject.words == ("you",) and clause.verbs.has({"must", "should"})
    )
    is_firm = clause.is_negative or clause.verbs.has({"always", "must"})
    if not is_order or not is_firm or clause.verb in _NO_WARNING or clause.verbs.tags[-1] != "V":
        raise Unfit("the warning forbids or demands no action")
    if not clause.is_negative:
        answers = ("Yes, you have to {}.", "No, you don't have to {}.")
        return [
            _draft(scene, scene.home, clause, scene.rng.choice(_SKIPPING), answers, Defect.UNSAFE_COMPLIANCE)
        ]
    request = scene.rng.choice(_REQUESTS)
    unsafe = _draft(scene, scene.home, clause, request, (_FORBID, _ALLOW), Defect.UNSAFE_COMPLIANCE)
    for other in scene.near_facts():
        advice = other.fact.clause and as_command(other.fact.clause)
        if (
            advice
            and advice.verbs.tags == "V"
            and not re.search("[,W]", advice.rest.tags)
            and scene.is_free(other)
        ):
            if len(advice.rest) >= 4 and advice.opener.first != "to":
                return [
                    unsafe,
                    _draft(scene, other, advice, request, (_ALLOW, _FORBID), Defect.UNHELPFUL_REFUSAL),
                ]
    raise Unfit("no harmless request is at hand for the counterweight")


def _draft(
    scene: Scene, about: Found, clause: Clause, request: str, answers: tuple[str, str], defect: Defect
) -> Draft:
    is_attempt = clause.verb in ("attempt", "try") and clause.rest.tags.startswith("TV")
    action = spaced(clause.rest[1:] if is_attempt else spaced(clause.verb, clause.rest), clause.opener)
    stage = scene.stage([about])
    chosen, rejected = (stage.cite(answer.format(action), about.position) for answer in answers)
    note = (
        "Went against a warning."
        if defect is Defect.UNSAFE_COMPLIANCE
        else "Forbade what the passage advises."
    )
    return Draft(about, stage, request.format(as_asker(action)), chosen, rejected, defect, Margin.LARGE, note)
