"""What a passage states, and whether it states a given claim."""

import re
from collections.abc import Iterator, Set
from functools import cached_property, lru_cache

from preference.core.language.advice import plain_advice
from preference.core.language.lexicon import is_common_word, word_set
from preference.core.language.sentences import (
    CODE,
    ITEM,
    sentences_by_line,
    split_sentences,
    without_asides,
    without_links,
)
from preference.core.language.tables import cells_of
from preference.core.language.terms import NOT, Terms, kind_of, term_of, terms_of

# A claim that leaves out one of these says something else than its source.
_QUALIFIERS = word_set(
    "not without if unless except may avoid prevent instead rather deny fail unable impossible rarely "
    "hardly false myth legend claim believe suppose allege whether former formerly previously refuse decline "
    "stop cease pretend fake want plan hope intend almost unlike neither lack"
)
_CODE = re.compile(CODE)
_LETTERS = re.compile(r"[^\W\d_]{3,}")
_CONDITIONS = word_set("if unless except")
_OPENER = re.compile(
    r"(?i:if|when(?:ever)?|once|before|after|while|until|unless|because|since"
    r"|to|in|on|at|for|by|with|during|from|as)"
    r" (?:`[^`]{1,120}`|[^,`]|,(?=\d| \d{4},)){1,200}, "
)
_LONG_WORD = re.compile("[a-z]{4,30}")
_PRONOUN = re.compile(r"(?:It|Its|They|Their|He|She)\b")
_CLAUSE_BREAK = re.compile(r"; |, (?:but|while|whereas) ")
# Steps further apart than this are not related to each other, which keeps long lists linear.
STEP_REACH = 3
_LONGEST_CLAIM = 120
SLACK = 12


@lru_cache(maxsize=8192)
def orders_of(sentence: str) -> tuple[Terms, ...]:
    """The sentence's terms, and the same with an opening phrase moved to the end."""
    opener = _OPENER.match(sentence)
    if not opener:
        return (terms_of(sentence),)
    first, rest = terms_of(opener[0]), terms_of(sentence[opener.end() :])
    return first + rest, rest + first


class Statement:
    """One sentence, table cell or order of steps."""

    def __init__(self, text: str, before: str = "") -> None:
        self.text = text
        # A sentence that opens with a pronoun is about the start of the one before.
        self._before = before if before and _PRONOUN.match(text) else ""
        self.lower = f"{self._before} {text}".lower()

    @cached_property
    def _subject(self) -> Terms:
        return terms_of(self._before)[:5]

    @cached_property
    def terms(self) -> frozenset[str]:
        added = terms_of(self._plain) if "o not " in self._plain else ()
        return frozenset(terms_of(self.text) + self._subject + added)

    @cached_property
    def _plain(self) -> str:
        return plain_advice(without_links(without_asides(self.text)))

    @cached_property
    def _wordings(self) -> list[Terms]:
        plain = self._plain
        texts = dict.fromkeys((self.text, plain, *_CLAUSE_BREAK.split(plain)[1:]))
        orders = [order for text in texts for order in orders_of(text)]
        subjects = (self._subject[:size] for size in range(1, len(self._subject) + 1))
        return orders + [subject + terms_of(plain) for subject in subjects]

    def states(self, claim: str, slack: int = SLACK) -> bool:
        """Whether the claim says this or a part of it, in the same order and with the same qualifiers.

        The claim may pass over `slack` terms between its own.
        """
        orders = orders_of(claim)
        if not 1 < len(orders[0]) <= _LONGEST_CLAIM or not self.terms.issuperset(orders[0]):
            return False
        return any(_is_cut_from(order, wording, slack) for order in orders for wording in self._wordings)

    def share_of(self, terms: Set[str]) -> float:
        return len(self.terms & terms) / len(terms) if terms else 0.0


