"""How well the better answer can be picked without understanding the prompt. A coin toss scores 0.5."""

import math
import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from pydantic import BaseModel
from rapidfuzz.distance import Postfix, Prefix

from preference.core.digests import digest
from preference.core.filters.separability import surface_counts
from preference.core.intervals import wilson
from preference.core.text.words import UNSPACED

FEWEST_PAIRS = 30
_FOLDS = 5
_MOST_CUES = 6
# In standard errors. Thousands of words are tried, so an ordinary bar would name cues in pure noise.
_TELLING = 4.0
_WORD = re.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}]+")
_TOKEN = re.compile(rf"{_WORD.pattern}|[^\w\s]")

Interval = tuple[float, float]


@dataclass(frozen=True, slots=True)
class ProbePair:
    chosen: str
    rejected: str
    prompt: str  # the text of all its turns, passages included
    group: str = ""  # its source; a probe is never tested on a group that it learned from
    defect: str = ""
    counterweighted: bool = False  # it is, or has, a counterweight


class Cue(BaseModel):
    """Something that one side has more of, more often than chance explains."""

    probe: str  # "surface" or "wording"
    name: str
    side: str  # "chosen" or "rejected"
    pairs: int  # in how many pairs the sides differ in it
    share: float  # of those, the share in which that side has more


# `copy` is the probe's name for users, and hides only a method that pydantic has deprecated.
with warnings.catch_warnings(action="ignore", category=UserWarning):

    class Scores(BaseModel):
        """The share of pairs in which each probe picks the chosen answer, with its 95% interval."""

        pairs: int
        surface: float | None
        wording: float | None
        copy: float | None  # type: ignore[assignment]
        surface_interval: Interval | None
        wording_interval: Interval | None
        copy_interval: Interval | None
        cues: list[Cue]

    class BlindProbe(Scores):
        defects: dict[str, Scores]


class _Row(NamedTuple):
    pair: ProbePair
    surface: Mapping[str, float]  # chosen − rejected
    wording: Mapping[str, float]
    copy: float


def blind_probe(pairs: Sequence[ProbePair]) -> BlindProbe:
    rows = [_row(pair) for pair in pairs]
    by_defect = defaultdict(list)
    for row in rows:
        if row.pair.defect:
            by_defect[row.pair.defect].append(row)
    defects = {defect: _scores(_whole(group)) for defect, group in sorted(by_defect.items())}
    return BlindProbe(**dict(_scores(rows)), defects=defects)


def _whole(rows: list[_Row]) -> list[_Row]:
    """Without the pairs whose counterweight has another defect: half of such a couple is meant to lean."""
    sides = {(row.pair.chosen, row.pair.rejected) for row in rows}
    return [r for r in rows if not r.pair.counterweighted or (r.pair.rejected, r.pair.chosen) in sides]


def _row(pair: ProbePair) -> _Row:
    return _Row(pair, surface_leads(pair), wording_leads(pair), _win(copy_lead(pair)))


def surface_leads(pair: ProbePair) -> dict[str, float]:
    more, less = _surface(pair.chosen), _surface(pair.rejected)
    return {name: more[name] - less[name] for name in more if more[name] != less[name]}


def wording_leads(pair: ProbePair) -> dict[str, float]:
    chosen, rejected = _where_they_differ(pair.chosen.lower().split(), pair.rejected.lower().split())
    grams = _grams(chosen)
    grams.subtract(_grams(rejected))
    return {gram: n for gram, n in grams.items() if n}


def copy_lead(pair: ProbePair) -> float:
    """How much more of the chosen answer's words stand in the prompt."""
    known = set(_WORD.findall(pair.prompt.lower()))
    sides = _WORD.findall(pair.chosen.lower()), _WORD.findall(pair.rejected.lower())
    chosen, rejected = (sum(map(known.__contains__, words)) / max(1, len(words)) for words in sides)
    return chosen - rejected


def _surface(answer: str) -> dict[str, float]:
    # In logarithms, so that a few very long answers don't hide what length does in short ones.
    counts = surface_counts(answer) | {
        "characters": len(answer),
        "full stops": answer.count("."),
        "capital letters": sum(map(str.isupper, answer)),
        "spaces": answer.count(" "),
    }
    return {name: math.log1p(count) for name, count in counts.items()}


