"""Questions that an instruction answers: how do I, what should I do, when should I."""

import re
from collections.abc import Iterator
from dataclasses import replace

from preference.core.language.questions.facts import Question, Role
from preference.core.language.questions.phrasing import inverted, question, spaced, yes_or_no
from preference.core.language.clauses import NOUN_PHRASE, Clause
from preference.core.language.lexicon import word_set
from preference.core.language.tagging import Phrase
from preference.core.language.values import find_values

# After these, "to" belongs to the verb and states no purpose: "allow X to run", "learn to use".
_TAKES_INFINITIVE = word_set(
    "allow ask tell want need try learn remember know expect force cause require enable get make be have feel "
    "wish prefer choose like continue begin start attempt arrange consider understand note configure instruct"
)
_NOT_AN_ORDER = word_set(
    "see note learn know understand consider remember suppose imagine let refer read say"
)
_ADVISING = word_set("can should must may need")


def as_command(clause: Clause) -> Clause | None:
    """The instruction in the clause: "you can use X" holds "use X"."""
    if clause.is_command:
        return clause
    if (
        clause.subject.words == ("you",)
        and clause.verbs.first in _ADVISING
        and clause.verbs.tags in ("MV", "MRV")
    ):
        return replace(clause, subject=Phrase(), verbs=clause.verbs[-1:])
    return None


def about_command(clause: Clause) -> Iterator[Question]:
    if clause.verb in _NOT_AN_ORDER or not clause.rest:
        return
    if clause.is_negative:
        if not re.search("[W,&]", clause.rest.tags):
            yield yes_or_no(clause)
        return
    plain = replace(clause, verbs=clause.verbs[-1:])
    for ask in (_by_opener, _by_amount, _by_purpose, _by_means, _by_time, _by_place):
        yield from ask(plain)
    if clause.verbs.first == "always" and not re.search("W", clause.rest.tags):
        yield yes_or_no(clause)


def _how(goal: Phrase, focus: object, opener: Phrase | None = None) -> Iterator[Question]:
    if len(goal) >= 2 and not re.search("[,;]", goal.tags) and len(goal) <= 16:
        helper = "can" if len(goal) % 3 == 0 else "do"
        yield question(f"how {helper} I {goal}", f"how to {goal}", Role.ACTION, focus, opener)


def _by_opener(clause: Clause) -> Iterator[Question]:
    opener = clause.opener
    if opener.first == "to":
        yield from _how(opener[1:], clause.main)
    elif opener.words[:3] == ("in", "order", "to"):
        yield from _how(opener[3:], clause.main)
    elif opener.words[:4] in (("if", "you", "want", "to"), ("if", "you", "need", "to")):
        yield from _how(opener[4:], clause.main)
    elif opener.first in ("if", "when", "before", "after", "once", "while") and len(opener) > 2:
        yield question(f"what should I do {opener}", f"what to do {opener}", Role.ACTION, clause.main)
    elif opener.first == "for" and clause.verb in ("use", "try") and len(opener) > 2:
        yield question(f"what should I use {opener}", f"what to use {opener}", Role.THING, clause.rest)


def _by_amount(clause: Clause) -> Iterator[Question]:
    rest = clause.rest
    found = re.fullmatch(
        rf"((?:{NOUN_PHRASE})?(?:I{NOUN_PHRASE})??)([IDT])(?:IJ)?(#[NS]?)((?:[UI].*)?)", rest.tags
    )
    values = find_values(str(rest[found.start(3) : found.end(3)])) if found else ()
    if not found or not values or "," in rest.tags:
        return
    lead, value = rest.words[found.start(2)], values[0]
    after = rest[found.start(4) :]
    kept = rest[: found.end(1)] + (Phrase() if after.first == "of" else after)
    if value.kind == "time" and lead in ("every", "for"):
        yield inverted(clause, "how often" if lead == "every" else "how long", kept, Role.VALUE, value.text)
    elif lead == "to" and value.unit and found.end(1):
        yield inverted(clause, "what", spaced(rest[: found.end(2)], after), Role.VALUE, value.text)


def _by_purpose(clause: Clause) -> Iterator[Question]:
    rest = clause.rest
    at = rest.tags.find("TV")
    means = rest[: max(at, 0)]
    if means.words[-2:] == ("in", "order"):
        means = means[:-2]
    is_plain = means and not re.search("[UWVZMB]", means.tags) and means.tags[-1] in "NSPC#"
    if (
        is_plain
        and clause.verb not in _TAKES_INFINITIVE
        and not means.has({"way", "ability", "time", "need"})
    ):
        goal = rest[at + 1 :]
        # "Use a to X and b to Y" gives two ways, and neither is the goal of the other.
        if not re.search("&[DCP][^&]*TV", goal.tags):
            yield from _how(goal, clause.verbs + means, clause.opener)
            if clause.verb == "use" and means.tags == "C":
                direct, indirect = f"what is {means} used for", f"what {means} is used for"
                yield question(direct, indirect, Role.PURPOSE, rest[at:], clause.opener)
    elif clause.verb == "use" and (found := re.fullmatch("([CP](?:,?&?[CP])*)I([^,UW]{2,10})", rest.tags)):
        if rest.words[found.end(1)] == "for":
            yield inverted(clause, "what", rest[found.end(1) :], Role.THING, rest[: found.end(1)])


def _by_means(clause: Clause) -> Iterator[Question]:
    rest = clause.rest
    for n in range(1, len(rest) - 1):
        word, following = rest.words[n], rest.tags[n + 1 :]
        if (
            (word == "by" and following[0] == "G")
            or word in ("using", "via")
            or (word == "with" and "C" in following[:2])
        ):
            if rest.tags[n - 1] in "NSPC" and clause.verb not in (
                "use",
                "replace",
                "combine",
                "compare",
                "run",
            ):
                yield from _how(clause.verbs + rest[:n], rest[n:], clause.opener)
            return


def _by_time(clause: Clause) -> Iterator[Question]:
    rest = clause.rest
    found = re.match("[^UW,&]*[NSPC](?=U..)", rest.tags)
    if found and clause.verb not in ("check", "test", "ask", "make", "ensure", "verify"):
        kept, when = rest[: found.end()], rest[found.end() :]
        if when.first in ("before", "after", "when", "if", "once", "whenever"):
            yield inverted(clause, "when", kept, Role.CONDITION, when)
        elif when.first == "because":
            yield inverted(clause, "why", kept, Role.REASON, when)


def _by_place(clause: Clause) -> Iterator[Question]:
    rest = clause.rest
    found = re.fullmatch(rf"({NOUN_PHRASE}(?:I{NOUN_PHRASE})??)I{NOUN_PHRASE}", rest.tags)
    if found and clause.verb in ("put", "save", "store", "place", "keep", "mount", "install"):
        where = rest[found.end(1) :]
        if where.first in ("in", "on", "under", "inside") and not where.has({"mind", "order", "sync"}):
            yield inverted(clause, "where", rest[: found.end(1)], Role.PLACE, where)
