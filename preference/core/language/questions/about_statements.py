"""Questions that a statement answers, made by moving its parts."""

import re
from collections.abc import Iterator

from preference.core.language.clauses import NOUN_PHRASE, Clause
from preference.core.language.lexicon import usual_tag, word_set
from preference.core.language.questions import about_circumstances as circumstances
from preference.core.language.questions.about_amounts import about_amounts, is_date
from preference.core.language.questions.about_subjects import GOOD_FOR, TOOLS, VAGUE, for_subject
from preference.core.language.questions.facts import Question, Role
from preference.core.language.questions.phrasing import (
    inverted,
    question,
    yes_or_no,
)
from preference.core.language.tagging import Phrase

_OBJECT = re.compile(NOUN_PHRASE)
# Verbs whose object people ask for.
_TELLING = word_set(
    "contain include support require need use offer return accept produce generate store eat cover "
    "indicate represent specify control determine measure define display show cause protect hold "
    "feature record detect mean print log power drive carry guarantee recommend propose invent "
    "win earn own manage handle track monitor"
)
# A question may end in one of these prepositions, and in few others.
_PREPOSITIONS = {
    "to": "refer apply correspond connect limit default set",
    "of": "consist compose make",
    "on": "depend rely base focus train run specialise specialize",
    "from": "come make derive descend suffer inherit",
    "for": "stand design intend use hunt know reserve",
    "into": "divide split",
    "with": "equip mark fill annotate confuse connect",
    "as": "know",
    "by": "determine cause power cool drive lubricate limit protect trigger measure",
}
_TAKES = frozenset((verb, word) for word, verbs in _PREPOSITIONS.items() for verb in verbs.split())
_PLACING = word_set("find store locate save keep place install mount write record log define live appear use")
_NO_PLACE = word_set("order format form default way time terms case conjunction combination place addition")
_REPORTING = word_set("show suggest indicate mean ensure guarantee demonstrate state require recommend")
_WONDERING = word_set("determine control specify indicate show describe define explain analyze decide")
# "X is an important part of Y" doesn't say what X is.
_OPINION = word_set(
    "example same only most bit lot little important good bad great best common popular problem issue idea "
    "matter exception first last"
)
_FINDINGS = word_set("evidence studies study results research experiments experience analysis text")
_COUNTING = word_set("many several few other same such much own multiple various numerous")
_WH = word_set("how whether which what when where")
_BROAD = word_set("provide support implement offer use have need require include add install create")
_IDLE = word_set("have require need contain include support accept take use mean lack provide offer file")
_STATES = word_set("have require need contain include support accept take use mean lack specify")


def about_statement(clause: Clause) -> Iterator[Question]:
    """The most telling questions first."""
    if clause.opener.first == "because":
        yield from circumstances.reason(clause)
        return
    if clause.is_negative:
        yield from circumstances.reason(clause)
        is_plain = not re.search("[UW,&]", clause.rest.tags) and not clause.verbs.has(
            {"might", "may", "just"}
        )
        if is_plain and not clause.rest.has({"only", "any", "either", "yet"}):
            yield yes_or_no(clause)
        return
    for ask in (
        about_amounts,
        circumstances.outcome,
        circumstances.condition,
        circumstances.manner,
        _preposition,
        _identity,
        _quality,
        _complement,
        _object,
        circumstances.reason,
        for_subject,
    ):
        yield from ask(clause)


def _preposition(clause: Clause) -> Iterator[Question]:
    rest = clause.rest
    if clause.verb in ("use", "design") and clause.is_passive and rest.tags.startswith("TV"):
        yield inverted(clause, "what", "for" if clause.verb == "use" else "to do", Role.ACTION, rest[1:])
    elif clause.verb == "call" and clause.is_passive and _OBJECT.fullmatch(rest.tags):
        yield inverted(clause, "what", "", Role.THING, rest)
    elif (
        not re.match("[IT][^Vb&IR]", rest.tags)
        or rest.words[1]
        in (
            "default",
            "several",
            "various",
            "using",
        )
        or clause.verbs.tags[-1] == "G"
        or (rest.first == "by" and rest.tags[1] == "G")
    ):
        return
    elif (clause.verb, rest.first) in _TAKES and "U" not in rest.tags:
        yield inverted(clause, "what", rest.first, Role.THING, rest[1:])
    elif clause.verb in _PLACING and _is_place(rest):
        yield inverted(clause, "where", "", Role.PLACE, rest)


def _is_place(rest: Phrase) -> bool:
    is_definite = rest[1:2].has({"the", "a", "an", "your"}) or rest.tags[1] == "C" or "/" in rest.words[1]
    is_inside = rest.first in ("in", "on", "at", "under", "inside") and is_definite
    return is_inside and not is_date(rest) and not rest[:4].has(_NO_PLACE)


def _identity(clause: Clause) -> Iterator[Question]:
    subject, rest = clause.subject, clause.rest
    if clause.verbs.tags != "B" or not rest or subject.tags[0] in "G#" or subject.has({"authors"}):
        return
    is_value = bool(re.match("[RI]?[#C]", rest.tags)) and rest.first not in ("one", "in", "on", "for", "of")
    is_name = set(subject.tags) <= set("PC") or (subject.first in ("the", "a", "an") and len(subject) > 2)
    is_kind = set(subject.tags) <= set("DJNSGP") and subject.first not in (
        "the",
        "some",
        "most",
        "many",
        "all",
    )
    is_kind &= subject.tags != "N"
    is_noun = rest.first in ("a", "an", "the") or (clause.is_plural and re.match("[JGNP]*S", rest.tags))
    is_person = subject.tags in ("PP", "PPP") and re.search(
        r"^\S+ (?:\S+ )?\w+(?:ist|ian|or|er)\b", str(rest)
    )
    if is_person or (subject.has(VAGUE) and "I" not in subject.tags):
        return
    if is_value and subject.first == "the":
        yield inverted(clause, "what", "", Role.VALUE, rest)
    elif (
        is_noun
        and (is_name or is_kind)
        and len(rest) > 3
        and not rest[:4].has(_OPINION)
        and not (clause.is_plural and rest.first in ("a", "an") and "S" not in rest.tags[:5])
    ):
        yield inverted(clause, "what", "", Role.DEFINITION, rest)


