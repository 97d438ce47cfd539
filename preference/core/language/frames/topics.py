"""Headings, lead-ins and labels that only name a subject, and pass no verdict on the text under them."""

import re
from collections.abc import Set
from functools import lru_cache

from preference.core.language.advice import HARM
from preference.core.language.frames.neutral_words import (
    JOINING,
    NEUTRAL,
    NEUTRAL_PHRASES,
    SIGNALS,
    UNSPACED_NEUTRAL,
)
from preference.core.language.lexicon import is_common_word, readings
from preference.core.language.terms import term_of
from preference.core.text.doubts import Doubt, doubts_in, plain
from preference.core.text.words import UNSPACED

_NAME = re.compile(r"\b(?:[A-Za-z]*[a-z][A-Z]\w*|[A-Z]{2,5}s?(?=[ -]\w))\b")
_NEUTRAL_PHRASE = re.compile("|".join([*UNSPACED_NEUTRAL.split(), *NEUTRAL_PHRASES]))
# A page of frequent questions asks in its reader's voice, and answers in its own.
_READERS_QUESTION = re.compile(
    r"(?:how (?:much|many|long|often|soon) (?:\w+ )?(?:do|does|is|are|can|will)"
    r"|(?:(?:how|when|where) )?(?:do|does|is|are|can|will|should) (?:i|my)) [^?]*\?$"
)
_MISDEED = re.compile(
    "ruin|wreck|kill|void|cheat|abus|mis|lying|brag|boast|coming|upcom|pend|bust|sabot|brick"
    "|spoil|nothing|something|tempt|fool|kidd|daydream|brainstorm|plann|bluff|fail|wast|shorten"
)
_WORD = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+(?:'[a-z]+)?")
_UNSAFE = Doubt.VOID | Doubt.REPORT | Doubt.ERROR | Doubt.PAST | Doubt.NEGATION
# What holds for one year or version may not hold today. A heading in quotation marks is somebody's words.
_DATED_OR_QUOTED = re.compile(
    r"\b(?:19|20)\d\d\b|\b(?:version|release|edition|rev\w*) ?v?\d|^v\d|[a-z] \d+\.(?:x|\d+)$|^[\"“«„]"
)
_VERDICT = re.compile(
    r"\b(?:old\w*|previous|earlier|former|past|future|archive\w*|retired|removed|if|unless|would|were|was"
    r"|wrong|false|bad|poor|errors?|to stop|stop doing|ignore\w*|rejected|cancell?ed|planned"
    r"|examples? of|which of|open \w+s$)\b|\b(?:before|then|later|next|soon)\W*$"
    # What somebody once did, or what third parties do, is not what the document lays down.
    r"|\b(?:we|i|they) \w+[^e]ed\b|^(?:what|how) (?:(?:the|our|some|most|many) )?\w+s (?:do|use|offer|want)\b"
    # "Other settings" goes on with the subject. "How other tools do it" leaves it.
    r"|\bothers\b|\b(?:how|what|why|in|on|at|with|from|by) other\b"
    r"|\b(?:test|sample|dummy|mock|example) (?:data|text|values?)\b|^(?:option|alternative) \w$"
    r"|^\w+(?: \w+)?\?$"
    r"|\bother (?:tool|product|brand|vendor|provider|supplier|manufacturer|compan|model|shop|store|countr)"
)
_TITLES_VERDICT = re.compile(
    r"\b(?:not to|never|old|archive\w*|wrong|worst|fables?|scams?|discontinued|replaced|retired|expired"
    r"|cancelled|prohibited|forbidden|banned|to (?:ruin|wreck|destroy|damage|break))\b"
)
_STEM = 6  # letters, so that "Domestication" is about what is "domesticated"


def is_topic(text: str, body: Set[str] = frozenset()) -> bool:
    """Whether each word is neutral, is a name, or is among the terms of the text that it introduces."""
    unknown = _unknown_terms(text)
    return unknown is not None and (not unknown or unknown <= {term[:_STEM] for term in body})


@lru_cache(maxsize=8192)
def _unknown_terms(text: str) -> frozenset[str] | None:
    words = plain(text)
    if doubts_in(text) & _UNSAFE or _DATED_OR_QUOTED.search(words) or _VERDICT.search(words):
        return None
    names = {name.lower() for name in _NAME.findall(text) if not is_common_word(name)}
    found = _WORD.findall(_NEUTRAL_PHRASE.sub(" ", words))
    if _READERS_QUESTION.match(words) and not HARM.search(words) and not any(map(_MISDEED.match, found)):
        return frozenset()
    unknown = (word for word in found if word not in names)
    return frozenset((term_of(word) or word)[:_STEM] for word in unknown if not _is_neutral(word))


def _is_neutral(word: str) -> bool:
    word = word.removesuffix("'s")
    # "Replaced values" and "Cancelled features" say what became of them.
    forms = {word} if word.endswith("ed") else {word, word.removesuffix("s"), *readings(word).values()}
    is_letter = len(word) < 2 and word.isascii()
    return (
        is_letter
        or any(map(str.isdigit, word))
        or not (forms.isdisjoint(NEUTRAL) and forms.isdisjoint(JOINING))
    )


@lru_cache(maxsize=256)
def is_title(text: str) -> bool:
    """A document's title is a name, so any words will do that cast no doubt."""
    name = text.replace("_", " ")
    return not doubts_in(name) & (_UNSAFE ^ Doubt.NEGATION) and not _TITLES_VERDICT.search(plain(name))


def is_signal(label: str) -> bool:
    """Whether a label, such as "Note", can be left out of a claim. One that names a case or speaker can't."""
    return SIGNALS.issuperset(_WORD.findall(plain(label)))
