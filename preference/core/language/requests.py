"""What a prompt asks for: its questions, and the layout that the answer should have."""

import re
from functools import lru_cache

from preference.core.language.terms import terms_of
from preference.core.layouts import Layout
from preference.core.text.markup import ITEM
from preference.core.text.sentences import split_sentences
from preference.core.text.words import word_set

_LAYOUT_NAMES = {
    Layout.PROSE: r"prose|(?:one|a|a single) paragraph|running text",
    Layout.BULLETS: r"bullet(?:ed)?[ -](?:points?|list)|bullets",
    Layout.NUMBERED: r"numbered (?:list|points|steps)",
    Layout.JSON: r"JSON",
    Layout.TABLE: r"table",
}
_LAYOUT_ORDER = re.compile(
    r"(?:^|, |\band )(?:please )?(?:answer|reply|respond|format|give|put|write|use|return|present|list)\b"
    r"(?: (?:me|it|them|the|your|both|answers?|reply|response|result|in|as|with|using|only|a|an|plain|valid"
    r"|short|markdown))* (?:"
    + "|".join(f"(?P<{name}>{words})" for name, words in _LAYOUT_NAMES.items())
    + ")"
    r"(?: (?:only|format|object|array))?(?:, please)?[.!]?$",
    re.IGNORECASE,
)
_INDIRECT = re.compile(r"(?i)(?:please )?(?:tell me|explain|i(?: need| want|['’]d like) to know) ")
# Words of a question that its answer need not repeat.
_ASKING = word_set(
    "what when where who whom why how many much long often happen tell know explain need want like way risk "
    "about right next kind compare look soon really attempt try purpose year mean true ok okay safe go "
    "ahead fine by from or come 什 么 多 少 哪 个"
)
_MEASURE = re.compile(r"(?i)\b(?:(?:at|to) what [a-z]+|what time|how far)\b")
_LONGEST_REQUEST = 2000


@lru_cache(maxsize=4096)
def asked_terms(question: str) -> frozenset[str]:
    """What a sentence must mention to be an answer to the question."""
    return frozenset(terms_of(_MEASURE.sub("", question))) - _ASKING


@lru_cache(maxsize=64)
def sentences_of(request: str) -> tuple[str, ...]:
    if len(request) > _LONGEST_REQUEST:
        return ()
    sentences: list[str] = []
    for line in request.splitlines():
        sentences += split_sentences(line[item.end() :] if (item := ITEM.match(line)) else line)
    return tuple(sentences)


def questions_in(request: str) -> list[str]:
    return [s for s in sentences_of(request) if (s[-1] in "?？" or _INDIRECT.match(s)) and asked_terms(s)]


def layout_asked(request: str) -> Layout | None:
    orders = (_LAYOUT_ORDER.search(sentence) for sentence in sentences_of(request))
    layouts = {order.lastgroup for order in orders if order}
    return Layout(str(layouts.pop())) if len(layouts) == 1 else None
