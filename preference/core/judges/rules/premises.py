"""Whether a prompt names a case, such as a model or a season, that an answer's sources don't speak of."""

import re
from collections.abc import Iterator, Set
from functools import lru_cache

from preference.core.language.requests import asked_terms, layout_asked, sentences_of
from preference.core.language.statements import is_english, opener_of, read_passage
from preference.core.language.tagging import tagged
from preference.core.language.terms import NOT, terms_of
from preference.core.language.units import UNITS
from preference.core.prompts import Prompt
from preference.core.text.sentences import split_sentences

# Words about the exchange itself, and those that say what kind of figure is wanted.
_NO_CASE = frozenset(
    terms_of(
        "answer question both cite source passage base above alone only if say do not manual document "
        "text according read this these hi hello thanks thank help quick short brief briefly sentence "
        "describe give list whether state exactly correct now currently today all get on lot work seem "
        "hurry time more less than which difference between higher lower larger smaller earlier later "
        "before after below heavy weight size big large length high height wide width deep depth fast speed "
        "hot temperature far interval frequency limit value figure number amount capacity cost price rating "
        "duration date"
    )
)
_UNITS = frozenset(terms_of(" ".join(unit for unit in UNITS if len(unit) > 2)))
_HOW_TO_REPLY = re.compile(
    r"(?i)(?:please )?(?:answer|reply|respond|cite|be|keep (?:it|your))\b(?!.* (?:for|assuming|if) )"
)
_OF_THE_EXCHANGE = re.compile(r"(?i)\b(?:the two\b|two(?= (?:\w+ )?(?:questions|things|sentences)\b))")
_ABOUT_THE_ASKER = re.compile(
    r"(?i)\b(?:user|customer|caller|client|member|patient|employee|guest|visitor|student)(?:'s \w+)?"
    r"(?: (?:is|has|owns|lives|uses|works|bought)\b|:)|\b(?:today is|(?:plan|tier|region|country|model): )"
)
_NOW = re.compile(r"(?i)\b(?:now|currently|current|today|these days)\b")
_PAST_OR_FUTURE = re.compile(r"\b(?:was|were|had|did|will be)\b")
_VERB = re.compile("[VZ]|(?<=[NSPC#pR])[EG]|(?<=b)E")


def names_other_case(prompt: Prompt, known: Set[str]) -> bool:
    """`known` are the terms of the answer, and of its sources and their headings."""
    earlier = prompt.turns[:-1]
    requests = [prompt.question, *(turn["content"] for turn in earlier if turn["role"] == "user")]
    if any(len(request) > 2000 for request in requests):
        return True
    # Most requests have no term that the answer lacks, and those need no parsing.
    unknown = [r for r in requests if NOT in asked_terms(r) or not asked_terms(r) <= known]
    if any(not _case_terms(request, prompt.texts) <= known for request in unknown):
        return True
    # A system prompt says much that is no premise, so it counts only where a passage tells cases apart by it.
    others = [turn["content"] for turn in earlier if turn["role"] != "user"]
    setting = {term for text in others for term in terms_of(text)}
    if setting and setting.intersection(_cases_in(prompt)) - known - _NO_CASE:
        return True
    # What it says of the one who asks counts wherever a passage speaks of the same.
    about = (s for text in others for s in split_sentences(text) if _ABOUT_THE_ASKER.search(s))
    asker = {term for sentence in about for term in terms_of(_ABOUT_THE_ASKER.sub(" ", sentence))}
    asker = asker.difference(known, _NO_CASE)
    return bool(asker) and any(asker & read_passage(text).terms for text in prompt.texts)


def is_of_another_time(claim: str, request: str) -> bool:
    return bool(
        _PAST_OR_FUTURE.search(claim) and _NOW.search(request) and not _PAST_OR_FUTURE.search(request)
    )


@lru_cache(maxsize=16)  # a pair's prompt is held against more than one set of known terms
def _case_terms(request: str, passages: tuple[str, ...]) -> frozenset[str]:
    return frozenset(_find_case_terms(request, passages))


def _find_case_terms(request: str, passages: tuple[str, ...]) -> Iterator[str]:
    if not is_english(request) or not any(map(str.isascii, request)):
        # Without a grammar, a word counts if a passage has it too.
        yield from (term for term in _mentioned(request, passages) if len(term) > 3 or not term.isascii())
        return
    for sentence in sentences_of(request):
        terms = asked_terms(_OF_THE_EXCHANGE.sub("", sentence)) - _NO_CASE - _UNITS
        if not terms or (layout_asked(sentence) and not opener_of(sentence)):
            continue
        if _HOW_TO_REPLY.match(sentence):
            yield from terms & _mentioned(request, passages)
            continue
        if sentence.endswith("?"):
            # Its verb may be another word for the source's.
            phrase = tagged(sentence[len(opener_of(sentence)) :])
            if verb := _VERB.search(re.split("U", phrase.tags)[0]):
                terms = terms.difference(terms_of(phrase.words[verb.start()]))
        yield from terms
        if not sentence.endswith("?") and NOT in terms_of(sentence):
            yield "not the case"  # "Ours is not the marine model" has the terms of its opposite


def _mentioned(request: str, passages: tuple[str, ...]) -> frozenset[str]:
    return asked_terms(request) & frozenset[str]().union(*(read_passage(text).terms for text in passages))


def _cases_in(prompt: Prompt) -> Iterator[str]:
    for passage in prompt.passages:
        for statement in read_passage(passage.text).statements:
            yield from terms_of(f"{statement.label} {opener_of(statement.plain)}")
