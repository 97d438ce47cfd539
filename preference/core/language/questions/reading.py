"""Finding the facts of a span. A doubtful sentence is dropped, since a bad question costs more than none."""

import re
from collections.abc import Iterator, Set
from dataclasses import replace
from functools import lru_cache
from itertools import islice

from preference.core.language.questions.about_commands import about_command, as_command
from preference.core.language.questions.about_lists import glossary_facts, step_facts, table_facts
from preference.core.language.questions.about_statements import about_statement
from preference.core.language.questions.facts import Fact, Role
from preference.core.language.questions.other_languages import gap_facts
from preference.core.language.questions.phrasing import wordings
from preference.core.language.clauses import Clause, main_clause
from preference.core.language.lexicon import word_set
from preference.core.language.sentences import CODE, ITEM, split_sentences
from preference.core.language.statements import read_passage
from preference.core.language.tagging import Phrase, tagged
from preference.core.language.terms import terms_of

_QUESTIONS_PER_SENTENCE = 2
_LONGEST_QUESTION = 24
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+")
_CODE = re.compile(CODE)
# Words that point at something outside the sentence.
_POINTING = word_set(
    "this these those here above below following former latter aforementioned previous preceding respectively "
    "i me my us our he she him his her figure fig section appendix chapter etc e.g i.e al too again instead "
    "otherwise then thus therefore however likewise"
)
_NUMBERED_PART = re.compile(r"\b(?:Table|Step|Example|Listing|Equation|Algorithm) \d|§|https?:|\w- \w|\[\d")
_UNCLEAR = word_set(
    "it its they them their itself themselves such other others another also same there else ones"
)
_NO_SUBJECT = word_set(
    "some many most all both each either neither any no one other others another several few such more much "
    "none something anything everything nothing someone anyone everyone example examples"
)
_AUTHORS = tagged("the authors")


@lru_cache(maxsize=4096)
def facts_in(text: str, language: str) -> tuple[Fact, ...]:
    if language != "en":
        return tuple(fact for sentence, _ in _sentences(text) for fact in gap_facts(sentence, language))
    names = frozenset(_NAME.findall(text))
    facts = [*table_facts(text), *step_facts(text, names)]
    for sentence, clause in clauses_in(text):
        found = _clause_facts(sentence, clause) if clause else glossary_facts(sentence)
        facts += islice((fact for fact in found if _is_fair(fact, text)), _QUESTIONS_PER_SENTENCE)
    questions = [fact.question.direct for fact in facts]
    return tuple(fact for fact in facts if questions.count(fact.question.direct) == 1)


def _sentences(text: str) -> Iterator[tuple[str, bool]]:
    """Each sentence, and whether it follows another on its line."""
    for line in text.splitlines():
        if not line.startswith("|"):
            item = ITEM.match(line)
            for n, sentence in enumerate(split_sentences(line[item.end() :] if item else line)):
                yield sentence, n > 0


@lru_cache(maxsize=4096)
def clauses_in(text: str) -> tuple[tuple[str, Clause | None], ...]:
    """Each sentence of English text, with its main clause if that stands on its own."""
    names = frozenset(_NAME.findall(text))
    found: list[tuple[str, Clause | None]] = []
    for sentence, follows in _sentences(text):
        clause = _parsed(sentence, names)
        if clause and clause.subject.tags == "p":
            clause = _with_named_subject(clause, found[-1][1] if follows else None)
        found.append((sentence, clause if clause and _stands_alone(clause) else None))
    return tuple(found)


def _parsed(sentence: str, names: Set[str]) -> Clause | None:
    is_whole = sentence.endswith((".", "!")) and (
        sentence[0].isupper() or sentence[0] == "`" or " " in sentence[:9]
    )
    starts_well = not sentence[0].islower() or not tagged(sentence.split()[0]).tags.strip("NP")
    return main_clause(sentence, names) if is_whole and starts_well and sentence.count("`") % 2 == 0 else None


def _with_named_subject(clause: Clause, before: Clause | None) -> Clause | None:
    pronoun = clause.subject.first
    if pronoun == "you":
        return clause
    if pronoun == "we":
        return replace(clause, subject=_AUTHORS) if not clause.opener.has({"we"}) else None
    if not before or before.is_command or before.subject.tags == "p" or before.subject == _AUTHORS:
        return None
    # "It is safe to" has no referent, and after "A uses B" the pronoun may well mean B.
    is_clear = before.is_copular and not clause.opener and not clause.is_copular and not clause.is_passive
    if (
        is_clear
        and before.is_plural == (pronoun == "they")
        and clause.verb not in ("take", "seem", "help", "turn")
    ):
        return replace(clause, subject=before.subject) if len(before.subject) <= 5 else None
    return None


def _stands_alone(clause: Clause) -> bool:
    whole = clause.opener + clause.subject + clause.verbs + clause.rest
    if whole.has(_POINTING) or whole.has({"we"}) or _NUMBERED_PART.search(_CODE.sub("", str(whole))):
        return False
    if clause.subject.first in _NO_SUBJECT or clause.subject.has(_UNCLEAR) or clause.opener.has(_UNCLEAR):
        return False
    return not _has_loose_pronoun(clause) and bool(clause.rest or clause.is_passive)


def _has_loose_pronoun(clause: Clause) -> bool:
    """Whether an "it" or a "that" after the verb has no noun before it to stand for."""
    before: Phrase = clause.opener + (Phrase() if clause.subject == _AUTHORS else clause.subject)
    rest = clause.rest
    for n, word in enumerate(rest.words):
        nouns = before.tags + rest.tags[:n]
        if word in ("it", "its") and (not re.search("[NPC]", nouns) or (n == 0 and not clause.opener)):
            return True
        if word in ("they", "them", "their") and not re.search("S|&", nouns):
            return True
        if word == "that" and n and rest.tags[n - 1] in "IT":
            return True
    return False


def _clause_facts(sentence: str, clause: Clause) -> Iterator[Fact]:
    command = as_command(clause)
    if not command and clause.subject.first == "you":
        return
    forms = wordings(clause)
    for question in about_command(command) if command else about_statement(clause):
        yield Fact(question, forms, sentence, clause)


def _is_fair(fact: Fact, text: str) -> bool:
    """The question stands alone, keeps its answer back, and has no second answer in the passage."""
    question = fact.question
    words = re.findall(r"[\w']+", _CODE.sub("code", question.direct.lower()))
    if len(words) > _LONGEST_QUESTION or not _UNCLEAR.isdisjoint(words) or words[-1] == "that":
        return False
    if question.role is not Role.TRUTH and not set(terms_of(question.focus)) - fact.asked:
        return False
    names_it = "`" in question.direct or question.role is Role.DEFINITION or question.role is Role.VALUE
    if len(fact.asked) < (1 if names_it else 2):
        return False
    rivals = [s for s in read_passage(text).statements if fact.asked <= s.terms and s.text in text]
    return len(rivals) <= 1 or question.role is Role.DEFINITION
