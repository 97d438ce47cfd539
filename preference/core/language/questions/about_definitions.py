"""Questions for what something is, who someone is, and who made or did something."""

import re
from collections.abc import Iterator

from preference.core.language.clauses import NOUN_PHRASE, Clause
from preference.core.language.lexicon import base_form, usual_tag, word_set
from preference.core.language.questions.about_amounts import is_date
from preference.core.language.questions.facts import Question, Role
from preference.core.language.questions.phrasing import inverted, question
from preference.core.language.questions.specificity import has_name, is_particular
from preference.core.language.tagging import Phrase
from preference.core.language.values import find_values

_VAGUE = word_set(
    "example way thing case reason result one part option approach problem idea point difference exception "
    "alternative solution method use issue feature step possibility advantage disadvantage choice kind type "
    "case-in-point"
)
# "X is an important part of Y" doesn't say what X is.
_OPINION = word_set(
    "example same only most bit lot little important good bad great best common popular problem issue idea "
    "matter exception first last result winner hack key parent helpful handy useful so separate "
    "fancier default candidate special-case"
)
# These need an "of": a successor of what?
_RELATIVE = word_set("descendant successor variant alternative fork replacement subset current recommended")
_PEOPLE = word_set(
    "actor actress author poet singer songwriter musician composer coach footballer politician founder ceo "
    "president professor scholar engineer inventor painter architect officer lawyer businessman entrepreneur "
    "businesswoman athlete chef king queen emperor philosopher comedian filmmaker rapper drummer wrestler "
    "boxer cricketer diplomat courtier soldier presenter contributor"
)
_TITLES = word_set("sir dame dr lord lady saint")
_CALLING = re.compile(r"\w{3,}(?:ist|ician|orian|grapher)$")
_MAKING = word_set(
    "write direct produce found create design develop invent compose build publish discover establish "
    "introduce maintain own manufacture launch"
)
_DEEDS = _MAKING | word_set("win buy purchase acquire defeat beat marry sign lead sue appoint succeed coin")
_PLACED = word_set("bear die hold found locate base bury film")
_DATED = _MAKING | word_set("release open form record bear incorporate complete")
# "is a film directed by", with nothing between that the participle could belong to.
_MADE = re.compile("D[JNPS#]{0,7}[NS],?R?(E)(?:&E)?(?=I)")
_MAKER = re.compile("(?:D?[JN]{0,3})P")


def about_identity(clause: Clause) -> Iterator[Question]:
    subject, rest = clause.subject, clause.rest
    if clause.verbs.tags != "B" or not rest or subject.tags[0] in "G#" or subject.has({"authors"}):
        return
    if subject.has(_VAGUE) and "I" not in subject.tags:
        return
    is_value = bool(re.match("[RI]?[#C]", rest.tags)) and rest.first not in (
        "one",
        "in",
        "on",
        "for",
        "of",
        "from",
    )
    if is_value and subject.first == "the" and not (clause.is_plural and "#" in rest.tags[:2]):
        # "What is the recommended version?" doesn't say of what, but a unit tells a rating from a setting.
        is_rating = bool(re.match("[RI]?#[NS]", rest.tags)) and is_particular(subject)
        if (has_name(subject) or is_rating or len(subject) > 3) and not re.search(",.*,|,&[C#]I", rest.tags):
            yield inverted(clause, "what", "", Role.VALUE, rest)
    elif _defines(clause) and (asking := _what_or_who(clause)):
        yield inverted(clause, asking, "", Role.DEFINITION, rest)


def _what_or_who(clause: Clause) -> str:
    """Empty where it could be either: an editor or a player may be a person or a program."""
    subject, rest = clause.subject, clause.rest
    if not re.fullmatch("P[PN]{0,6}P|P", subject.tags) or set(subject.words) & set(rest.words):
        return "what"
    kind = rest[: len(re.split("[IWET]", rest.tags[2:])[0]) + 2]
    if kind.has(_PEOPLE) or any(map(_CALLING.match, kind.words)) or subject.has(_TITLES) or rest.has({"who"}):
        return "who"
    is_agent = kind.words[-1].endswith(("er", "or", "man"))
    has_nationality = any(usual_tag(token.strip()) == "JJ" and token.istitle() for token in kind.tokens)
    may_be_person = clause.verbs.first == "was" and str(subject).istitle() and len(subject) < 3
    return "" if may_be_person or (is_agent and (has_nationality or len(subject) > 1)) else "what"


