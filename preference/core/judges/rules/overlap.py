"""Which answer's own words are more often in the passages: a hint, since it detects copying, not truth."""

from itertools import repeat

from preference.core.judges.answers import Answer
from preference.core.judges.rules.case import Case

# In 64ths: too little to count as leaning to a side.
_STRONGEST = 8
_MOST_WORDS = 60


def hint(case: Case, first: Answer, second: Answer) -> float | None:
    if not case.passages:
        return None
    one, other = _words(first), _words(second)
    evidence = " ".join([passage.text for passage in case.passages]).lower()
    lead = _missing(other - one, evidence) - _missing(one - other, evidence)
    return 0.5 + max(-_STRONGEST, min(_STRONGEST, 3 * lead)) / 64


def _words(answer: Answer) -> set[str]:
    words = " ".join([claim.text for claim in answer.own]).lower().split()
    return set(map(str.strip, words, repeat(".,;:!?\"'()")))


def _missing(words: set[str], evidence: str) -> int:
    return [word in evidence for word in sorted(words)[:_MOST_WORDS]].count(False)
