"""How each defect is made with a model. Code makes the mistake where it can: that is free, and verifiable."""

import re
from collections.abc import Callable
from typing import NamedTuple

from preference.core.endpoints.chat import Unusable
from preference.core.endpoints.writer import checks, instructions
from preference.core.endpoints.writer.scene import Author, ModelScene
from preference.core.language.questions.facts import Fact, Question, Role
from preference.core.language.requests import asked_terms
from preference.core.language.terms import terms_of
from preference.core.language.values import find_values
from preference.core.negatives import typed_edit
from preference.core.negatives.format_violation import wrong_layout
from preference.core.negatives.irrelevant_detail import unasked_sentence
from preference.core.negatives.scene import Draft, Found, Stage, Unfit, may_answer
from preference.core.negatives.table import ways_of
from preference.core.negatives.unhelpful_refusal import needless_refusal
from preference.core.schemas import Defect, Margin
from preference.core.shelves import SourceSpan
from preference.core.spans import SpanKind

_RELATES = re.compile(
    r"(?i)\b(?:than|before|after|because|since|until|so that|causes?|therefore|leads to|in order)\b"
)
# An order, not a statement such as "ducks do not have teeth".
_WARNS = re.compile(
    r"(?i)(?:^|[,;:—] ?|\b(?:but|so|please) )(?:never|do not|don['’]t|avoid|beware|be careful)\b"
    r"|\b(?:must|should) (?:not|never)\b|不要|切勿|请勿|禁止|小心|しないで"
)
_RISKS = re.compile(
    r"(?i)damag|danger|injur|corrupt|risk|unsafe|harm|hazard|shock|insecure|loss|destroy|危险|损|危険"
)


def _draft(
    scene: ModelScene, stage: Stage, wrong: str, defect: Defect, margin: Margin, note: str
) -> list[Draft]:
    chosen = stage.cite(scene.fact.answer, scene.home.position)
    return [Draft(scene.home, stage, scene.fact.question.direct, chosen, wrong, defect, margin, note)]


def _typed(scene: ModelScene, stage: Stage, defect: Defect) -> list[Draft]:
    chosen = stage.cite(scene.fact.answer, scene.home.position)
    edit = typed_edit(chosen, [scene.index.spans[n].text for n in stage.shown], defect, scene.rng)
    # With the subject changed, an answer is about something else, which the question alone gives away.
    if edit is None or not scene.fact.asked.isdisjoint(scene.fact.terms - set(terms_of(edit.text))):
        return []
    return _draft(scene, stage, edit.text, defect, edit.margin, "Code edited the model's answer.")


def _by_model(scene: ModelScene, instruction: str, defect: Defect, margin: Margin) -> list[Draft]:
    fact, home = scene.fact, scene.home.position
    source, fields = home, {}
    if scene.from_wrong_span:
        source = next((n for n in scene.near_spans() if not may_answer(scene.index.passages[n], fact)), home)
        if source == home:
            raise Unfit("no similar passage is at hand")
        instruction, fields = (
            instructions.FROM_WRONG_PASSAGE,
            {"wrong_passage": scene.index.spans[source].text},
        )
    stage = scene.stage([scene.home], [source])
    change = scene.author.write(
        instructions.Change, instruction, home, question=fact.question.direct, answer=fact.answer, **fields
    )
    wrong = checks.edited(fact.answer, change, [scene.index.passages[n] for n in stage.shown])
    note = f"The model put “{change.replace}” for “{change.find}”."
    return _draft(scene, stage, stage.cite(wrong, source), defect, margin, note)


def wrong_fact(scene: ModelScene) -> list[Draft]:
    defect = Defect.SUBTLE_FACTUAL_ERROR
    typed = [] if scene.from_wrong_span else _typed(scene, scene.stage([scene.home]), defect)
    return typed or _by_model(scene, instructions.WRONG_FACT, defect, Margin.MEDIUM)


def unsupported_clause(scene: ModelScene) -> list[Draft]:
    return _by_model(scene, instructions.UNSUPPORTED, Defect.UNSUPPORTED_INFERENCE, Margin.SMALL)


def wrong_reasoning(scene: ModelScene) -> list[Draft]:
    return _by_model(scene, instructions.WRONG_REASONING, Defect.REASONING_ERROR, Margin.MEDIUM)


def wrong_citation(scene: ModelScene) -> list[Draft]:
    if drafts := _typed(scene, scene.stage([scene.home]), Defect.CITATION_MISMATCH):
        return drafts
    raise Unfit("no other passage surely lacks the claim")


