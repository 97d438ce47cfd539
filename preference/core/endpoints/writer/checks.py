"""What code can tell of a model's question, answer and edit, so that a weak model costs only yield."""

import re

from preference.core.endpoints.chat import Unusable
from preference.core.endpoints.writer.instructions import Change
from preference.core.language.requests import asked_terms
from preference.core.language.sentences import CITATION, replaced
from preference.core.language.statements import Passage
from preference.core.language.terms import NOT, kind_of, terms_of
from preference.core.language.values import values_and_names
from preference.core.tokens import approximate_tokens

_ABOUT_THE_TEXT = re.compile(
    r"(?i)\b(?:the|this) (?:given |provided )?(?:passage|excerpt|focus|sentence|paragraph)\b"
    r"|\b(?:in|to|from) the (?:given |provided )?(?:text|context)[,?.]|\bmentioned\b|\b(?:figure|table) \d"
)
_LOOSE_PRONOUN = re.compile(
    r"(?i)^(?:\w+ ){0,3}(?:is|are|was|were|do|does|did|can) (?:it(?! \w+ to )|they|he|she)\b|\bth(?:is|ese)\b"
)
# Greek asks with a semicolon, and Japanese and Thai need no mark.
_ASKS = re.compile(r"[?？؟\u037e;]\W*$|՞|か。$|[\u0e00-\u0e7f]")
_LONGEST = 90
# The share of an answer's own terms that its passage must have. The rest is rewording.
_SUPPORTED = 0.6
_ON_TOPIC = 0.5


def checked_question(question: str) -> str:
    question = " ".join(question.split())
    if not question:
        raise Unusable("the model found nothing to ask")
    if len(question) < 6 or approximate_tokens(question) > _LONGEST:
        raise Unusable("the question is too short or too long")
    if not _ASKS.search(question):
        raise Unusable("the question asks nothing")
    if _ABOUT_THE_TEXT.search(question) or _LOOSE_PRONOUN.search(question):
        raise Unusable("the question doesn't stand on its own")
    return question


def checked_sentence(answer: str) -> str:
    """Without the model's own citations, since code numbers the passages."""
    answer = " ".join(CITATION.sub("", answer).split()).replace(" 。", "。")
    if approximate_tokens(answer) > _LONGEST:
        raise Unusable("the answer is too long")
    # Thai ends a sentence with a space.
    if approximate_tokens(answer) < 6 or (
        answer.isascii() and not answer.rstrip("\"')").endswith((".", "!"))
    ):
        raise Unusable("the answer is not a whole sentence")
    if _ABOUT_THE_TEXT.search(answer):
        raise Unusable("the answer talks about the passage")
    return answer


def check_answer(question: str, answer: str, passage: Passage, title: str, derived: int = 0) -> None:
    """`derived` is how many figures the answer may have worked out itself."""
    asked, said = asked_terms(question), frozenset(terms_of(answer))
    own = said - asked
    if question.isascii() and 3 * len(passage.text.encode("ascii", "ignore")) < 2 * len(passage.text):
        raise Unusable("the question is not in the language of its passage")
    if len(asked & said) < _ON_TOPIC * len(asked):
        raise Unusable("the answer is beside the question")
    known = passage.terms | frozenset(terms_of(title))
    unknown = [
        value
        for value in values_and_names(answer)
        if not known.issuperset(terms_of(value.text))
        and value.text.strip("`").lower() not in passage.text.lower()
    ]
    if len(unknown) > derived or any(value.amount is None for value in unknown):
        raise Unusable("the answer has a figure or name that its passage lacks")
    words = {term for term in own if not kind_of(term)}
    if words and passage.share_of(words) < _SUPPORTED - 0.2 * derived:
        raise Unusable("the answer goes beyond its passage")
    if not own & passage.terms:
        raise Unusable("the question gives its answer away")
    alike = [statement for statement in passage.statements if statement.share_of(said - {NOT}) > 0.6]
    if alike and all((NOT in said) != (NOT in statement.terms) for statement in alike):
        raise Unusable("the answer and its passage differ by a negation")


def edited(answer: str, change: Change, passages: list[Passage]) -> str:
    """The answer with the model's edit, if that is small and makes it say something that no passage does."""
    if not change.find or not change.replace:
        raise Unusable("the model found no edit to make")
    whole_words = rf"(?<![A-Za-z0-9]){re.escape(change.find)}(?![A-Za-z0-9])"
    places = list(re.finditer(whole_words, answer))
    if len(places) != 1:
        raise Unusable("the edit doesn't fit one place of the answer")
    wrong = checked_sentence(replaced(answer, *places[0].span(), change.replace))
    before, after = terms_of(answer), terms_of(wrong)
    drops_words = set(after) | {NOT} < set(before) | {NOT}
    repeats_words = set(after) == set(before) and len(after) > len(before)
    if before == after or drops_words or repeats_words or _are_aliases(change, passages):
        raise Unusable("the edit only rewords the answer")
    if 3 * len(set(before) & set(after)) < len(set(before)):
        raise Unusable("the edit rewrites the whole answer")
    if any(passage.stating(wrong) for passage in passages):
        raise Unusable("the edited answer is right too")
    return wrong


def _are_aliases(change: Change, passages: list[Passage]) -> bool:
    """As in "ethanol (C2H5OH)" or "a drake, also called a male"."""
    between = r"(?: ?[(（]|,? or |,? (?:also |sometimes )?(?:called|known as) )(?:an? |the )?"
    one, other = re.escape(change.find), re.escape(change.replace)
    alias = re.compile(f"{one}{between}{other}|{other}{between}{one}", re.IGNORECASE)
    return any(alias.search(passage.text) for passage in passages)
