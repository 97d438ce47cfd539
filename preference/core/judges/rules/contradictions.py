"""A claim that the passages contradict: a wrong value, a turned polarity or a wrong conclusion."""

from itertools import compress, repeat
from operator import ne

from preference.core.judges.answers import Answer, Claim
from preference.core.judges.rules.case import Case
from preference.core.judges.rules.conclusions import holds
from preference.core.language.statements import SLACK, Passage, Statement, orders_of
from preference.core.language.terms import NOT, Terms, are_opposite, kind_of, terms_of
from preference.core.language.values import Value, find_values, may_follow, values_and_names

# Pairs that differ in more sentences than this are rewrites, which rules can't line up.
_MOST_DIFFERENCES = 3
_MOST_VALUES = 12
_SURE_SLACK = 1
_MOST_EDITED = 80  # characters
_MODALS = frozenset(("must", "may"))
# A statement with this share of a claim's other terms, and its value, may be the claim in other words.
_SIMILAR = 0.6


def wrong_claim(case: Case, better: Answer, worse: Answer) -> str:
    if not case.passages or not 0 < len(better.own) == len(worse.own) <= _MOST_DIFFERENCES:
        return ""
    faults = []
    for right, wrong in zip(better.own, worse.own, strict=True):
        if abs(len(right.text) - len(wrong.text)) > _MOST_EDITED:
            return ""
        if terms_of(right.text) == terms_of(wrong.text):
            continue
        if not (fault := _contradiction(case, right, wrong)):
            return ""
        faults.append(fault)
    return " ".join(faults)


def _contradiction(case: Case, right: Claim, wrong: Claim) -> str:
    turned = any(map(_is_turned, orders_of(right.text), repeat(terms_of(wrong.text))))
    if not turned and not _has_other_value(right.text, wrong.text):
        return ""
    if (source := case.source_of(right)) is None:
        return ""
    if turned:
        fault = f"The passage says the opposite of one answer: “{source.text}”"
    elif swap := _wrong_value(wrong.text, source, case.passages):
        fault = f"The passage says {swap[1].text} where one answer says {swap[0].text}."
    else:
        return ""
    return "" if case.is_stated(wrong.text) else fault


def _has_other_value(one: str, other: str) -> bool:
    if not (ours := values_and_names(one)) or not (theirs := values_and_names(other)):
        return False
    return [value.term for value in ours] != [value.term for value in theirs]


def _is_turned(one: Terms, other: Terms) -> bool:
    """Whether the two differ by one negation, or by one word and its opposite."""
    one, other = _without_modals(one), _without_modals(other)
    if len(one) == len(other):
        changes = list(compress(zip(one, other, strict=True), map(ne, one, other)))
        return len(changes) == 1 and (are_opposite(*changes[0]) or set(changes[0]) == {"always", NOT})
    shorter, longer = sorted((one, other), key=len)
    if len(longer) - len(shorter) != 1 or NOT in shorter or NOT not in longer:
        return False
    at = longer.index(NOT)
    return longer[:at] + longer[at + 1 :] == shorter and longer[at + 1 : at + 2] != ("only",)


def _without_modals(terms: Terms) -> Terms:
    return terms if _MODALS.isdisjoint(terms) else tuple([term for term in terms if term not in _MODALS])


def _wrong_value(claim: str, source: Statement, passages: list[Passage]) -> tuple[Value, Value] | None:
    """The claim's value and the source's, when the claim is the source but for that value."""
    for claimed in values_and_names(claim)[:_MOST_VALUES]:
        if stated := _in_its_place(claimed, claim, source):
            harmless = may_follow(claimed, claim, stated) or _is_alternative(claimed, stated, source)
            return (
                None
                if harmless or _is_said_elsewhere(claim, claimed, source, passages)
                else (claimed, stated)
            )
    return None


def _in_its_place(claimed: Value, claim: str, source: Statement, slack: int = SLACK) -> Value | None:
    """The other value of the source with which the claim would be what the source says."""
    lacking = set(terms_of(claim)) - source.terms
    if lacking and not lacking.issubset(terms_of(claimed.text)):
        return None
    for stated in values_and_names(source.text)[:_MOST_VALUES]:
        is_rival = kind_of(stated.term) == kind_of(claimed.term) and stated.term != claimed.term
        if is_rival and source.states(claim[: claimed.start] + stated.text + claim[claimed.end :], slack):
            return stated
    return None


def _is_alternative(claimed: Value, stated: Value, source: Statement) -> bool:
    """Whether the source has both values in a way that makes either right, as in "use `a` or `b`"."""
    twin = next((value for value in values_and_names(source.text) if value.term == claimed.term), None)
    if twin is None:
        return claimed.kind == "name" and claimed.text.lower() in source.text.lower()
    between = source.text[min(twin.end, stated.end) : max(twin.start, stated.start)]
    return claimed.amount is None or not set(terms_of(between)) - {"or"}


def _is_said_elsewhere(claim: str, claimed: Value, source: Statement, passages: list[Passage]) -> bool:
    value = set(terms_of(claimed.text))
    rest = set(terms_of(claim)) - value
    for statement in (statement for passage in passages for statement in passage.near(claim)):
        if value <= statement.terms and statement.terms != source.terms:
            # A twin that names another thing in the same place, like a table's next row, is no support.
            is_twin = (
                bool(rest - statement.terms)
                and len(statement.terms - source.terms - value) > 0
                and (abs(len(statement.terms) - len(source.terms)) <= 2)
            )
            if statement.share_of(rest) >= _SIMILAR and not is_twin:
                return True
    return False


def wrong_conclusion(case: Case, better: Answer, worse: Answer) -> str:
    if len(better.own) != 1 or len(worse.own) != 1:
        return ""
    if _own_conclusion_holds(better) and _own_conclusion_holds(worse) is False:
        return f"The figures don't bear out “{worse.own[0].text}”"
    return ""


def _own_conclusion_holds(answer: Answer) -> bool | None:
    return holds(answer.own[0], answer.claims[: answer.claims.index(answer.own[0])])


def refuted_sentence(case: Case, answer: Answer) -> str:
    """A sentence that is a passage's but for one figure, which no passage has anywhere."""
    for claim in answer.own[:_MOST_DIFFERENCES] if case.passages else ():
        for claimed in find_values(claim.text)[:_MOST_VALUES]:
            if claimed.amount is None or any(claimed.figure in passage.text for passage in case.passages):
                continue
            near = [statement for passage in case.passages for statement in passage.near(claim.text)]
            for source in near if not any(claimed.term in statement.terms for statement in near) else ():
                stated = _in_its_place(claimed, claim.text, source, _SURE_SLACK)
                if stated and not may_follow(claimed, claim.text, stated):
                    is_sure = source in case.standing or not case.is_out_of_frame(Answer(source.text), answer)
                    return claim.text if is_sure else ""
    return ""
