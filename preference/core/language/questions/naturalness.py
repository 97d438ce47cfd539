"""Sentences and questions that are grammatical to the parser, but that no person would say or ask."""

import re

from preference.core.language.clauses import Clause
from preference.core.language.lexicon import word_set
from preference.core.language.questions.facts import Fact, Role
from preference.core.language.sentences import CODE
from preference.core.language.tagging import Phrase, tagged
from preference.core.language.terms import terms_of

_CODE = re.compile(CODE)
_SYNOPSIS = re.compile(r"<\w|\w>| \[[\w-]+[:|=]|\[\w*[*|]|\\[.-]|\.\.\.")
# These lean on the sentences around them, or show that this one was cut or broken.
_TRAILS_OFF = re.compile(
    r"\b(?:so on|so forth|(?:the|an) example|similarly|a similar|[Nn]ow"
    r"|as (?:required|described|shown|mentioned)"
    r"|the same\b(?!.{0,60} as )(?! time)|(?:new|old) behaviou?r|(?:because|that) (?:if|when)|[Ee]nsure to"
    r"|[A-HJ-Z]['’]s)\b|``"
)
_DOUBLED = re.compile(r"\b([a-z]{1,12}) \1\b")
# "The request" or "the second line" is one that an earlier sentence or a listing has brought up.
_ANONYMOUS = word_set(
    "idea request command option function method notification message line text api tool value default "
    "result results output program file files code error test script argument parameter list column number "
    "name object class variable string call directive rule process operation action setting feature "
    "information data type format case change changes problem goal purpose intent reason rest content "
    "contents flag field entry item page section module package block expression statement syntax effect "
    "dialog window view report endpoint counter rate reverse specification facility answers usage caller"
)
_MEASURED = word_set("value format name setting number type")
_BROUGHT_UP = word_set(
    "first second third fourth last next final corresponding associated relevant resulting given above "
    "remaining said mentioned generated returned specified matching new old original actual whole entire only"
)
# Notes and reference lists leave out the article that these need: "identify type of a file".
_COUNTABLE = word_set(
    "file command type directory path amount overview name value list number string variable function "
    "option program script folder account button window package version message parameter argument "
    "key server user request example result method object module link line page device reporter image"
)
_BARE_NOUN = re.compile("(?<=[VZIT])[JE]{0,2}[NP]{0,2}N(?![NSPC#&G,])")
_SPLICE = re.compile(r",R?(?:[DQ]?[JNSPC#E]{1,5}|p)R?[BMZ]|,R?V[^&]*$|,[CP],[CP]$|CC[&,]")
# The writer's praise, which someone who is still asking wouldn't know to use.
_PRAISE = word_set(
    "helpful useful handy classic convenient powerful nice great interesting usual broadest particularly "
    "especially really very quite vastly ever further conceivably precisely simply nicely actually "
    "currently lot various many just somehow considerably rather fairly something everything "
    "anything either latest reasonable"
)
_ASKING_WORDS = re.compile(r"how many|\w+ for \?")
_PRAISING = re.compile(
    r"\b(?:the power of|one of the|any other|only available|the (?:left|right) (?:image|picture))\b"
)
_GENERIC = frozenset(terms_of("run execute command file program task perform thing work search set get make"))
_SETTINGS = word_set("in on during for by under at")
_DEFINING = word_set("mean contain consist require need indicate include depend make")
_LONGEST_SETTING = 6
_LONGEST_QUESTION = 20
_LONGEST_PRECAUTION = 25  # warnings are rare, and none can be spared


def reads_naturally(fact: Fact) -> bool:
    clause = fact.clause
    if clause and (_is_brought_up(clause.subject) or _has_heavy_setting(fact, clause)):
        return False
    if clause and _is_too_open(fact, clause):
        return False
    return not _is_stilted(fact) and (bool(fact.cell) or not _is_slipshod(fact))


