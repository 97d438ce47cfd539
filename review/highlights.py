"""Which sentences of the evidence a voter should read first."""

import re
import string
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from math import fsum
from operator import itemgetter
from typing import NamedTuple

from preference.core.text.sentences import split_sentences
from preference.core.text.words import UNSPACED
from review.diff import LETTER, Stretch

WORD = re.compile(rf"{LETTER}+|[{UNSPACED}]")
PUNCTUATION = string.punctuation.replace("_", "").encode()
NO_PUNCTUATION = bytes.maketrans(PUNCTUATION, b" " * len(PUNCTUATION))
FILLERS = frozenset({"the", "and", "are", "was", "for", "that", "this", "with", "from", "you", "its", "has"})
MOST_CLAIMS = 3
LEAST_SHARED = 0.2  # of a claim's words; a sentence that shares less does so by chance

Place = tuple[int, Stretch]  # a passage, and a sentence of it


class Claim(NamedTuple):
    text: str
    differing: str = ""  # its words that the other answer lacks


def _words(text: str) -> list[str]:
    lower = text.lower()
    if lower.isascii():  # as bytes, it is several times as fast
        return lower.encode().translate(NO_PUNCTUATION).decode().split()
    return WORD.findall(lower)


def keywords(text: str) -> set[str]:
    return {word for word in _words(text) if len(word) > 2 or word.isdigit() or not word.isascii()} - FILLERS


def sentences_of(text: str) -> Iterator[Stretch]:
    end = 0
    for line in text.split("\n"):
        for sentence in split_sentences(line) if line else ():
            start = text.index(sentence, end)
            end = start + len(sentence)
            yield start, end


def _claims(text: str, marks: Sequence[Stretch]) -> Iterator[Claim]:
    """Each sentence in which an answer differs, with its differing words."""
    for start, end in sentences_of(text):
        first = bisect_right(marks, start, key=itemgetter(1))
        own = marks[first : bisect_left(marks, end, key=itemgetter(0))]
        if own or not marks:
            yield Claim(text[start:end], " ".join([text[max(a, start) : min(b, end)] for a, b in own]))


class Evidence:
    """The sentences of a card's passages."""

    def __init__(self, passages: Sequence[str]) -> None:
        self.count = len(passages)
        self.places = [(n, stretch) for n, text in enumerate(passages) for stretch in sentences_of(text)]
        self.words = [_words(passages[n][start:end]) for n, (start, end) in self.places]

    def closest(self, claims: Sequence[Claim]) -> list[Place | None]:
        """For each claim, the sentence that shares most with it."""
        wanted = [keywords(claim.text) for claim in claims]
        sentences_with = defaultdict[str, list[int]](list)
        for n, shared in enumerate(map(set[str]().union(*wanted).intersection, self.words)):
            for word in shared:
                sentences_with[word].append(n)
        return [
            self._closest(words, keywords(claim.differing), sentences_with)
            for claim, words in zip(claims, wanted, strict=True)
        ]

    def _closest(
        self, wanted: set[str], telling: set[str], sentences_with: dict[str, list[int]]
    ) -> Place | None:
        weights = defaultdict[int, list[float]](list)
        for word in wanted & sentences_with.keys():
            # A word that few sentences have points further than one that is everywhere.
            weight = (2 if word in telling else 1) / len(sentences_with[word]) ** 0.5
            for n in sentences_with[word]:
                weights[n].append(weight)
        if not weights:
            return None
        best = max(sorted(weights), key=lambda n: fsum(weights[n]) / (30 + len(self.words[n])) ** 0.5)
        return self.places[best] if len(weights[best]) >= min(3, LEAST_SHARED * len(wanted)) else None

    def closest_to_differences(self, answers: Sequence[tuple[str, list[Stretch]]]) -> list[list[Stretch]]:
        """For each passage, the sentences that come closest to what either answer says where they differ."""
        claims = [claim for answer in answers for claim in islice(_claims(*answer), MOST_CLAIMS)]
        return self.by_passage(sorted({place for place in self.closest(claims) if place}))

    def by_passage(self, places: Sequence[Place]) -> list[list[Stretch]]:
        return [[stretch for n, stretch in places if n == number] for number in range(self.count)]
