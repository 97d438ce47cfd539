"""What a passage states, and whether it states a given claim."""

import re
from collections.abc import Iterator, Set
from functools import cached_property, lru_cache
from itertools import filterfalse

from preference.core.language.advice import plain_advice
from preference.core.language.editing import without_asides, without_links
from preference.core.language.lexicon import is_common_word
from preference.core.language.outline import Form, Sentence, outline_of
from preference.core.language.tables import cells_of
from preference.core.language.terms import MEANINGLESS, NOT, Terms, kind_of, terms_of
from preference.core.text.markup import CODE
from preference.core.text.words import word_set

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


def opener_of(sentence: str) -> str:
    """The phrase before its subject, such as "In winter, "."""
    opener = _OPENER.match(sentence)
    return opener[0] if opener else ""


@lru_cache(maxsize=8192)
def orders_of(sentence: str) -> tuple[Terms, ...]:
    """The sentence's terms, and the same with an opening phrase moved to the end."""
    if not (opener := opener_of(sentence)):
        return (terms_of(sentence),)
    first, rest = terms_of(opener), terms_of(sentence[len(opener) :])
    return first + rest, rest + first


class Statement:
    """One sentence, table cell or order of steps."""

    def __init__(
        self, text: str, places: tuple[int, ...], label: str = "", before: str = "", about: str = ""
    ) -> None:
        self.text = text
        self.places = places  # in the passage's outline, of the sentences or rows that it rests on
        self.label = label
        self.about = about  # the subject of a cell or an order of steps, whose text is put together here
        self.is_derived = bool(about)
        # A sentence that opens with a pronoun is about the start of the one before.
        self._before = before
        self.lower = f"{before} {text}".lower()

    @property
    def _subject(self) -> Terms:
        return terms_of(self._before)[:5] if self._before else ()

    @cached_property
    def terms(self) -> frozenset[str]:
        added = terms_of(self.plain) if "o not " in self.plain else ()
        return frozenset(terms_of(self.text) + self._subject + added)

    @cached_property
    def plain(self) -> str:
        return plain_advice(without_links(without_asides(self.text)))

    @cached_property
    def _wordings(self) -> list[Terms]:
        plain = self.plain
        texts = dict.fromkeys((self.text, plain, *_CLAUSE_BREAK.split(plain)[1:]))
        orders = [order for text in texts for order in orders_of(text)]
        subjects = (self._subject[:size] for size in range(1, len(self._subject) + 1))
        return orders + [subject + terms_of(plain) for subject in subjects]

    def states(self, claim: str, slack: int = SLACK) -> bool:
        """Whether the claim says this or a part of it, in the same order and with the same qualifiers.

        The claim may pass over `slack` terms between its own.
        """
        if claim == self.text:
            return True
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
    words = sorted(filterfalse(MEANINGLESS.__contains__, _LONG_WORD.findall(claim.lower())), key=len)
    return tuple([word[:4] for word in words[-5:]]) if len(words) > 2 else ()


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
        return _stating(self, claim)

    def near(self, claim: str) -> list[Statement]:
        """The statements that could be about the same thing, found without reading the others."""
        return _near(self, _stems(claim))

    def may_state(self, terms: Set[str]) -> bool:
        """Whether a claim with these terms could be in the passage, in whatever words."""
        return self.share_of(terms) > 0.67 or self.has_sentence_with(terms, 0.5)

    def has_sentence_with(self, terms: Set[str], share: float) -> bool:
        """Whether one statement has over this share of the terms."""
        return self.share_of(terms) > share and any(s.share_of(terms) > share for s in self.statements)

    def touches_on(self, asked: Set[str]) -> bool:
        """Whether a sentence is about the thing asked, and so may answer in other words."""
        return any(len(statement.terms & asked) > 1 for statement in self.statements)

    def share_of(self, terms: Set[str]) -> float:
        """How many of the terms the passage has anywhere."""
        return len(self.terms & terms) / len(terms) if terms else 0.0


@lru_cache(maxsize=256)
def _stating(passage: Passage, claim: str) -> Statement | None:
    for statement in passage.near(claim):
        if statement.states(claim):
            return statement
    return None


@lru_cache(maxsize=64)
def _near(passage: Passage, stems: tuple[str, ...]) -> list[Statement]:
    """Those with two in five of the stems."""
    near, needed = [], 2 * len(stems) / 5
    for statement in passage.statements:
        found, lower = 0, statement.lower
        for stem in stems:
            if stem in lower:
                found += 1
        if found >= needed:
            near.append(statement)
    return near


@lru_cache(maxsize=2048)
def read_passage(text: str) -> Passage:
    return Passage(text)


def _statements(text: str) -> Iterator[Statement]:
    sentences = outline_of(text)
    before, its_place, row = "", 0, Form.ROW
    for place, sentence in enumerate(sentences):
        if sentence.form is row:
            continue
        has_pronoun = _PRONOUN.match(sentence.text)
        if has_pronoun and before and sentence.follows:
            yield Statement(sentence.text, (place, its_place), sentence.label, before)
        else:
            yield Statement(sentence.text, (place,), sentence.label)
            before, its_place = "" if has_pronoun else sentence.text, place
    for cell in cells_of(text):
        about = f"{cell.row} {cell.column}"
        yield Statement(f"For {cell.rows} {cell.row}, {cell.column} is {cell.text}", cell.places, about=about)
        yield Statement(f"{cell.column} for {cell.rows} {cell.row} is {cell.text}", cell.places, about=about)
    for steps in procedures(text):
        for n, (place, step) in enumerate(steps):
            for later_place, later in steps[n + 1 : n + 1 + STEP_REACH]:
                for wording in (f"Before you {later}, {step}", f"After you {step}, {later}"):
                    yield Statement(wording, (place, later_place), about=wording)


def procedures(text: str) -> list[list[tuple[int, str]]]:
    """Each numbered list, as the first sentence of each of its steps, with its place in the outline."""
    found: list[list[tuple[int, str]]] = []
    last: Sentence | None = None
    for place, sentence in enumerate(outline_of(text)):
        if sentence.follows:
            continue
        if sentence.number is not None:
            if not last or (last.number, last.block, last.under) != (
                sentence.number - 1,
                sentence.block,
                sentence.under,
            ):
                found.append([])
            step = without_asides(sentence.text).rstrip(".")
            found[-1].append((place, step[:1].lower() + step[1:]))
        last = sentence
    return found


@lru_cache(maxsize=2048)
def is_english(text: str) -> bool:
    words = _LETTERS.findall(_CODE.sub("", text[:600]))
    return sum(map(is_common_word, words)) >= 0.6 * len(words)