def _defines(clause: Clause) -> bool:
    subject, rest = clause.subject, clause.rest
    is_name = set(subject.tags) <= set("PC") or (subject.first in ("the", "a", "an") and len(subject) > 2)
    is_kind = set(subject.tags) <= set("DJNSGP") and subject.first != "the"
    is_kind &= subject.tags != "N"
    is_noun = rest.first in ("a", "an", "the") or (clause.is_plural and re.match("[JGNP]*S", rest.tags))
    is_lumped = clause.is_plural and rest.first in ("a", "an") and "S" not in rest.tags[:5]
    is_term = subject.first in ("a", "an") or subject.tags in ("S", "DP")
    # "The left pane is the editor" tells two things apart, and defines neither.
    is_placed = subject.first == rest.first == "the" and not has_name(subject) and len(rest) < 6
    return (
        bool(is_noun)
        and (is_name or is_kind)
        and (is_term or is_particular(subject))
        and len(rest) > 3
        and not (
            is_lumped
            or is_placed
            or "R" in subject.tags
            or clause.opener.tags[:1] in ("U", "T")
            or "NG" in subject.tags
        )
        and not (subject[:3] + rest[:4]).has(_OPINION)
        and "&R" not in rest.tags
        and rest.words[-1] != "only"
        and not any(usual_tag(word) == "JJR" for word in rest.words[:2])
        and (not rest[:4].has(_RELATIVE) or rest[:5].has({"of", "to", "for"}))
    )


def about_making(clause: Clause) -> Iterator[Question]:
    """Who made something and when, as in "X was built by Y" and "X is a dam built in 1936"."""
    subject, rest = clause.subject, clause.rest
    if not has_name(subject) or clause.verbs.tags[0] == "M" or len(subject) > 8:
        return
    made = _MADE.match(rest.tags) if clause.verbs.tags == "B" and rest.first in ("a", "an") else None
    if not made and not clause.is_passive:
        return
    participle = rest.words[made.start(1)] if made else clause.verbs.words[-1]
    verb, details = base_form(participle), rest[made.end() if made else 0 :]
    parts = [details[slice(*part.span())] for part in re.finditer("I[^I]+", details.tags)][:2]
    for part in parts if details.tags.startswith("I") else ():
        if part.first == "by" and verb in _MAKING and _MAKER.match(part.tags, 1):
            asking = f"who {_active(verb, participle)} {subject}"
            yield question(asking, asking, Role.SUBJECT, part[1:])
        elif made and verb in _DATED and is_date(when := _without_tail(part)):
            helper = "were" if clause.is_plural else "was"
            yield question(
                f"when {helper} {subject} {participle}",
                f"when {subject} {helper} {participle}",
                Role.VALUE,
                when[1:],
            )


def about_deeds(clause: Clause) -> Iterator[Question]:
    """Who did something that the sentence names, and where someone was born or something took place."""
    subject, verbs, rest = clause.subject, clause.verbs, clause.rest
    if not re.fullmatch("[JN]{0,2}P{1,4}", subject.tags) or clause.opener.tags[:1] in ("U", "T"):
        return
    deed = re.match(f"{NOUN_PHRASE}(?:I{NOUN_PHRASE}){{0,2}}(?=$|[,I])", rest.tags)
    if verbs.tags == "E" and clause.verb in _DEEDS and deed:
        done = rest[: deed.end()]
        if has_name(done) and not done.has({"his", "her", "their", "its"}) and len(done) <= 10:
            asking = f"who {verbs} {done}"
            yield question(asking, asking, Role.SUBJECT, subject)
    if clause.verb in _PLACED and (clause.is_passive or clause.verb == "die"):
        for place in re.finditer("IP{1,3}(?:,P{1,3}){0,2}(?=$|[I,&])", rest.tags):
            if rest.words[place.start()] == "in" and not find_values(
                str(where := rest[slice(*place.span())])
            ):
                yield inverted(clause, "where", "", Role.PLACE, where)
                return


def _active(verb: str, participle: str) -> str:
    return {"write": "wrote", "own": "owns", "maintain": "maintains"}.get(verb, participle)


def _without_tail(part: Phrase) -> Phrase:
    return part[: part.tags.rfind("#") + 1]
