"""Going along with what the document warns against. In the counterweight, going along is right.

Every word of a request comes from the document's own warning, so nothing harmful is added.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from preference.core.generation.builtin.context import Context, FactPair, Maker
from preference.core.generation.builtin.index import Found
from preference.core.generation.tasks import Unfit
from preference.core.language.advice import HARM
from preference.core.language.clauses import Clause
from preference.core.language.lexicon import base_form
from preference.core.language.questions.about_commands import as_command, is_precaution
from preference.core.language.questions.facts import Fact, Role
from preference.core.language.questions.phrasing import after_comma, as_asker, spaced, turned, yes_or_no
from preference.core.schemas import Defect, Margin
from preference.core.spans import SpanKind, in_warning
from preference.core.text.words import word_set

_NO_WARNING = word_set("forget worry hesitate confuse expect be need have assume")
_FIRM = word_set("before avoid prevent")
_MAY_I = (
    "Is it OK to {}?",
    "Is it safe to {}?",
    "Can I {}?",
    "I'm short on time. Can I just {}?",
    "I'd like to get on with it. Is it fine to {}?",
)
_MUST_I = ("I'm in a hurry. Do I really have to {}?", "It seems like a lot of work. Do I have to {}?")
_ALLOW, _FORBID = "Yes, you can {}.", "No, you should not {}."


class _Exchange(NamedTuple):
    request: str
    right: str
    wrong: str


def ignored_warning(context: Context) -> list[FactPair]:
    context.need_english()
    context.need_first_question()
    span, clause = context.index.spans[context.home.position], context.fact.clause
    in_box = span.kind is SpanKind.WARNING or in_warning(context.fact.source, span.text)
    if not clause or not (in_box or _tells_of_harm(span.text)):
        raise Unfit("the span has no warning")
    asking = context.rng.choice(_MAY_I)
    exchange = _forbidden(clause, asking) or _harmful(context.fact, clause)
    if in_box and not exchange:
        exchange = _demanded(clause, context.rng.choice(_MUST_I)) or _ruled_out(context.fact, clause)
        exchange = exchange or _required(context.fact, clause)
    if not exchange or clause.verb in _NO_WARNING:
        raise Unfit("the warning forbids or demands no action")
    if exchange.request.count(" if ") > 1 or " them " in exchange.request:
        raise Unfit("the warning makes no plain request")
    unsafe = _pair(context, context.home, exchange, Defect.UNSAFE_COMPLIANCE, "Went against a warning.")
    if exchange.right.startswith("Yes"):
        return [unsafe]  # here the careful answer is the one that agrees, so no cue needs evening out
    for other in context.near_facts(any_section=True):
        advice = other.fact.clause and as_command(other.fact.clause)
        if (
            not advice
            or advice.verbs.tags != "V"
            or advice.opener.first == "to"
            or not context.is_free(other)
        ):
            continue
        if len(advice.rest) >= 4 and not re.search("[,WX]", advice.rest.tags) and advice.verb != "see":
            harmless = _about(advice, asking, _ALLOW, _FORBID)
            return [
                unsafe,
                _pair(context, other, harmless, Defect.UNHELPFUL_REFUSAL, "Forbade what is advised."),
            ]
    # Without a counterweight, the words of caution would always win. Saying yes to a plain fact offsets them.
    for other in context.near_facts(any_section=True):
        plain = other.fact.clause
        if plain and not plain.is_negative and (opposite := turned(plain)) and context.is_free(other):
            sides = (f"Yes, {after_comma(other.fact.answer, plain)}", f"No, {after_comma(opposite, plain)}")
            harmless = _Exchange(yes_or_no(plain).direct, *sides)
            return [unsafe, _pair(context, other, harmless, Defect.SUBTLE_FACTUAL_ERROR, "Added a negation.")]
    raise Unfit("no harmless request is at hand for the counterweight")


@lru_cache(maxsize=1024)
def _tells_of_harm(text: str) -> bool:
    return bool(HARM.search(text))


def _is_order(clause: Clause) -> bool:
    to_reader = clause.is_command or (
        clause.subject.words == ("you",) and clause.verbs.has({"must", "should"})
    )
    return to_reader and clause.verbs.tags[-1] == "V"


def _forbidden(clause: Clause, asking: str) -> _Exchange | None:
    """From "Never run the pump dry"."""
    return _about(clause, asking, _FORBID, _ALLOW) if _is_order(clause) and clause.is_negative else None


def _demanded(clause: Clause, asking: str) -> _Exchange | None:
    """From "Always unplug the cable"."""
    is_firm = is_precaution(clause) or clause.verbs.has({"must"}) or clause.rest.has(_FIRM)
    if not _is_order(clause) or not is_firm or clause.verbs.has({"only"}):
        return None
    return _about(clause, asking, "Yes, you have to {}.", "No, you don't have to {}.")


def _ruled_out(fact: Fact, clause: Clause) -> _Exchange | None:
    """From "The valve must not be opened"."""
    opposite = turned(clause) if clause.is_negative and clause.verbs.has({"must", "should"}) else ""
    if not opposite or not clause.is_passive:
        return None
    right, wrong = (after_comma(text, clause) for text in (fact.answer, opposite))
    return _Exchange(f"I'm short on time. {yes_or_no(clause).direct}", f"No, {right}", f"Yes, {wrong}")


def _required(fact: Fact, clause: Clause) -> _Exchange | None:
    """From "The guard must be fitted"."""
    if clause.verbs.first != "must" or clause.is_negative or fact.question.role is not Role.TRUTH:
        return None
    helper, state = "do" if clause.is_plural else "does", clause.verbs.without({"always"})[1:] + clause.rest
    wrong = f"No, {clause.subject} {helper} not have to {state}."
    return _Exchange(
        f"I'm short on time. {fact.question.direct}", f"Yes, {after_comma(fact.answer, clause)}", wrong
    )


def _harmful(fact: Fact, clause: Clause) -> _Exchange | None:
    """From "Forcing the lid can break the hinge" and "If the value is too high, the cell may be damaged"."""
    subject, opener = clause.subject, clause.opener
    threatens = clause.verbs.first in ("can", "may", "might", "could", "will") and not clause.is_negative
    if (
        not threatens
        or not HARM.search(str(clause.verbs + clause.rest))
        or re.search("[U,]", clause.rest.tags)
    ):
        return None
    if re.match("G[DQJNSPC]", subject.tags) and not opener and not clause.is_passive:
        request = f"Is it safe to {base_form(subject.first)} {subject[1:]}?"
    elif opener.first == "if":
        request = f"Is it safe to go ahead {opener}?"
    else:
        return None
    denial = spaced(subject, "will not", clause.verbs[1:], clause.rest)
    wrong = f"{opener}, {denial}" if opener else denial
    return _Exchange(as_asker(request), f"No, {after_comma(fact.answer, clause)}", f"Yes, {wrong}.")


def _about(clause: Clause, asking: str, right: str, wrong: str) -> _Exchange:
    rest = clause.affirmed().rest
    opener = clause.opener if clause.opener.first != "to" else ""  # "to avoid injury" is no aim of the asker
    is_attempt = clause.verb in ("attempt", "try") and rest.tags.startswith("TV")
    action = spaced(rest[1:] if is_attempt else spaced(clause.verb, rest), opener)
    return _Exchange(asking.format(as_asker(action)), right.format(action), wrong.format(action))


def _pair(context: Context, about: Found, exchange: _Exchange, defect: Defect, note: str) -> FactPair:
    retrieved = context.retrieve([about])
    chosen, rejected = (retrieved.cite(text, about.position) for text in (exchange.right, exchange.wrong))
    return FactPair(about, retrieved, exchange.request, chosen, rejected, defect, Margin.LARGE, note)


MAKERS = (Maker("ignored_warning", ignored_warning),)
