"""Parts of speech for English, one character a word, so that phrases can be found with patterns.

D determiner    Q possessive    N noun        S plural noun   P name        C code       # number
J adjective     R adverb        X not         I preposition   T to          & and, or    U because, if
V base verb     Z verb with -s  E past form   G -ing form     M modal       B is, were   b be, been
H have          O do            W which, that p pronoun       , comma       ; other stop ? anything else
"""

import re
from collections.abc import Set
from dataclasses import dataclass
from functools import lru_cache

from preference.core.language.lexicon import is_common_word, readings, usual_tag
from preference.core.language.units import NUMBER_WORDS, SCALES, UNITS
from preference.core.language.values import find_values
from preference.core.text.markup import CODE
from preference.core.text.words import word_set

_CLOSED = {
    word: tag
    for tag, words in {
        "D": "a an the this these those each every any some no all both either neither another",
        "Q": "its their your our my his her",
        "J": "many several few most more less fewer other such same much own first last second third next",
        "R": "also only just even still often always then now very too again there here instead rather so "
        "however therefore thus well soon ever yet please away back together",
        "X": "not never",
        "I": "of in on at for by with from as into onto over under between through during without within "
        "about against among across along around per via than like upon towards toward above below behind "
        "beyond inside outside near off up down out throughout despite except",
        "T": "to",
        "&": "and or but nor",
        "U": "because if when whenever while although though unless until since once before after whereas "
        "whether",
        "M": "can could may might must shall should will would cannot can't won't shouldn't mustn't",
        "B": "is are was were isn't aren't wasn't weren't",
        "b": "be been being",
        "H": "has have had hasn't haven't",
        "O": "do does did don't doesn't didn't",
        "W": "that which who whom whose what where how why",
        "p": "it they them you we us I i me he she him itself themselves yourself",
        "#": " ".join([*NUMBER_WORDS, *SCALES]),
        ",": ",",
        ";": "; : – — - --",
    }.items()
    for word in words.split()
}
_TOKEN = re.compile(
    rf"\s*(?:{CODE}\w{{0,2}}|[\"“][^\"“”]{{1,60}}[\"”]|(?<=\s)['‘]\w[^'‘’]{{1,40}}['’](?!\w)"
    r"|[$€£~/.-]{0,3}[\w°](?:[\w°%®™+]|[-'’./:_=@&–](?=[\w.])|,(?=\d{3}))*(?:(?<=s)['’](?!\w))?|\S)"
)
_OF_A_NAME = re.compile(" of (?:the )?[A-Z][a-z]")
_KEYS = re.compile(r"(?:ctrl|alt|shift|cmd)[-+]\S{1,9}")
_PENN = {"NN": "N", "NNS": "S", "JJ": "J", "JJR": "J", "JJS": "J", "RB": "R", "RBR": "R", "RBS": "R"}
_SAME_PARTICIPLE = word_set("set run put read cut split reset shut spread become")
# Mostly nouns in newspapers, which the tag list was counted on, and often verbs in manuals.
_OFTEN_VERBS = word_set(
    "use click press check set type run print format wrap list view display sync copy filter sort search "
    "monitor watch switch turn start stop mount store drain place test access measure record update change "
    "return limit load plug bolt clean support control cause result offer cover feature trigger issue "
    "report scan clear close open lower release upgrade download install mark match form feed last count "
    "link map point upgrade"
)
_OFTEN_NOUNS = word_set("key terminal executable variable binary north south west")
_OPERATING = word_set("press click select choose tap hold use")
NOUNS = "NSPC#"
_STARTS_OBJECT = "DQCP#p"


@dataclass(slots=True, unsafe_hash=True)
class Phrase:
    """Never changed. It isn't frozen, because the grammar makes very many and that takes thrice as long."""

    tokens: tuple[str, ...] = ()  # each with the space before it
    words: tuple[str, ...] = ()  # in lower case
    tags: str = ""

    def __getitem__(self, part: slice) -> "Phrase":
        return Phrase(self.tokens[part], self.words[part], self.tags[part])

    def __add__(self, other: "Phrase") -> "Phrase":
        return Phrase(self.tokens + other.tokens, self.words + other.words, self.tags + other.tags)

    def __len__(self) -> int:
        return len(self.tags)

    def __str__(self) -> str:
        return "".join(self.tokens).strip()

    @property
    def first(self) -> str:
        return self.words[0] if self.words else ""

    def without(self, words: Set[str]) -> "Phrase":
        at = next((n for n, word in enumerate(self.words) if word in words), None)
        return self if at is None else self[:at] + self[at + 1 :]

    def has(self, words: Set[str]) -> bool:
        return not words.isdisjoint(self.words)


def tagged(sentence: str, names: Set[str] = frozenset()) -> Phrase:
    """The sentence, with its first word in lower case unless that is one of the names or looks like one."""
    tokens = _TOKEN.findall(" " + sentence)
    if tokens and _opens_with_common_word(tokens, names):
        tokens[0] = tokens[0].lower()
    bare = [token.strip().replace("’", "'") for token in tokens]
    guesses = [_guess(word) for word in bare]
    tags, usuals = "", "".join([usual for usual, _ in guesses])
    for n, (usual, verb) in enumerate(guesses):
        if usual == ";" and bare[n] == "-" and tokens[n] == "-":
            usual = "?"
        if bare[n] in ("am", "pm") and tags.endswith("#"):
            usual, verb = "N", ""
        tags += _in_context(bare[n], usual, verb, tags, usuals[n + 1 : n + 12] + "..") if verb else usual
    return Phrase(tuple(tokens), tuple(word.lower() for word in bare), tags)


