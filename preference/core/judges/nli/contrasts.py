"""Where two answers differ: each sentence that only one of them has, set against its rival in the other."""

from difflib import SequenceMatcher
from typing import NamedTuple

from rapidfuzz.fuzz import ratio

from preference.core.judges.base import Comparison
from preference.core.judges.nli.evidence import Evidence, as_written, evidence_of
from preference.core.judges.rules.answers import Answer
from preference.core.language.refusals import is_refusal
from preference.core.prompts import question_of

MOST_SENTENCES = 40
FRAGMENT = 4  # words; an answer this short says nothing without its question
CONTEXT = 3  # words kept on each side of a difference


class Statement(NamedTuple):
    text: str  # empty where an answer has no rival for the other's sentence
    evidence: Evidence  # the passages that it cites, or else all


Contrast = tuple[Statement, Statement]


class Difference(NamedTuple):
    contrasts: list[Contrast]
    shared: list[Statement]


def difference_of(comparison: Comparison) -> Difference | None:
    """None where entailment can't tell which answer is better."""
    passages = comparison.passages
    answers = [Answer(text).claims for text in (comparison.first, comparison.second)]
    if not any(map(str.strip, passages)) or not all(0 < len(claims) <= MOST_SENTENCES for claims in answers):
        return None
    # No passage entails a refusal or a bare "Yes", however right it is.
    verdicts = [{claim.verdict for claim in claims} - {""} for claims in answers]
    if verdicts[0] != verdicts[1] or any(is_refusal(claim.text) for claims in answers for claim in claims):
        return None
    brief = any(len(claims) == 1 and len(claims[0].text.split()) <= FRAGMENT for claims in answers)
    question = question_of(comparison.prompt, passages)[-300:].strip() if brief and comparison.prompt else ""
    first, second = (
        {
            (as_written(claim.text).rstrip(". "), cited): Statement(
                as_written(f"{question} {claim.text}".strip()), evidence_of(cited)
            )
            for claim in claims
            for cited in [tuple(passages[n - 1] for n in claim.cites if 0 < n <= len(passages)) or passages]
        }
        for claims in answers
    )
    contrasts = _matched(
        [s for key, s in first.items() if key not in second],
        [s for key, s in second.items() if key not in first],
    )
    return Difference(contrasts, [statement for key, statement in first.items() if key in second])


def _matched(first: list[Statement], second: list[Statement]) -> list[Contrast]:
    contrasts = []
    couples = [(one, other) for one in first for other in second]
    for one, other in sorted(couples, key=lambda couple: -ratio(couple[0].text, couple[1].text)):
        if one in first and other in second:
            contrasts.append((one, other))
            first.remove(one)
            second.remove(other)
    contrasts += [(one, one._replace(text="")) for one in first]
    return contrasts + [(other._replace(text=""), other) for other in second]


def clauses(one: str, other: str) -> tuple[str, str]:
    """Both sentences cut down to the words in which they differ, and a few around those."""
    ours, theirs = one.split(), other.split()
    changes = [
        op for op in SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes() if op[0] != "equal"
    ]
    if not changes:
        return one, other
    start = max(0, changes[0][1] - CONTEXT)
    return " ".join(ours[start : changes[-1][2] + CONTEXT]), " ".join(
        theirs[start : changes[-1][4] + CONTEXT]
    )