def _quality(clause: Clause) -> Iterator[Question]:
    rest = clause.rest
    if not clause.is_copular:
        return
    if (
        (good := re.match("R?JI", rest.tags))
        and rest[: good.end()].has(GOOD_FOR)
        and len(rest) > good.end() + 1
    ):
        if rest.words[good.end() - 1] == "for":
            yield inverted(clause, "what", rest[good.end() - 2 : good.end()], Role.THING, rest[good.end() :])
    elif (
        clause.opener.first == "for" and rest.has(GOOD_FOR) and len(rest) <= 2 and "C" in clause.subject.tags
    ):
        asking = f"what is {rest.words[-1]} {clause.opener}"
        yield question(asking, asking, Role.SUBJECT, clause.subject)
    elif "than" in rest.words and clause.verbs.tags == "B":
        at = rest.words.index("than")
        other = re.match(f"{NOUN_PHRASE}(?:&{NOUN_PHRASE})?(?=$|[,T])", rest.tags[at + 1 :])
        if other and re.fullmatch("[RJ&]+", rest.tags[:at]) and "#" not in other[0]:
            helper, verb = ("do", "compare") if clause.is_plural else ("does", "compares")
            rival = rest[at + 1 : at + 1 + other.end()]
            direct = f"how {helper} {clause.subject} compare with {rival}"
            yield question(
                direct, f"how {clause.subject} {verb} with {rival}", Role.QUALITY, rest[:at], clause.opener
            )


def _complement(clause: Clause) -> Iterator[Question]:
    """For verbs that take a clause: "lets you do", "shows that", "determines how"."""
    rest = clause.rest
    if clause.is_passive or len(rest) < 4 or clause.subject.has(_FINDINGS):
        return
    enabled = re.match(f"(?:p|{NOUN_PHRASE})(?=TR?V)" if clause.verb != "let" else "p(?=V)", rest.tags)
    if enabled and clause.subject.tags != "P" and clause.verb in ("allow", "enable", "let", "help", "permit"):
        end = enabled.end() + (clause.verb != "let")
        yield inverted(clause, "what", f"{rest[:end]} do", Role.ACTION, rest[end:])
    elif clause.verb in (_REPORTING if rest.first == "that" else _WONDERING if rest.first in _WH else ()):
        yield inverted(clause, "what", "", Role.CLAIM, rest)


def _object(clause: Clause) -> Iterator[Question]:
    rest = clause.rest
    thing = _OBJECT.match(rest.tags)
    if not thing or clause.is_copular or clause.is_passive or clause.verbs.tags[-1] == "G":
        return
    after = rest[thing.end() :]
    if clause.verb == "use" and after.tags.startswith(("TV", "IG")) and not re.search("[,UW]", after.tags):
        yield inverted(clause, "what", after, Role.THING, rest[: thing.end()])
    elif _is_tool(clause.subject) and clause.verbs.tags in ("Z", "MV") and clause.verb not in _IDLE:
        direct, indirect = f"what does {clause.subject} do", f"what {clause.subject} does"
        if clause.verbs.first in ("can", "will") or clause.verbs.tags == "Z":
            yield question(direct, indirect, Role.EFFECT, clause.verbs + rest, clause.opener)
    elif (
        rest.first in ("no", "any")
        or re.search("&R?[VZEM]", after.tags)
        or after.tags.startswith(("J", "b", "V"))
        or "Tb" in after.tags
    ):
        return
    elif clause.verb == "have":
        if rest.first not in ("some", "the") and (kind := re.fullmatch("D?(R?J+)([NS])", rest.tags)):
            described = rest[kind.start(1) : kind.end(1)]
            if not any(usual_tag(word) != "JJ" for word in described.words) and not described.has(_COUNTING):
                yield inverted(
                    clause, f"what kind of {rest.words[kind.start(2)]}", "", Role.QUALITY, described
                )
    elif clause.verb in _TELLING and _is_pointed(clause):
        # "Prints X to Y" is about both, so only an object that runs to the end can be asked for.
        goes_on = after.first in ("to", "into", "from", "as", "by", "up", "down", "out", "off", "using")
        if not goes_on and after.tags[:1] != "U":
            yield inverted(clause, "what", "", Role.THING, rest)


def _is_pointed(clause: Clause) -> bool:
    """Not like "What do the users test?", nor answered by "several things"."""
    is_vague = re.fullmatch("D[NS]", clause.subject.tags) and not clause.opener and clause.verb not in _STATES
    is_said = clause.rest.first not in ("several", "some", "many", "various") or "such" in clause.rest.words
    # A manual says many things that its product provides or supports.
    is_broad = clause.subject.tags in ("P", "N") and not clause.opener and clause.verb in _BROAD
    is_broad |= clause.verbs.has({"can", "could", "may", "might"})
    is_broad |= clause.subject.tags == "S" and clause.verb not in ("eat", "require", "measure")
    is_vague = is_vague or clause.subject.has(_FINDINGS) or clause.subject.first == "every"
    return not is_vague and not is_broad and is_said and clause.subject.tags[0] != "G"


def _is_tool(subject: Phrase) -> bool:
    return subject.tags == "C" or (bool(re.fullmatch("D[CP]+N", subject.tags)) and subject.words[-1] in TOOLS)
