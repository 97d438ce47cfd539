"""Questions for why, when and how something is so, and for what then happens."""

import re
from collections.abc import Iterator
from dataclasses import replace

from preference.core.language.advice import HARM
from preference.core.language.clauses import Clause
from preference.core.language.lexicon import word_set
from preference.core.language.questions.facts import Question, Role
from preference.core.language.questions.phrasing import inverted, is_complete, question
from preference.core.language.tagging import Phrase

# After these, "to" belongs to the verb or noun and states no purpose: "allow X to run", "a way to run".
_TAKES_INFINITIVE = word_set(
    "allow ask tell want need try learn remember know expect force cause require enable get make be have "
    "feel wish prefer choose like continue begin start attempt arrange consider understand note configure "
    "instruct permit encourage help lead find take evolve adapt design intend mean give leave wait invite "
    "believe show provide offer rely"
)
_NOUNS_WITH_INFINITIVE = word_set(
    "way ways ability time need flexibility chance opportunity right permission attempt effort tools option "
    "enough too power means incentive willingness failure decision first"
)
_DEPENDING = word_set("necessary useful helpful valid available safe active complete eligible due ready")
_STATIVE = word_set("involve have mean contain include require need provide accomplish describe give")
_WISHES = word_set("want need wish should")
_LONGEST_EVENT = 5
_ASKS_WHETHER = word_set(
    "check test determine ask see know make ensure verify name look decide specify indicate control"
)


def purpose_start(clause: Clause) -> int:
    """Where "to do something" begins, if it states the clause's purpose; else 0."""
    rest = clause.rest
    found = re.search("TR?V", rest.tags)
    if not found:
        return 0
    means = rest[: found.start()]
    if means.words[-2:] == ("in", "order"):
        return len(means) - 2 if not re.search("[UW]", means.tags) else 0
    is_plain = means and not re.search("[UWVZMB]|IG", means.tags) and means.tags[-1] in "NSPC#"
    # "Use a to X and b to Y" gives two ways, and neither is the goal of the other.
    is_single = not re.search("&[DCP][^&]*TV", rest.tags[found.end() :])
    is_free = clause.verb not in _TAKES_INFINITIVE and not means.has(_NOUNS_WITH_INFINITIVE)
    return found.start() if is_plain and is_single and is_free else 0


def reason(clause: Clause) -> Iterator[Question]:
    rest, opener = clause.rest, clause.opener
    if clause.verbs.first in ("can", "may") and not clause.is_negative:
        return
    if opener.first in ("because", "to"):
        if is_complete(clause, rest) and (opener.first == "because" or clause.verb != "use"):
            role = Role.REASON if opener.first == "because" else Role.PURPOSE
            yield inverted(replace(clause, opener=Phrase()), "why", rest, role, opener)
        return
    if rest.has(_NOUNS_WITH_INFINITIVE) and not rest.has({"because"}):
        return
    # After an object, a bare "to" is as often part of it: "generates code to copy the bytes".
    is_deliberate = clause.is_passive or clause.subject.has({"authors"}) or rest.has({"order"})
    aim = purpose_start(clause) if is_deliberate and clause.verb != "use" and not clause.is_copular else 0
    for n, word in enumerate(rest.words):
        is_cause = word == "because" or rest.words[n : n + 2] in (("due", "to"), ("so", "that"))
        is_aim = (n and n == aim) or (
            word == "to" and rest[n + 1 : n + 2].has({"avoid", "prevent", "ensure"})
        )
        if is_cause or is_aim:
            if rest[:n].has({"sure", "to"}):
                return
            if is_complete(clause, rest[:n]) and (n or clause.verb not in _TAKES_INFINITIVE | {"use"}):
                yield inverted(clause, "why", rest[:n], Role.REASON if is_cause else Role.PURPOSE, rest[n:])
            return


def outcome(clause: Clause) -> Iterator[Question]:
    opener = clause.opener
    happens = not clause.is_copular and clause.verbs.first not in ("can", "should", "must", "could", "would")
    happens |= bool(HARM.search(str(clause.verbs + clause.rest)))
    is_event = not opener.has(_WISHES) and not clause.subject.has({"you", "authors"})
    if opener.first in ("if", "when", "once", "after") and happens and is_event and _has_verb(opener):
        is_past = clause.verbs.tags[0] == "E" or clause.verbs.has({"was", "were"})
        verb = "happened" if is_past else "would happen" if opener.has({"were", "had"}) else "happens"
        asking = f"what {verb} {opener}"
        yield question(asking, asking, Role.OUTCOME, clause.main)


def _has_verb(condition: Phrase) -> bool:
    return bool(re.match("U[^G].*[MBHOVZE]", condition.tags))


def condition(clause: Clause) -> Iterator[Question]:
    rest, opener = clause.rest, clause.opener
    # Without its condition, "an error is thrown" or a long clause is nothing that anyone wonders about.
    is_typed = clause.verb != "use" and "C" in rest.tags.partition("U")[0]
    if clause.subject.first in ("a", "an", "each", "all", "no") or is_typed:
        return
    is_event = not clause.is_copular and not opener.has({"you"}) and len(rest) <= _LONGEST_EVENT
    if opener.first in ("if", "when", "once", "whenever") and is_event and is_complete(clause, rest):
        yield inverted(replace(clause, opener=Phrase()), "when", rest, Role.CONDITION, opener)
    at = rest.tags.find("U")
    if (
        not 0 <= at <= _LONGEST_EVENT
        or opener
        or rest.words[at] not in ("when", "if", "once", "whenever", "after", "before")
        or len(rest) < at + (2 if rest.tags[at + 1 :] == "G" else 3)
    ):
        return
    kept = rest[: at - 1] if at and rest.words[at - 1] == "only" else rest[:at]
    if clause.is_copular and not kept.has(_DEPENDING):
        return
    if not _has_verb(rest[at:]) and rest.tags[at + 1] != "G":
        return  # "before the suffix" is a place
    if kept.has({"case", "situation", "time"}):
        return  # the condition belongs to the noun
    if "#" in kept.tags:
        return  # the figure is what a person would ask for
    stands = is_complete(clause, kept) or (not kept and not clause.is_copular and rest.first == "when")
    if stands and clause.verb not in _ASKS_WHETHER and not re.match("[IXJ]|p[IT]", rest.tags[at + 1 :]):
        yield inverted(clause, "when", kept, Role.CONDITION, rest[len(kept) :])


def means_start(clause: Clause) -> int | None:
    """Where "by doing", "using" or "via" begins."""
    rest = clause.rest
    for n, word in enumerate(rest.words[:-1]):
        by_doing = word == "by" and rest.tags[n + 1] == "G" and rest.words[n + 1] != "default"
        with_code = word in ("with", "through") and "C" in rest.tags[n + 1 : n + 3] and clause.is_command
        if by_doing or with_code or word in ("using", "via"):
            return n if clause.verb not in ("use", "replace", "combine", "compare", "be", "allow") else None
    return None


def manner(clause: Clause) -> Iterator[Question]:
    at = means_start(clause)
    if at is not None and clause.verb not in _STATIVE and is_complete(clause, clause.rest[:at]):
        yield inverted(clause, "how", clause.rest[:at], Role.MEANS, clause.rest[at:])