def _where_they_differ(one: list[str], other: list[str]) -> tuple[list[str], list[str]]:
    """Without the start and the end that both have, but for the word of each that borders the rest."""
    start = max(0, Prefix.similarity(one, other) - 1)
    one, other = one[start:], other[start:]
    end = max(0, Postfix.similarity(one, other) - 1)
    return one[: len(one) - end], other[: len(other) - end]


def _grams(words: list[str]) -> Counter[str]:
    tokens = _TOKEN.findall(" ".join(words))
    return Counter([*tokens, *map(" ".join, pairwise(tokens))])


def _win(lead: float) -> float:
    return 0.5 if abs(lead) < 1e-9 else float(lead > 0)


def _scores(rows: list[_Row]) -> Scores:
    surface = wording = copy = None
    cues = []
    if len(rows) >= FEWEST_PAIRS:
        folds = _folds([row.pair for row in rows])
        surface = _accuracy([row.surface for row in rows], folds, scaled=True)
        wording = _accuracy([row.wording for row in rows], folds, scaled=False)
        copy = round(sum(row.copy for row in rows) / len(rows), 4)
        cues = _cues("surface", [r.surface for r in rows]) + _cues("wording", [r.wording for r in rows])
    return Scores(
        pairs=len(rows),
        surface=surface,
        wording=wording,
        copy=copy,
        surface_interval=_interval(surface, len(rows)),
        wording_interval=_interval(wording, len(rows)),
        copy_interval=_interval(copy, len(rows)),
        cues=sorted(cues, key=lambda cue: (-_strength(cue), cue.name))[:_MOST_CUES],
    )


def _folds(pairs: list[ProbePair]) -> list[int]:
    """Even folds that split no group. With one source, pairs with the same answers are a group."""
    alone = [str(digest(*sorted((pair.chosen, pair.rejected)))) for pair in pairs]
    groups = [pair.group or own for pair, own in zip(pairs, alone, strict=True)]
    if max(Counter(groups).values()) > 0.9 * len(groups):
        groups = alone
    sizes, fold_of = [0] * _FOLDS, {}
    for group, size in sorted(Counter(groups).items(), key=lambda item: (-item[1], digest(item[0]))):
        fold_of[group] = sizes.index(min(sizes))
        sizes[fold_of[group]] += size
    return [fold_of[group] for group in groups]


def _accuracy(differences: list[Mapping[str, float]], folds: list[int], scaled: bool) -> float:
    """Of a logistic regression on chosen − rejected, cross-validated. A tie counts half."""
    import numpy as np

    from preference.core.logistic import Features, fit

    columns: dict[str, int] = {}
    places = np.array([columns.setdefault(name, len(columns)) for row in differences for name in row])
    if not columns:
        return 0.5
    values = np.array([value for row in differences for value in row.values()], dtype=float)
    if scaled:
        values /= np.sqrt(np.bincount(places, values**2) / len(differences))[places]
    rows = np.repeat(np.arange(len(differences)), [len(row) for row in differences])
    features = Features(rows, places, values, (len(differences), len(columns)))
    fold_of, leads = np.array(folds), np.zeros(len(folds))
    for fold in set(folds):
        leads[fold_of == fold] = features.times(fit(features.only(fold_of != fold)))[fold_of == fold]
    return round(sum(map(_win, leads.tolist())) / len(leads), 4)


def _interval(share: float | None, count: int) -> Interval | None:
    return None if share is None else wilson(share, count)


def _cues(probe: str, differences: list[Mapping[str, float]]) -> list[Cue]:
    differ = Counter(name for row in differences for name in row)
    wins = Counter(name for row in differences for name, lead in row.items() if lead > 0)
    cues = (
        Cue(
            probe=probe,
            name=name,
            side="chosen" if 2 * wins[name] > pairs else "rejected",
            pairs=pairs,
            share=round(max(wins[name], pairs - wins[name]) / pairs, 4),
        )
        for name, pairs in differ.items()
        if pairs >= _TELLING**2
    )
    return [cue for cue in cues if _strength(cue) >= _TELLING]


def _strength(cue: Cue) -> float:
    return (2 * cue.share - 1) * math.sqrt(cue.pairs)