def _opens_with_common_word(tokens: list[str], names: Set[str]) -> bool:
    first = tokens[0].strip()
    if first.lower().replace("’", "'") in _CLOSED:
        return first != "I"
    if not first[0].isupper() or not first[1:].islower():
        return False
    after = tokens[1].strip() if len(tokens) > 1 else ""
    if not is_common_word(first.partition("'")[0]):
        # A coined plural, as in "Namespaces are".
        return first.endswith("s") and after in ("are", "have", "do", "can") and first not in names
    verb = readings(first.lower()).get("verb") == first.lower()
    if verb and (_guess(after or ".")[0] in "DQC" or first.lower() in _OPERATING):
        return True
    is_order = usual_tag(first.lower()).startswith("V") and not "".join(tokens[2:3]).endswith("ed")
    in_name = after[:1].isupper() and usual_tag(first) == "NNP" and not is_order
    in_name |= after.istitle() and "".join(tokens[2:3]) in (" is", " are") and not verb
    # "Son of Paleface" has no article, as a common noun would.
    in_name |= usual_tag(first.lower()) == "NN" and bool(_OF_A_NAME.match("".join(tokens[1:4])))
    return first not in names and not in_name


@lru_cache(maxsize=50_000)
def _guess(word: str) -> tuple[str, str]:
    """The word's usual tag, and its tag as a verb if it can be one."""
    if word in _CLOSED:
        return _CLOSED[word], ""
    if word[0] == "`":
        return "C", ""
    if _KEYS.fullmatch(word):
        return "P", ""
    if word in ("→", "›"):
        return "P", ""  # part of a path through menus
    if word[0] in "\"“'‘" and len(word) > 2:
        return "P", ""
    if word.lstrip("$€£~-")[:1].isdigit():
        return "#" if len(word) > 2 or word.isdigit() or find_values(word) else "P", ""
    if word.endswith(("'s", "s'")) and word[:-2] not in _CLOSED:
        return "J", ""
    if "'" in word or not any(char.isalpha() for char in word):
        return "?", ""
    if word in ("The", "An", "This", "These"):
        return "?", ""  # a heading has run into the sentence
    if not word.islower():
        return "N" if word in UNITS else "S" if re.fullmatch("[A-Z]{2,}s", word) else "P", ""
    if not word.replace("-", "").isalpha():
        return "P", ""
    last = word.rpartition("-")[2]
    forms, penn = readings(word), "NN" if word in _OFTEN_NOUNS else usual_tag(word) or usual_tag(last)
    verb = ""
    if lemma := forms.get("verb"):
        verb = "V" if lemma == word else "G" if word.endswith("ing") else "Z" if word.endswith("s") else "E"
    if penn.startswith("VB") or (not penn and "noun" not in forms):
        if verb:
            return verb, verb
        if word.endswith(("ed", "ing")) or penn == "VBN":
            return "J", ""
    plural = word.endswith("s") and not word.endswith(("ss", "us", "is")) and forms.get("noun") != word
    return _PENN.get(penn) or ("R" if word.endswith("ly") else "S" if plural else "N"), verb


def _in_context(word: str, usual: str, verb: str, before: str, after: str) -> str:
    """The tag of a word that can be a verb."""
    forms = readings(word)
    solid = before.rstrip("RX")
    previous = solid[-1:] or "^"
    if verb in "EG":
        is_noun = verb == "G" and usual == "N" and previous not in "BbIU" and after[0] not in _STARTS_OBJECT
        return usual if is_noun or (usual in "NJ" and verb == "E" and previous in "DQJ") else verb
    other = usual if usual != verb else ("S" if verb == "Z" else "N") if "noun" in forms else ""
    if previous in "BbH" and verb == "V" and word in _SAME_PARTICIPLE:
        return "E"
    if not other:
        return "J" if previous in "DQBb" and "adj" in forms else verb
    if previous in "DQJI#BbHG" and not (previous in "#G" and usual == verb and after[0] in "DQ"):
        return "J" if "adj" in forms and previous in "Bb" else other
    if verb == "V" and (previous in "MO" or (previous == "^" and before.endswith("X"))):
        return verb
    if after[0] in "BMHO":
        return other
    takes_object = after[0] in _STARTS_OBJECT
    if previous in "T^,;&":
        opens = previous in "^T" or bool(re.fullmatch("[TUI][^,]*,R?", before))
        acts = usual == verb or word in _OFTEN_VERBS
        is_verb = (takes_object and (acts or previous != "^" or after[0] not in "P#")) or (
            acts and after[1] not in "BZ" and (opens or (usual == verb and after[0] != "."))
        )
        is_verb |= previous == "T" and after[0] in "SJW"
        return verb if is_verb and (verb == "V" or previous in ",&") else other
    if previous in "pW":
        return verb if previous == "p" or usual == verb or takes_object else other
    agrees = previous in ("NPC" if verb == "Z" else "S") or (previous in NOUNS and usual == verb == "Z")
    if agrees and after[0] == "," and re.fullmatch("U[DQJNSPC]+", before):
        return verb  # "If the fuse blows," has no other word to be its verb
    is_first_verb = not re.search("[BMHOVZ][^,;UW&]*$", before)
    acts = usual == verb or after[0] in "DQC#pW" or (_is_often_verb(word) and after[0] not in ".,&VZ")
    # "The option overwrites old files" has no other word to be its verb.
    acts |= before[0] == "D" and after[0] in "JNS" and not re.match("[^,;UW&T]*[BMHOVZE]", after)
    return verb if agrees and is_first_verb and acts else other


def _is_often_verb(word: str) -> bool:
    return readings(word)["verb"] in _OFTEN_VERBS or usual_tag(readings(word)["verb"]) == "VB"
