"""Questions that a statement answers, made by moving its parts: what, when, why, where, how, how many."""

import re
from collections.abc import Iterator
from dataclasses import replace

from preference.core.language.questions.facts import Question, Role
from preference.core.language.questions.phrasing import inverted, question, spaced, third_person, yes_or_no
from preference.core.language.clauses import NOUN_PHRASE, Clause
from preference.core.language.lexicon import word_set
from preference.core.language.tagging import Phrase
from preference.core.language.values import find_values

_OBJECT = re.compile(NOUN_PHRASE)
# Their object is not a thing that "what" can stand for, or is only half of what they say.
_NO_PLAIN_OBJECT = word_set(
    "make take let allow enable give help get keep cause put leave consider call find tell ask become remain "
    "seem mean prevent force permit do go turn bring set want expect assume see treat mark render name play "
    "pay thank lead look last weigh cost say"
)
_WITH_PREPOSITION = frozenset(
    pair.strip()
    for pair in """belong to, consist of, depend on, rely on, refer to, come from, feed on, base on, focus on,
    lead to, result in, apply to, correspond to, stand for, divide into, split into, compose of, make of,
    make from, derive from, descend from, associate with, equip with, replace by, replace with, connect to,
    convert to, convert into, limit to, default to, contribute to, range from, serve as, act as, treat as,
    know as, design for, intend for, require for, need for, suffer from, work with, interact with, deal with,
    come with, confuse with, attach to, mark with, set to, control by, determine by, cause by, define by,
    represent as, represent by, train on, evaluate on, run on, use as, use for, power by, inherit from,
    specify by, handle by, manage by, provide by, identify by, separate by, compare to, compare with,
    search for, look for, wait for, point to, link to, combine with, extract from, obtain from""".split(",")
)
_PLACING = word_set(
    "find store locate save keep place install mount write record log define list live appear"
)
_MEASURES = {"celsius": "temperature", "fahrenheit": "temperature", "rotation": "speed"} | {
    name: name for name in ("voltage", "pressure", "frequency", "speed", "current", "torque")
}
_ROUGH = word_set("about around approximately roughly nearly almost over only least most at up to than more")
_VAGUE_HEADS = word_set(
    "example way thing case reason result one part option approach problem idea point difference exception "
    "alternative solution method use issue feature step possibility advantage disadvantage"
)


def about_statement(clause: Clause) -> Iterator[Question]:
    """The most telling questions first."""
    if clause.is_negative:
        yield from _reason(clause)
        if not re.search("[UW,&]", clause.rest.tags) and not clause.rest.has(
            {"only", "any", "either", "yet"}
        ):
            yield yes_or_no(clause)
        return
    for ask in (
        _amount,
        _date,
        _reason,
        _outcome,
        _condition,
        _manner,
        _preposition,
        _identity,
        _object,
        _doer,
    ):
        yield from ask(clause)


def _is_complete(clause: Clause, kept: Phrase) -> bool:
    """Whether the clause still stands when only this follows its verb."""
    if not kept:
        return clause.is_passive
    return not re.search("[,UW&]|TV", kept.tags) and kept.tags[-1] in "NSPC#JE" and len(kept) <= 12


def _amount(clause: Clause) -> Iterator[Question]:
    rest = clause.rest
    if counted := re.fullmatch(r"[RI]?#+([JN]*S(?:I[DJNSP]+)?)", clause.subject.tags):
        things = clause.subject[counted.start(1) :]
        if _is_complete(clause, rest) and clause.subject.words[counted.start(1) - 1] != "one":
            asking = spaced("how many", things, clause.verbs, rest)
            yield question(asking, asking, Role.VALUE, clause.subject[: counted.start(1)], clause.opener)
    at = rest.tags.find("#")
    if at < 0 or "," in rest.tags or "&" in rest.tags[:at]:
        return
    value = next(iter(find_values(str(rest[at:]))), None)
    if not value or value.start or value.amount is None or value.kind == "year" or value.figure == "one":
        return
    start, end = at, at + len(value.text.split())
    while (
        start
        and rest.words[start - 1] in _ROUGH
        and rest.words[start - 1 : start + 1] != ("at", rest.words[at])
    ):
        start -= 1
    before, after = rest[:start], rest[end:]
    lead = before.words[-1] if before else ""
    is_last = not after or (after.tags[0] in "IUT" and after.first != "of") or after.words == ("of", "use")
    after = Phrase() if after.first == "of" or len(after) > 10 else after
    if value.kind == "time" and lead in ("every", "for") and is_last and "W" not in before.tags:
        asking = "how often" if lead == "every" else "how long"
        yield inverted(clause, asking, before[:-1] + after, Role.VALUE, value.text)
    elif value.kind == "time" and not before and clause.verb in ("last", "take", "wait") and is_last:
        yield inverted(clause, "how long", after, Role.VALUE, value.text)
    elif value.kind in _MEASURES and lead == "at" and (is_last or after.first == "or"):
        kept = before[:-1] + (Phrase() if after.first == "or" else after)
        yield inverted(clause, f"at what {_MEASURES[value.kind]}", kept, Role.VALUE, value.text)
    elif before or clause.is_copular or clause.is_passive or clause.verb in ("make", "give", "let"):
        return
    elif value.kind == "number" and (things := re.match("[JNPE]*S(?![NS])", rest.tags[end:])):
        after = rest[end + things.end() :]
        if after.first != "of":
            kept = after if after.tags.startswith("I") and _is_complete(clause, after) else ""
            yield inverted(clause, f"how many {rest[end : end + things.end()]}", kept, Role.VALUE, value.text)
    elif value.kind != "number" and is_last and clause.verb in ("weigh", "cost", "hold", "draw", "use"):
        yield inverted(clause, "how much", after, Role.VALUE, value.text)


