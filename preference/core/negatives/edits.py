"""Edits that code can make and check in any cited answer, whoever wrote it."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from preference.core.language.sentences import CITATION, split_sentences
from preference.core.language.statements import read_passage
from preference.core.language.terms import terms_of
from preference.core.language.values import Value, values_and_names
from preference.core.negatives.wrong_values import borrowed, invented, swapped
from preference.core.schemas import Defect, Margin


class Edit(NamedTuple):
    text: str
    margin: Margin


def typed_edit(answer: str, passages: Sequence[str], defect: Defect, rng: random.Random) -> Edit | None:
    """The answer with one wrong value or citation, or None where it can't honestly carry that defect."""
    edits = {Defect.SUBTLE_FACTUAL_ERROR: _wrong_value, Defect.CITATION_MISMATCH: _wrong_citation}
    sentences = [sentence for line in answer.splitlines() for sentence in split_sentences(line)]
    for sentence in rng.sample(sentences, len(sentences)) if defect in edits else ():
        for edit in edits[defect](sentence, passages, rng):
            return Edit(answer.replace(sentence, edit.text, 1), edit.margin)
    return None


def value_margin(value: Value) -> Margin:
    """Another figure is easier to miss than another name."""
    return Margin.MEDIUM if value.kind in ("code", "name") else Margin.SMALL


def _wrong_value(sentence: str, passages: Sequence[str], rng: random.Random) -> Iterator[Edit]:
    markers = [marker.span() for marker in CITATION.finditer(sentence)]
    values = [
        value
        for value in values_and_names(sentence)
        if not any(start <= value.start < end for start, end in markers)
        and sentence.count(value.text) == 1
        # A value that no passage has may be wrong already.
        and any(read_passage(passage).terms.issuperset(terms_of(value.text)) for passage in passages)
    ]
    rng.shuffle(values)
    swaps = [
        (value, text)
        for value in values
        for passage in passages
        for text in borrowed(value, sentence, passage)
    ]
    rng.shuffle(swaps)
    swaps += [(value, text) for value in values for text in invented(value, sentence, rng)]
    for value, text in swaps:
        wrong = swapped(sentence, value, text)
        terms = frozenset(terms_of(CITATION.sub("", wrong)))
        if not any(terms <= s.terms for passage in passages for s in read_passage(passage).statements):
            yield Edit(wrong, value_margin(value))


def _wrong_citation(sentence: str, passages: Sequence[str], rng: random.Random) -> Iterator[Edit]:
    markers = list(CITATION.finditer(sentence))
    if len(markers) != 1 or not markers[0][1].isdigit() or not 0 < int(markers[0][1]) <= len(passages):
        return
    terms = frozenset(terms_of(CITATION.sub("", sentence)))
    right = read_passage(passages[int(markers[0][1]) - 1]).share_of(terms)
    for number in rng.sample(range(1, len(passages) + 1), len(passages)):
        other = read_passage(passages[number - 1])
        if right >= 0.5 and other.share_of(terms) <= right - 0.3 and not other.may_state(terms):
            start, end = markers[0].span(1)
            yield Edit(f"{sentence[:start]}{number}{sentence[end:]}", Margin.MEDIUM)
