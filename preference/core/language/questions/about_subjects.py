"""Questions that ask for a statement's subject, or about it."""

import re
from collections.abc import Iterator

from preference.core.language.advice import HARM
from preference.core.language.clauses import Clause
from preference.core.language.lexicon import usual_tag, word_set
from preference.core.language.questions.facts import Question, Role
from preference.core.language.questions.phrasing import (
    as_asker,
    is_complete,
    question,
    spaced,
)

VAGUE = word_set(
    "example way thing case reason result one part option approach problem idea point difference exception "
    "alternative solution method use issue feature step possibility advantage disadvantage choice kind type"
)
GOOD_FOR = word_set("useful helpful handy good responsible suitable ideal essential important necessary")
TOOLS = word_set(
    "command option flag function method parameter setting button key switch tool utility script"
)
_KINDS = TOOLS | word_set(
    "class module file package editor directive variable model library plugin extension valve sensor port "
    "form plan menu tab property attribute hook format protocol"
)
_ANY = word_set("a an each every some most many all any several few")


def about_harm(clause: Clause) -> Iterator[Question]:
    subject = clause.subject
    if (
        re.match("G[DQJNSPC]", subject.tags)
        and not clause.is_negative
        and HARM.search(str(clause.verbs + clause.rest))
    ):
        asking = f"what is the risk of {subject}"
        yield question(
            asking, f"what the risk of {subject} is", Role.EFFECT, clause.verbs + clause.rest, clause.opener
        )


def about_subject(clause: Clause) -> Iterator[Question]:
    """An open question about something in particular, for a sentence that gives no pointed one."""
    subject = clause.subject
    # With an opener the sentence holds for one case only, and "newer versions" are newer than something.
    is_plain = not clause.opener and not any(
        usual_tag(word) == "JJR" or word == "new" for word in subject.words
    )
    if (
        is_plain
        and re.fullmatch("D?J?[PC][PCN]{0,2}[NS]", subject.tags)
        and not clause.is_passive
        and clause.verb not in ("provide", "introduce")
        and not re.search("[,&].*[pZB]", clause.rest.tags)
        and not clause.is_negative
        and clause.rest.tags[:1] != "p"
        and len(clause.rest) >= 3
        and subject.first not in _ANY
        and not subject.has(VAGUE)
    ):
        asking = ("can you tell me", "should I know")[len(clause.rest) % 2]
        focus = str(clause.verbs + clause.rest)
        yield Question(f"What {asking} about {as_asker(str(subject))}?", "", Role.TOPIC, focus)


def for_subject(clause: Clause) -> Iterator[Question]:
    """Asks for the subject, where the sentence says what kind of thing it is, or it is surely no person."""
    subject, rest = clause.subject, clause.rest
    if (
        clause.verb in ("mean", "have", "consist", "live")
        or clause.verbs.has({"should", "must"})
        or rest.first == "no"
    ):
        return
    if not (4 if clause.is_copular else 3) <= len(rest) <= 14 or not (
        is_complete(clause, rest) or re.fullmatch("[^,UW&]*TV[^,UW]*", rest.tags)
    ):
        return
    kind = re.fullmatch("D?[CP][CPN]?(N)|D(N)[CP]", subject.tags)
    noun = subject.words[kind.start(kind.lastindex or 1)] if kind else ""
    is_used = clause.verb == "use" and clause.is_passive
    if clause.opener or (clause.is_passive and not is_used) or clause.verb in ("provide", "contain"):
        return
    if noun in _KINDS and subject.first not in _ANY and noun not in rest.words:
        asking = f"which {noun}"
    else:
        asking = "what" if is_used and re.fullmatch("C|D[JNE]*N", subject.tags) else ""
    if asking and not clause.verbs.has({"will", "might", "may"}):
        text = spaced(asking, clause.verbs, rest)
        yield question(text, text, Role.SUBJECT, subject, clause.opener)