def _is_brought_up(subject: Phrase) -> bool:
    if subject.first in ("each", "every"):
        return len(subject) == 2 and subject.has(_ANONYMOUS)
    if subject.first != "the":
        is_any = subject.tags == "JS" and subject.words[1].removesuffix("s") in _ANONYMOUS
        return is_any or subject.first in _BROUGHT_UP - {"new", "old"}
    is_nameless = _ANONYMOUS.issuperset(word.removesuffix("'s") for word in subject.words[1:])
    is_nameless |= bool(re.fullmatch("D[EJN][NS]", subject.tags)) and subject[2:].has(_ANONYMOUS - _MEASURED)
    is_nameless |= subject.tags[1:2] == "J" and subject.words[1].removesuffix("'s") in _ANONYMOUS
    # "The `--debug`" lacks its noun.
    return (
        is_nameless
        or subject[1:2].has(_BROUGHT_UP)
        or subject.tags[:2] == "D#"
        or subject.tags == "DC"
        or subject.has({"own"})
    )


def _is_too_open(fact: Fact, clause: Clause) -> bool:
    """Like "What does the sheet show?", or "What does `x` do?" when the answer holds for one case only."""
    if fact.question.role is Role.EFFECT:
        return clause.subject.tags[0] != "G" and (bool(clause.opener) or clause.rest.has({"if", "unless"}))
    subject = clause.subject
    if fact.question.role is Role.DEFINITION:
        return "NG" in subject.tags or subject.words[-1:] == ("usage",)
    is_any = subject.first in ("a", "an", "every") and clause.verb not in _DEFINING
    compares = clause.rest[:3].has({"more"}) and clause.verb != "mean"
    if fact.question.role is Role.THING and (is_any or compares or subject.first.endswith("ing")):
        return True
    is_bare = subject.tags in ("DN", "DS") or (subject.tags == "DP" and subject.words[1][0] in '"“')
    is_bare &= subject.first == "the" and clause.verb != "use"
    return is_bare and fact.question.role in (Role.THING, Role.CLAIM)


def _has_heavy_setting(fact: Fact, clause: Clause) -> bool:
    """A question can start with the sentence's own opener only if that is a short place or case."""
    opener, asking = clause.opener, fact.question.direct.lower()
    if opener.first == "to" and clause.subject.first not in ("", "you"):
        return fact.question.role not in (Role.PURPOSE, Role.THING)  # the others lose the aim
    if not opener or not asking.startswith(f"{opener.first} "):
        return False
    if opener.first in _SETTINGS:
        return len(opener) > _LONGEST_SETTING or opener.tags[1] == "G" or opener.has({"each", "reasons"})
    return fact.question.role not in (Role.VALUE, Role.TRUTH, Role.ACTION) or len(opener) > 9


def _is_stilted(fact: Fact) -> bool:
    question = fact.question.direct
    if any(_SYNOPSIS.search(code[0]) for code in _CODE.finditer(question)):
        return True
    words = tagged(question)
    praises = not _PRAISE.isdisjoint(_ASKING_WORDS.sub("", " ".join(words.words)).split())
    praises |= bool(_PRAISING.search(question))
    longest = _LONGEST_PRECAUTION if fact.question.role is Role.TRUTH else _LONGEST_QUESTION
    # "Is the barrier impenetrable?" takes its sense from the sentences before.
    is_bare = words.tags.startswith("BD") and len(fact.asked) <= 2 and not re.search("[PC#]", words.tags)
    # "What happens when the command finishes?" doesn't say which.
    is_bare |= not re.search("[PC#]", words.tags) and len(fact.asked) <= 4 and _has_anonymous(words)
    return praises or is_bare or fact.asked <= _GENERIC or len(words) > longest


def _has_anonymous(words: Phrase) -> bool:
    return any(
        words.words[found.start()] == "the" and words.words[found.end() - 1] in _ANONYMOUS
        for found in re.finditer("DN(?![NSPCI])", words.tags)
    )


def _is_slipshod(fact: Fact) -> bool:
    words = tagged(fact.answer.rstrip("."))
    main = fact.clause.rest if fact.clause else words
    if _TRAILS_OFF.search(fact.answer) or re.search(",R$|^DC[UT]", main.tags):
        return True
    if _DOUBLED.search(_CODE.sub("`", fact.answer)) or _SPLICE.search(main.tags):
        return True
    return any(
        words.words[noun.end() - 1] in _COUNTABLE
        and words.words[noun.start() - 1] not in ("by", "per", "as", "of")
        and words.words[noun.end() : noun.end() + 1] != ("by",)
        for noun in _BARE_NOUN.finditer(words.tags)
    )