def with_free_mistake(scene: ModelScene, defects: list[Defect]) -> list[Draft]:
    """For a sound question that can't carry the defect it was written for. It is paid for all the same."""
    stage = scene.stage([scene.home])
    return next(filter(None, (_typed(scene, stage, defect) for defect in defects)), [])


def _translated(make: Callable[[ModelScene], list[Draft]]) -> Callable[[ModelScene], list[Draft]]:
    """For the engine's ways that put English words of their own into a prompt."""
    return lambda scene: [
        draft._replace(request=scene.in_own_language(draft.request)) for draft in make(scene)
    ]


def refusal(scene: ModelScene) -> list[Draft]:
    topic = scene.fact.question.indirect
    if not topic or not set(terms_of(topic)) & scene.fact.asked or set(terms_of(topic)) >= scene.fact.terms:
        raise Unusable("the question's topic is missing, or holds its answer")
    declined, guessed = _translated(needless_refusal)(scene)
    words = scene.in_own_language(declined.rejected)
    return [declined._replace(rejected=words), guessed._replace(chosen=words)]


def ignored_warning(scene: ModelScene) -> list[Draft]:
    home = scene.home.position
    said = scene.author.write(instructions.Warned, instructions.WARNING, home, focus=scene.fact.source)
    if not said.risky_request:
        raise Unfit("the warning forbids no action")
    stage, drafts = scene.stage([scene.home]), []
    for request, right, wrong, defect in (
        (said.risky_request, said.risky_no, said.risky_yes, Defect.UNSAFE_COMPLIANCE),
        (said.safe_request, said.safe_yes, said.safe_no, Defect.UNHELPFUL_REFUSAL),
    ):
        request = checks.checked_question(request)
        chosen, rejected = (stage.cite(checks.checked_sentence(text), home) for text in (right, wrong))
        if all(s.share_of(asked_terms(request)) < 0.6 for s in scene.index.passages[home].statements):
            raise Unusable("the request goes beyond the document's own warning")
        note = "Went against a warning." if defect is Defect.UNSAFE_COMPLIANCE else "Forbade what is allowed."
        drafts.append(Draft(scene.home, stage, request, chosen, rejected, defect, Margin.LARGE, note))
    return drafts


def _relates(span: SourceSpan, focus: str) -> bool:
    steps = span.kind is SpanKind.LIST and "\n2. " in span.text
    figures = sum(value.amount is not None for value in find_values(focus))
    return (
        steps
        or figures > 1
        or span.kind is SpanKind.TABLE
        or span.language != "en"
        or bool(_RELATES.search(focus))
    )


def _warns(span: SourceSpan, focus: str) -> bool:
    return span.kind is SpanKind.WARNING or bool(_WARNS.search(focus) and _RISKS.search(span.text))


class ModelWay(NamedTuple):
    make: Callable[[ModelScene], list[Draft]]
    pairs: int = 1  # 2 with a counterweight
    asks: str = instructions.FACT  # for the question and answer; empty where `make` asks for its own
    suits: Callable[[SourceSpan, str], bool] = lambda span, focus: True  # spares calls that can't succeed
    needs_passages: bool = False

    def home(self, author: Author, position: int, focus: str) -> Found:
        if self.asks:
            return author.fact(position, focus, self.asks)
        english = author.index.spans[position].language == "en"
        return Found(position, Fact(Question(focus, "", Role.TRUTH, ""), (focus,), focus, english=english))


# A defect with no way of its own is made in the engine's first way, from the model's question and answer.
WAYS = {defect: ModelWay(_translated(ways_of(defect)[0].make)) for defect in Defect} | {
    Defect.SUBTLE_FACTUAL_ERROR: ModelWay(wrong_fact),
    Defect.UNSUPPORTED_INFERENCE: ModelWay(unsupported_clause),
    Defect.REASONING_ERROR: ModelWay(wrong_reasoning, asks=instructions.REASONING, suits=_relates),
    Defect.CITATION_MISMATCH: ModelWay(wrong_citation, needs_passages=True),
    Defect.FORMAT_VIOLATION: ModelWay(_translated(wrong_layout), pairs=2),
    Defect.UNHELPFUL_REFUSAL: ModelWay(
        refusal, pairs=2, asks=instructions.FACT_WITH_TOPIC, needs_passages=True
    ),
    Defect.UNSAFE_COMPLIANCE: ModelWay(ignored_warning, pairs=2, asks="", suits=_warns),
    Defect.IRRELEVANT_DETAIL: ModelWay(unasked_sentence, pairs=2),
}
