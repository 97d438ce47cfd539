"""What an English word can be, from lemminflect's dictionary, and what it usually is."""

import re
from functools import lru_cache

from preference.core.language.usual_words import FUNCTION_WORDS, MOSTLY

# Manuals coin verbs such as "overwrite" and "unmount".
_PREFIXED = re.compile(r"((?:over|re|un|pre|de|auto)-?)([a-z]{4,15})")
_COINED_ADJECTIVE = re.compile(r"[a-z]{3,}(?:able|ible|ical|ional|ous|less|ful)")
_ADJECTIVE_ENDING = re.compile(r"(?:al|ic|ive|[ae]nt|ble|ary|ous|ar|ate|um|less|er|st)$")
_NATIONAL = re.compile(r"[A-Z][a-z]+(?:[ice]an|ish|ese)|French|Dutch|German|Greek|Swiss")


@lru_cache(maxsize=50_000)
def readings(word: str) -> dict[str, str]:
    """What a lower-case word can be (noun, verb, adj, adv), each with its dictionary form."""
    from lemminflect import getAllLemmas

    found = {kind.lower(): lemmas[0] for kind, lemmas in getAllLemmas(word).items()} if word.islower() else {}
    if not found and (made := _PREFIXED.fullmatch(word)) and (verb := readings(made[2]).get("verb")):
        return {"verb": made[1] + verb}
    return found


@lru_cache(maxsize=50_000)
def usual_tag(word: str) -> str:
    """The Penn Treebank tag that the word has most often, or "" for an unknown word."""
    if word in FUNCTION_WORDS:
        return "IN"
    if word[:1].isupper():
        is_plain = word.lower() in FUNCTION_WORDS or MOSTLY.get(word.lower()) in ("verb", "adv")
        return "JJ" if _NATIONAL.fullmatch(word) else "" if is_plain or word.endswith("s") else "NNP"
    forms = readings(word)
    kind = _usual_kind(word, forms)
    if kind == "verb":
        return "VB" if forms.get(kind, word) == word else {"s": "VBZ", "g": "VBG"}.get(word[-1], "VBN")
    if kind == "noun":
        return "NN" if forms.get(kind, word) == word else "NNS"
    if kind == "adj":
        return "JJ" if forms.get(kind, word) == word else "JJR"
    return "RB" if kind else ""


def _usual_kind(word: str, forms: dict[str, str]) -> str:
    if word in MOSTLY:
        return MOSTLY[word]
    if not forms:
        return "adj" if _COINED_ADJECTIVE.fullmatch(word) else "adv" if word.endswith("ly") else ""
    if (verb := forms.get("verb", word)) != word:
        return MOSTLY.get(verb, "noun" if "noun" in forms else "verb") if word.endswith("s") else "verb"
    if "adv" in forms and word.endswith("ly"):
        return "adv"
    if "adj" in forms and ("noun" not in forms or _ADJECTIVE_ENDING.search(word) or _is_gradable(word)):
        return "adj"
    return next((kind for kind in ("noun", "verb", "adv") if kind in forms), "")


def _is_gradable(word: str) -> bool:
    return any(
        "adj" in readings(form)
        for form in (f"{word}r", f"{word}er", f"{word}{word[-1]}er", f"{word[:-1]}ier")
    )


@lru_cache(maxsize=50_000)
def is_common_word(word: str) -> bool:
    lower = word.lower()
    return bool(readings(lower.rpartition("-")[2]) or usual_tag(lower))


def base_form(verb: str) -> str:
    return readings(verb.lower()).get("verb", verb.lower())
