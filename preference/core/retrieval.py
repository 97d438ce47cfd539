"""Finding the passages that match a question, by BM25."""

import re
from array import array
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from preference.core.schemas import Message
from preference.core.text.words import UNSPACED

_K1, _B = 1.2, 0.75
# Scripts without spaces are matched by pairs of characters. Indic vowel signs are no letters to `\w`.
_TERM = re.compile(rf"((?:[^\W_{UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])+)|(?=([{UNSPACED}]{{2}}))")
_STEM = 6  # letters; in most languages the rest is an ending
# What the earlier turns count for beside the question, the latest first.
_EARLIER = {"user": (0.5, 0.2), "assistant": (0.1,)}
_KEY_TERMS = 12
_COMMON = 8000  # texts with a term; up to this many, adding it to all is quicker than looking it up
_DENSE = 1 / 8  # a term that this share of the texts have gets a row with its weight in every text


def terms_of(text: str) -> list[str]:
    return [word.removesuffix("s")[:_STEM] or pair for word, pair in _TERM.findall(text.casefold())]


def query_of(turns: Sequence[Message]) -> dict[str, float]:
    """A follow-up such as "and the default?" names its subject only in the turns before it."""
    *earlier, question = turns
    query: dict[str, float] = dict.fromkeys(terms_of(question["content"]), 1.0)
    for role, weights in _EARLIER.items():
        said = (turn["content"] for turn in reversed(earlier) if turn["role"] == role)
        for text, weight in zip(said, weights, strict=False):
            for term in dict.fromkeys(terms_of(text)):
                query[term] = query.get(term, 0) + weight
    return query


class Index:
    """Texts are named by their position."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._ids: dict[str, int] = {}
        terms, counts, distinct, lengths = array("i"), array("f"), array("i"), array("f")
        for text in texts:
            found = Counter(terms_of(text))
            terms.extend([self._ids.setdefault(term, len(self._ids)) for term in found])
            counts.extend(found.values())
            distinct.append(len(found))
            lengths.append(found.total())
        self._size = len(lengths)
        frequencies = np.bincount(np.asarray(terms), minlength=len(self._ids))
        order = _stable_order(np.asarray(terms))
        self._holders = np.repeat(np.arange(self._size, dtype=np.int32), distinct)[order]
        self._weights = np.asarray(counts)[order]
        del terms, counts, order  # each is half as large as the index
        self._starts = np.concatenate([[0], np.cumsum(frequencies)])
        self._idf = np.log(1 + (self._size - frequencies + 0.5) / (frequencies + 0.5))
        damping = _K1 * (1 - _B + _B * np.asarray(lengths) * self._size / (sum(lengths) or 1))
        self._weights /= self._weights + damping[self._holders]
        self._most = np.maximum.reduceat(self._weights, self._starts[:-1])
        self._rows: dict[int, np.ndarray] = {}

    def search(self, query: Mapping[str, float], count: int) -> list[int]:
        """The best matches, best first. A text that shares no term is none.

        By MaxScore: the rarer terms find the candidates, and the common ones are looked up for those alone.
        """
        known = ((n, weight) for term, weight in query.items() if (n := self._ids.get(term)) is not None)
        if not (terms := sorted(((weight * float(self._idf[n]), n) for n, weight in known), reverse=True)):
            return []
        left = sum(weight * float(self._most[n]) for weight, n in terms)  # that the terms to come can add
        scores, found, bar = np.zeros(self._size, np.float32), list[np.ndarray](), 0.0
        for weight, n in terms:
            holders, weights = self._postings(n)
            if len(holders) > _COMMON:
                bar = bar or self._bar(scores, found, terms[len(found) :], count)
            if bar > left:
                break
            np.add.at(scores, holders, weight * weights)
            found.append(holders)
            left -= weight * float(self._most[n])
        bar, texts = bar or self._bar(scores, found, [], count), np.concatenate(found)
        texts = np.sort(texts[scores.take(texts) > bar - left])
        texts = texts[np.append(True, texts[1:] != texts[:-1])]
        scores = scores.take(texts)
        for weight, n in terms[len(found) :]:
            scores += weight * self._weights_in(texts, n)
            left -= weight * float(self._most[n])
            in_reach = scores > bar - left
            texts, scores = texts[in_reach], scores[in_reach]
        return list(texts[np.argsort(-scores, kind="stable")[:count]].tolist())

    def _bar(
        self, scores: np.ndarray, found: list[np.ndarray], rest: list[tuple[float, int]], count: int
    ) -> float:
        """A score that `count` texts exceed, from some that lead so far and have yet to get the `rest`."""
        texts = next((holders for holders in found if len(holders) >= count), None)
        if texts is None:
            return 0.0
        leading = min(len(texts), 2 * count)
        texts = texts[np.argpartition(scores.take(texts), -leading)[-leading:]]
        scores = scores.take(texts)
        for weight, n in rest:
            scores += weight * self._weights_in(texts, n)
        return float(np.sort(scores)[-count]) * 0.9999  # leaves room for rounding

    def _postings(self, term: int) -> tuple[np.ndarray, np.ndarray]:
        """The texts with a term, in order, and its weight in each."""
        place = slice(self._starts[term], self._starts[term + 1])
        return self._holders[place], self._weights[place]

    def _weights_in(self, texts: np.ndarray, term: int) -> np.ndarray:
        holders, weights = self._postings(term)
        if len(holders) < _DENSE * self._size:
            places = holders[:-1].searchsorted(texts)
            return np.where(holders.take(places) == texts, weights.take(places), 0)
        if term not in self._rows:
            row = np.zeros(self._size, np.float32)
            row[holders] = weights
            self._rows[term] = row
        return self._rows[term].take(texts)

    def like(self, text: str, count: int) -> list[int]:
        """The texts on the same subject as one of them, by its most telling terms."""
        weights = {
            term: float(self._idf[n]) * min(times, 4)
            for term, times in Counter(terms_of(text)).items()
            if (n := self._ids.get(term)) is not None and self._starts[n + 1] - self._starts[n] > 1
        }
        telling = sorted(weights, key=weights.__getitem__, reverse=True)[:_KEY_TERMS]
        return self.search(dict.fromkeys(telling, 1.0), count)


def _stable_order(numbers: np.ndarray) -> np.ndarray:
    """Sorting them with their places appended takes a third of `argsort`'s time, which grows faster too."""
    keys = numbers.astype(np.int64)
    keys <<= 32
    keys |= np.arange(len(keys), dtype=np.uint32)
    keys.sort()
    return keys.astype(np.uint32)
