"""A sentence as the terms that carry its meaning, so that rewording it changes nothing."""

import re
from functools import lru_cache
from itertools import chain

from preference.core.language.lexicon import readings
from preference.core.language.values import find_values
from preference.core.text.words import UNSPACED, word_set

Terms = tuple[str, ...]

NOT = "not"
# Each of these words can stand for the others in its group, in any sentence.
SYNONYMS = (
    ("usually", "typically", "generally", "normally"),
    ("often", "frequently"),
    ("mostly", "mainly", "primarily"),
    ("approximately", "roughly"),
    ("sometimes", "occasionally"),
    ("almost", "nearly"),
    ("quickly", "rapidly"),
    ("completely", "entirely"),
    ("especially", "particularly"),
    ("useful", "helpful"),
    ("whole", "entire"),
    ("extra", "additional"),
    ("larger", "bigger"),
    ("although", "though"),
)
# Verbs that can stand for each other before an object.
VERB_SYNONYMS = (
    ("need", "require"),
    ("show", "display"),
    ("start", "begin"),
    ("select", "choose"),
    ("buy", "purchase"),
    ("get", "obtain"),
    ("change", "modify", "alter"),
    ("keep", "retain"),
    ("allow", "permit"),
)
_OPPOSITES = (
    "before after, more less, more fewer, higher lower, highest lowest, high low, larger smaller, "
    "largest smallest, large small, longer shorter, faster slower, heavier lighter, older newer, "
    "earlier later, maximum minimum, increase decrease, enable disable, include exclude, add remove, "
    "connect disconnect, lock unlock, tighten loosen, above below, inside outside, internal external, "
    "first last, left right, top bottom, upper lower, clockwise anticlockwise, possible impossible, "
    "safe unsafe, valid invalid, true false, male female, northern southern, local remote, hot cold, "
    "automatically manually, optional mandatory, public private, input output, easy difficult, "
    "easier harder, common rare, often rarely, accept reject, with without, always never, best worst, "
    "better worse, strong weak, wet dry, start stop, open close, open shut"
)
_PAIRS = [(a, b) for a, b in map(str.split, _OPPOSITES.split(", "))]
OPPOSITES = {b: a for a, b in reversed(_PAIRS)} | dict(reversed(_PAIRS))

MEANINGLESS = word_set(
    "a an the is are was were be been being am do does did has have had having of to in on at for with as "
    "and that which it its they their them you your i my me we our author authors can could will would "
    "should shall please also then there use uses used using so just simply s"
)
_SAME = (
    {word: group[0] for group in SYNONYMS + VERB_SYNONYMS for word in group}
    | dict.fromkeys(("never", "no", "cannot", "nor", "neither", "none"), NOT)
    | {"might": "may", "prior": "before", "until": "before", "max": "maximum", "min": "minimum"}
)
_MOST_TOKENS, _LONGEST_TOKEN = 100_000, 24
_WORD = re.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}]+(?:['’][a-z]{{1,2}}\b)?")


@lru_cache(maxsize=100_000)
def term_of(word: str) -> str:
    """The term for a lower-case word, or "" for one that carries no meaning."""
    word = word.replace("’", "'")
    if word.endswith("n't"):
        return NOT
    word = word.partition("'")[0]
    if word in MEANINGLESS:
        return ""
    if word not in _SAME:
        forms = readings(word)
        word = forms.get("verb") or forms.get("noun") or (word.removesuffix("s") if not forms else word)
        word = readings(word).get("verb", word)  # "founded" and "found" must meet
    return _SAME.get(word, word)


class _TermsByToken(dict[str, Terms]):
    """The terms of what stands between spaces. Looking it up is far quicker than finding its words."""

    def __missing__(self, token: str) -> Terms:
        terms = tuple(filter(None, map(term_of, _WORD.findall(token.lower()))))
        if len(self) >= _MOST_TOKENS:
            self.clear()
        if len(token) <= _LONGEST_TOKEN:
            self[token] = terms
        return terms


_terms_in = _TermsByToken().__getitem__


@lru_cache(maxsize=16_384)
def terms_of(text: str) -> Terms:
    found: list[Terms] = []
    at = 0
    for value in find_values(text):
        found += map(_terms_in, text[at : value.start].split())
        found.append((value.term,))
        at = value.end
    found += map(_terms_in, text[at:].split())
    return tuple(chain.from_iterable(found))


def kind_of(term: str) -> str:
    """What kind of value a term is, or "" for a word."""
    return "code" if term[0] == "`" else term.partition(" ")[0] if term[0] == "#" else ""


def are_opposite(one: str, other: str) -> bool:
    return (one, other) in _opposite_terms()


@lru_cache(maxsize=1)
def _opposite_terms() -> frozenset[tuple[str, str]]:
    pairs = [(term_of(a), term_of(b)) for a, b in _PAIRS]
    return frozenset(pairs) | {(b, a) for a, b in pairs}