def _is_date(phrase: Phrase) -> bool:
    kinds = [value.kind for value in find_values(str(phrase))]
    is_period = bool(re.search(r"\b(?:\d{4}s|\d\dth century)$", str(phrase)))
    return phrase.first in ("in", "on", "by", "during") and (
        (len(phrase) <= 5 and is_period)
        or (kinds in (["year"], ["date"]) and set(phrase.tags[1:]) <= set("#P,J"))
    )


def _date(clause: Clause) -> Iterator[Question]:
    rest = clause.rest
    if _is_date(clause.opener):
        head = re.match("[^,UW]*", rest.tags)
        kept = rest[: head.end() if head else 0]
        if _is_complete(clause, kept):
            yield inverted(replace(clause, opener=Phrase()), "when", kept, Role.VALUE, clause.opener[1:])
    for date in re.finditer("I(?:D?J?P?#P?(?:,?#)?)(?=$|[IT,])", rest.tags):
        when = rest[date.start() : date.end()]
        if _is_date(when) and (_is_complete(clause, rest[: date.start()]) or not date.start()):
            yield inverted(clause, "when", rest[: date.start()], Role.VALUE, when[1:])


def _reason(clause: Clause) -> Iterator[Question]:
    rest = clause.rest
    asking = "why"
    if clause.opener.first == "because" or (clause.opener.first == "to" and not clause.subject.has({"you"})):
        if _is_complete(clause, rest):
            role = Role.REASON if clause.opener.first == "because" else Role.PURPOSE
            yield inverted(replace(clause, opener=Phrase()), asking, rest, role, clause.opener)
        return
    for n in range(len(rest)):
        is_cause = rest.words[n] == "because" or rest.words[n : n + 2] in (("due", "to"), ("so", "that"))
        is_aim = rest.words[n : n + 3] == ("in", "order", "to") or (
            rest.words[n] == "to"
            and rest[n + 1 : n + 2].has({"avoid", "prevent", "ensure", "reduce", "protect"})
        )
        if (
            (is_cause or is_aim)
            and _is_complete(clause, rest[:n])
            and (n or clause.verb not in ("use", "design"))
        ):
            yield inverted(clause, asking, rest[:n], Role.REASON if is_cause else Role.PURPOSE, rest[n:])
            return


def _outcome(clause: Clause) -> Iterator[Question]:
    opener = clause.opener
    happens = not clause.is_copular and clause.verbs.first not in ("can", "should", "must", "could", "would")
    is_event = not opener.has({"want", "need", "wish"}) and not clause.subject.has({"you"})
    if opener.first in ("if", "when", "once", "after") and happens and is_event and opener.tags[1] != "G":
        asking = f"what {'happened' if clause.verbs.tags[0] == 'E' or clause.verbs.has({'was', 'were'}) else 'happens'} {opener}"
        yield question(asking, asking, Role.OUTCOME, clause.main)


def _condition(clause: Clause) -> Iterator[Question]:
    rest = clause.rest
    if clause.opener.first in ("if", "when", "once", "whenever") and _is_complete(clause, rest):
        yield inverted(replace(clause, opener=Phrase()), "when", rest, Role.CONDITION, clause.opener)
    at = rest.tags.find("U")
    if (
        at < 0
        or rest.words[at] not in ("when", "if", "once", "whenever", "after", "before")
        or len(rest) < at + 3
    ):
        return
    kept = rest[: at - 1] if at and rest.words[at - 1] == "only" else rest[:at]
    if _is_complete(clause, kept) and clause.verb not in ("check", "test", "determine", "ask", "see", "know"):
        yield inverted(clause, "when", kept, Role.CONDITION, rest[len(kept) :])


def _manner(clause: Clause) -> Iterator[Question]:
    rest = clause.rest
    for n in range(len(rest) - 1):
        by_doing = rest.words[n] == "by" and rest.tags[n + 1] == "G"
        if by_doing or rest.words[n] in ("using", "via"):
            if _is_complete(clause, rest[:n]) and not clause.is_copular:
                yield inverted(clause, "how", rest[:n], Role.MEANS, rest[n:])
            return


