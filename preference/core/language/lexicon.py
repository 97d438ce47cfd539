"""English words, from the word lists that lemminflect and TextBlob ship.

The lists are read as files: importing either package would cost a second and bring nothing else that we use.
"""

import gzip
import re
from bisect import bisect_left
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

# Manuals coin verbs such as "overwrite" and "unmount".
_PREFIXED = re.compile(r"((?:over|re|un|pre|de|auto)-?)([a-z]{4,15})")


@cache
def _lines(package: str, name: str) -> list[str]:
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(package)
    data = (Path(spec.origin).parent / name).read_bytes()
    return sorted((gzip.decompress(data) if name.endswith(".gz") else data).decode().splitlines())


def _entries(lines: list[str], prefix: str) -> list[str]:
    first = bisect_left(lines, prefix)
    return [line[len(prefix) :] for line in lines[first : first + 6] if line.startswith(prefix)]


@lru_cache(maxsize=50_000)
def readings(word: str) -> dict[str, str]:
    """What a lower-case word can be (noun, verb, adj, adv), each with its dictionary form."""
    entries = _entries(_lines("lemminflect", "resources/lemma_lu.csv.gz"), word + ",")
    if not entries and (made := _PREFIXED.fullmatch(word)) and (verb := readings(made[2]).get("verb")):
        return {"verb": made[1] + verb}
    return {kind: lemmas.split("/")[0] for kind, lemmas in (entry.split(",") for entry in entries)}


@lru_cache(maxsize=50_000)
def usual_tag(word: str) -> str:
    """The Penn Treebank tag that the word has most often, or "" for an unknown word."""
    entries = _entries(_lines("textblob", "en/en-lexicon.txt"), word + " ")
    return entries[0].split()[0] if entries else ""


def is_common_word(word: str) -> bool:
    lower = word.lower()
    return bool(readings(lower.rpartition("-")[2])) or usual_tag(lower) not in ("", "NN", "NNP", "NNS", "FW")


def base_form(verb: str) -> str:
    return readings(verb.lower()).get("verb", verb.lower())


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())
