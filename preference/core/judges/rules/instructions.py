"""An answer that breaks the prompt's order on layout, or leaves one of its questions unanswered."""

from preference.core.judges.answers import Answer
from preference.core.judges.rules.case import ANSWERS, UNRELATED, Case, relevance
from preference.core.language.requests import asked_terms, layout_asked
from preference.core.language.terms import terms_of


def wrong_layout(case: Case, better: Answer, worse: Answer) -> str:
    if None in (better.layout, worse.layout) or better.layout == worse.layout:
        return ""
    said = [[terms_of(claim.text) for claim in answer.claims] for answer in (better, worse)]
    if said[0] != said[1] or layout_asked(case.request) != better.layout:
        return ""
    return f"The prompt asks for {better.layout}, and one answer is {worse.layout}."


def unanswered_question(case: Case, better: Answer, worse: Answer) -> str:
    if not better.own or not case.passages or not case.questions:
        return ""
    if len(better.own) > len(case.questions) or len(worse.own) > len(case.questions):
        return ""
    # Only a claim that the other side lacks can answer what it skips, so most claims need no reading.
    skipped = [
        question
        for question in case.questions
        if any(relevance(claim, question) >= ANSWERS for claim in better.own)
        and all(relevance(claim, question) < UNRELATED for claim in worse.own + worse.claims)
    ]
    if not skipped or not all(answers(better, question) for question in case.questions):
        return ""
    # Few shared words could be a paraphrase. A passage's other statement surely is none.
    answering = [case.source_of(claim) for claim in better.own]
    instead = [case.source_of(claim) for claim in worse.own]
    if None in answering or None in instead or set(answering) & set(instead):
        return ""
    return f"One answer leaves out “{skipped[0]}”"


def answers(answer: Answer, question: str) -> bool:
    """Whether a claim takes up the question's terms and adds something to them."""
    return any(
        relevance(claim, question) >= ANSWERS and set(terms_of(claim.text)) - asked_terms(question)
        for claim in answer.claims
    )