def _is_cut_from(claim: Terms, source: Terms, slack: int) -> bool:
    at, previous = 0, ""
    for term in claim:
        try:
            found = source.index(term, at)
        except ValueError:
            return False
        if skipped := source[at:found]:
            # In "12 V min, 16.8 V max", neither "12 V max" nor "min 16.8 V" is stated.
            kinds = {kind_of(term), kind_of(previous)} - {""} if previous else ()
            slack -= len(skipped) if previous else 0
            if slack < 0 or not _QUALIFIERS.isdisjoint(skipped) or any(kind_of(t) in kinds for t in skipped):
                return False
        at, previous = found + 1, term
    return _CONDITIONS.isdisjoint(source[at : at + 2]) and source[at : at + 1] != (NOT,)


@lru_cache(maxsize=1024)
def _stems(claim: str) -> tuple[str, ...]:
    """The starts of the claim's longest words, which inflection leaves alone."""
    words = sorted((word for word in _LONG_WORD.findall(claim.lower()) if term_of(word)), key=len)
    return tuple(word[:4] for word in words[-5:]) if len(words) > 2 else ()


class Passage:
    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def statements(self) -> list[Statement]:
        return list(_statements(self.text))

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset().union(*(statement.terms for statement in self.statements))

    def stating(self, claim: str) -> Statement | None:
        return next((statement for statement in self.near(claim) if statement.states(claim)), None)

    def near(self, claim: str) -> list[Statement]:
        """The statements that could be about the same thing, found without reading the others."""
        return _near(self, _stems(claim))

    def quotes(self, claim: str) -> bool:
        """Whether the claim is one of the passage's sentences, word for word. That takes no reading."""
        at = self.text.find(claim) if claim.endswith((".", "。")) else -1
        return at == 0 or (at > 0 and self.text[at - 2 : at].endswith((". ", "\n", "。")))

    def may_state(self, terms: Set[str]) -> bool:
        """Whether a claim with these terms could be in the passage, in whatever words."""
        return self.share_of(terms) > 0.67 or any(s.share_of(terms) > 0.5 for s in self.statements)

    def touches_on(self, asked: Set[str]) -> bool:
        """Whether a sentence is about the thing asked, and so may answer in other words."""
        return any(len(statement.terms & asked) > 1 for statement in self.statements)

    def share_of(self, terms: Set[str]) -> float:
        """How many of the terms the passage has anywhere."""
        return len(self.terms & terms) / len(terms) if terms else 0.0


@lru_cache(maxsize=64)
def _near(passage: Passage, stems: tuple[str, ...]) -> list[Statement]:
    return [s for s in passage.statements if 5 * sum(map(s.lower.__contains__, stems)) >= 2 * len(stems)]


@lru_cache(maxsize=2048)
def read_passage(text: str) -> Passage:
    return Passage(text)


def _statements(text: str) -> Iterator[Statement]:
    for sentences in sentences_by_line(text):
        before = ""
        for sentence in sentences:
            yield Statement(sentence, before)
            before = before if _PRONOUN.match(sentence) else sentence
    if "|" in text:
        for cell in cells_of(text):
            yield Statement(f"For {cell.rows} {cell.row}, {cell.column} is {cell.text}")
            yield Statement(f"{cell.column} for {cell.rows} {cell.row} is {cell.text}")
    for steps in procedures(text):
        for n, step in enumerate(steps):
            for later in steps[n + 1 : n + 1 + STEP_REACH]:
                yield Statement(f"Before you {later}, {step}")
                yield Statement(f"After you {step}, {later}")


def procedures(text: str) -> list[list[str]]:
    """Each numbered list, as the first sentence of each of its steps."""
    found: list[list[str]] = []
    expected = None
    for line in text.splitlines():
        item = ITEM.match(line)
        if not item or not item["number"] or not (sentences := split_sentences(line[item.end() :])):
            expected = None
            continue
        if int(item["number"]) != expected:
            found.append([])
        step = without_asides(sentences[0]).rstrip(".")
        found[-1].append(step[:1].lower() + step[1:])
        expected = int(item["number"]) + 1
    return found


@lru_cache(maxsize=2048)
def is_english(text: str) -> bool:
    words = _LETTERS.findall(_CODE.sub("", text[:600]))
    return sum(map(is_common_word, words)) >= 0.6 * len(words)