def _preposition(clause: Clause) -> Iterator[Question]:
    rest = clause.rest
    if clause.verb == "use" and clause.is_passive and rest.tags.startswith("TV"):
        yield inverted(clause, "what", "for", Role.ACTION, rest[1:])
    elif clause.verb in ("call", "name") and clause.is_passive and _OBJECT.fullmatch(rest.tags):
        yield inverted(clause, "what", "", Role.THING, rest)
    elif len(rest) < 2 or rest.tags[0] not in "IT" or rest.tags[1] in "V&I":
        return
    elif f"{clause.verb} {rest.first}" in _WITH_PREPOSITION:
        yield inverted(clause, "what", rest.first, Role.THING, rest[1:])
    elif (
        clause.verb in _PLACING and rest.first in ("in", "on", "at", "under", "inside") and not _is_date(rest)
    ):
        if not rest[:4].has({"order", "format", "form", "default", "way", "time", "terms", "case"}):
            yield inverted(clause, "where", "", Role.PLACE, rest)


def _identity(clause: Clause) -> Iterator[Question]:
    subject, rest = clause.subject, clause.rest
    if clause.verbs.tags != "B" or not rest or subject.tags[0] in "G#" or subject.has({"you", "authors"}):
        return
    is_value = rest.tags[0] in "#C" and subject.first == "the"
    is_name = set(subject.tags) <= set("PC") or (subject.first in ("the", "a", "an") and len(subject) > 2)
    is_kind = set(subject.tags) <= set("DJNSG") and subject.first != "the" and rest.first in ("a", "an")
    is_person = subject.tags in ("PP", "PPP") and re.search(
        r"^\S+ (?:\S+ )?\w+(?:ist|ian|or|er)\b", str(rest)
    )
    is_vague = subject.has(_VAGUE_HEADS) and "I" not in subject.tags
    if (
        (is_value or (rest.first in ("a", "an", "the") and (is_name or is_kind)))
        and not is_person
        and not is_vague
    ):
        yield inverted(clause, "what", "", Role.VALUE if is_value else Role.DEFINITION, rest)


def _object(clause: Clause) -> Iterator[Question]:
    rest = clause.rest
    thing = _OBJECT.match(rest.tags)
    if not thing or clause.is_copular or clause.is_passive or clause.verbs.tags[-1] == "G":
        return
    after = rest[thing.end() :]
    if clause.verb == "use" and after.tags.startswith(("TV", "IG")) and not re.search("[,UW]", after.tags):
        yield inverted(clause, "what", after, Role.THING, rest[: thing.end()])
    elif _is_tool(clause.subject) and clause.verbs.tags in ("Z", "MV") and clause.verb not in _STATES:
        helper = clause.split_verbs()[0]
        direct, indirect = f"what {helper} {clause.subject} do", f"what {clause.subject} does"
        yield question(direct, indirect, Role.EFFECT, clause.verbs + rest, clause.opener)
    elif clause.verb not in _NO_PLAIN_OBJECT and rest.first not in ("no", "any") and clause.verb != "have":
        # "Adds X to Y" is about both, so only an object that runs to the end can be asked for alone.
        is_whole = not after or after.first in (
            "of",
            "such",
            "that",
            "which",
            "and",
            "or",
            ",",
            "like",
            "about",
        )
        if is_whole and not re.search("&R?[VZEM]", after.tags):
            yield inverted(clause, "what", "", Role.THING, rest)
        elif re.fullmatch(f"[IT]{NOUN_PHRASE}", after.tags) and after.first in (
            "to",
            "from",
            "into",
            "on",
            "in",
        ):
            yield inverted(clause, "what", after, Role.THING, rest[: thing.end()])


_STATES = word_set("have require need contain include support accept take use mean lack specify")
_TOOLS = word_set(
    "command option flag function method parameter setting button key switch tool utility script"
)


def _is_tool(subject: Phrase) -> bool:
    return subject.tags == "C" or (
        bool(re.fullmatch("D[CP]+N", subject.tags)) and subject.words[-1] in _TOOLS
    )


def _doer(clause: Clause) -> Iterator[Question]:
    """Asks for the subject, where it is surely a thing and not a person."""
    subject, rest = clause.subject, clause.rest
    if len(rest) < 3 or len(rest) > 14 or re.search("[,UpQ]", rest.tags) or clause.is_copular:
        return
    if re.fullmatch("D[CP]+[NS]", subject.tags) and subject.first == "the":
        asking = f"which {subject.words[-1]}"
    elif subject.tags == "C" or (
        re.fullmatch("D[JNE]*N", subject.tags) and clause.verb == "use" and clause.is_passive
    ):
        asking = "what"
    else:
        return
    verbs = third_person(clause.verb) if clause.verbs.tags == "V" and asking == "what" else clause.verbs
    text = spaced(asking, verbs, rest)
    yield question(text, text, Role.SUBJECT, subject, clause.opener)
