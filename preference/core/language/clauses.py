"""A sentence's main clause, cut into the parts that a question moves around.

This is a shallow parser: where a sentence doesn't fit its patterns it gives nothing, never a guess.
"""

import re
from collections.abc import Set
from dataclasses import dataclass, replace

from preference.core.language.lexicon import base_form, word_set
from preference.core.language.sentences import without_asides
from preference.core.language.tagging import Phrase, tagged

NOUN_PHRASE = r"D?[DQ]?(?:R?[JEG]|[NSPC#]){0,7}[NSPC#]"
_SUBJECT = re.compile(rf"p(?=R?[MBHOVZE])|G?{NOUN_PHRASE}(?:[I&]{NOUN_PHRASE}){{0,2}}?(?=R?[MBHOVZE])")
_VERBS = re.compile(
    r"R?(?:M[XR]{0,2}(?:(?:H?b|H(?=R?E))R?[EG]?|[VHO])|O[XR]{1,2}[VH]|B[XR]{0,2}(?:b?[EG])?|H[XR]{0,2}bR?[EG]?|H[XR]{0,2}E|[HVZE])"
)
_COMMAND = re.compile(r"(?:OX|O(?=V)|X|R)?V")
# Words that tie a sentence to the one before, and say nothing on their own.
_LINKS = re.compile(
    r"(?:(?:However|Also|Additionally|Furthermore|Moreover|Finally|Therefore|Thus|Hence|Similarly|Likewise|"
    r"Alternatively|Actually|Indeed|Notably|Specifically|Consequently|In addition|In fact|In particular|"
    r"In general|In other words|In contrast|Of course|For example|For instance|As a result|Internally),"
    r"|(?:Please n|N)ote(?: that|:)|Note also that|Remember that|Be aware that|Please|But|And|"
    r"(?i:warning|caution|danger|important|tip|notice)[:!]) "
)
_OPENERS = word_set(
    "if when whenever once before after while until unless because since to in on at for by with during from "
    "as within under"
)
_TAIL = re.compile(r";|,[WUG]|,&R?(?:[pMBHOZ]|[VE][DQCPT]|[DQ]?[JNSPC#]{1,4}R?[MBHOVZ])|,R?E[IT]|&p[MBHOVZE]")
_TAIL_WORDS = word_set("but so as with e.g i.e especially particularly not although though whereas then thus")
_STRAY_VERB = re.compile(r"[^WU&,;Tp]*?[MBOZ]|[^WU&,;Tp]*?[NSPC]R?[VH]")
_MOST_WORDS = 34


@dataclass(frozen=True, slots=True)
class Clause:
    opener: Phrase  # what stands before the subject and a comma, such as a condition
    subject: Phrase  # empty in a command
    verbs: Phrase  # with their adverbs and negation
    rest: Phrase

    @property
    def is_command(self) -> bool:
        return not self.subject

    @property
    def is_negative(self) -> bool:
        return "X" in self.verbs.tags or any(w.endswith(("n't", "cannot")) for w in self.verbs.words)

    @property
    def is_passive(self) -> bool:
        return bool(re.search("[Bb][RX]*E$", self.verbs.tags))

    @property
    def is_copular(self) -> bool:
        return self.verbs.tags.rstrip("RX")[-1] in "Bb"

    @property
    def is_plural(self) -> bool:
        head = re.split("[IT]", self.subject.tags)[0]
        return head.endswith("S") or "&" in head

    @property
    def verb(self) -> str:
        """The main verb's dictionary form."""
        return base_form(self.verbs.words[len(self.verbs.tags.rstrip("RX")) - 1])

    @property
    def main(self) -> str:
        return str(self.subject + self.verbs + self.rest)

    def split_verbs(self) -> tuple[str, str]:
        """The verb that goes before the subject in a question, and the verbs that go after it."""
        verbs = self.verbs
        at = len(verbs) - len(verbs.tags.lstrip("R"))
        word, tag = verbs.words[at], verbs.tags[at]
        if tag in "MBO" or (tag == "H" and at + 1 < len(verbs)):
            return word, str(verbs[:at] + verbs[at + 1 :])
        past = tag == "E" or word == "had"
        helper = "did" if past else "does" if tag == "Z" or word == "has" else "do"
        return helper, f"{verbs[:at]} {base_form(word)}".strip()

    def affirmed(self) -> "Clause":
        """The clause without its negation; "does not run" becomes "does run", which only a question can use."""
        if not self.is_negative:
            return self
        stems = dict.fromkeys(("cannot", "can't", "must", "mustn't", "may"), "can") | {"won't": "will"}
        kept = [
            (stems.get(w, w.removesuffix("n't")), t)
            for w, t in zip(self.verbs.words, self.verbs.tags, strict=True)
            if t != "X"
        ]
        words = tuple(word for word, _ in kept)
        return replace(
            self, verbs=Phrase(tuple(f" {word}" for word in words), words, "".join(t for _, t in kept))
        )


def main_clause(sentence: str, names: Set[str] = frozenset()) -> Clause | None:
    sentence = without_asides(sentence).rstrip(".!: ")
    if link := _LINKS.match(sentence):
        sentence = sentence[link.end() :]
    if not sentence or len(sentence) > 500:
        return None
    phrase = tagged(sentence, names)
    if phrase.first not in _OPENERS:
        return _clause(Phrase(), phrase)
    comma = phrase.tags.find(",")
    if comma < 2 or not _is_whole_opener(phrase[:comma]):
        return None
    main = phrase[comma + 1 :]
    return _clause(phrase[:comma], main[1:] if main.first in ("then", "please") else main)


def _is_whole_opener(opener: Phrase) -> bool:
    if re.search("[?;]", opener.tags) or opener.tags[-1] in "DQ&TU":
        return False
    if opener.first in ("if", "when", "whenever", "unless", "because", "once", "as"):
        return bool(re.match(r"U[^MBHOVZE]+[MBHOVZE]|UG[DQNSPCJI]", opener.tags)) or opener.words[1] == "of"
    return opener.first != "to" or opener.tags.startswith(("TV", "TRV", "Tb"))


def _clause(opener: Phrase, phrase: Phrase) -> Clause | None:
    if (command := _COMMAND.match(phrase.tags)) and not _STRAY_VERB.match(phrase.tags, command.end()):
        start, end = 0, command.end()
    elif (subject := _SUBJECT.match(phrase.tags)) and (verbs := _VERBS.match(phrase.tags, subject.end())):
        start, end = verbs.span()
    else:
        return None
    rest = _without_tail(phrase[end:])
    if rest is None or _STRAY_VERB.match(rest.tags) or end + len(rest) + len(opener) > _MOST_WORDS:
        return None
    clause = Clause(opener, phrase[:start], _without(phrase[start:end], "also"), rest)
    return clause if _agrees(clause) else None


def _without_tail(rest: Phrase) -> Phrase | None:
    """The words up to where a second clause or an afterthought begins."""
    tail = _TAIL.search(rest.tags)
    end = tail.start() if tail else len(rest)
    for n in range(end):
        if rest.words[n] == "but" or (rest.tags[n] == "," and rest[n + 1 : n + 2].has(_TAIL_WORDS)):
            end = n
            break
    cut, rest = rest[end:], rest[:end]
    # What a condition limits isn't true without it, and what a colon introduces is the point of the sentence.
    if cut[:3].has({"if", "unless", "except", "only", "when", "provided"}) or cut.first == ":":
        return None
    return None if "?" in rest.tags or rest.tags.endswith(tuple("DQ&TUW,")) else rest


def _without(phrase: Phrase, word: str) -> Phrase:
    if word not in phrase.words:
        return phrase
    at = phrase.words.index(word)
    return phrase[:at] + phrase[at + 1 :]


def _agrees(clause: Clause) -> bool:
    """A subject that doesn't agree with its verb was cut in the wrong place."""
    if clause.is_command or clause.subject.tags == "p":
        return True
    at = len(clause.verbs) - len(clause.verbs.tags.lstrip("R"))
    word, tag = clause.verbs.words[at], clause.verbs.tags[at]
    if tag == "V":
        return clause.is_plural
    if tag == "E":
        # "The files stored in X" is no clause.
        return not clause.rest.tags.startswith(("I", "T")) or (
            clause.rest.first != "by" and word in _INTRANSITIVE
        )
    return not (
        clause.is_plural and (tag == "Z" or word in ("is", "was", "has")) and clause.subject.tags[0] != "G"
    )


_INTRANSITIVE = word_set(
    "began came went rose fell grew led appeared emerged evolved started ended died lived moved arrived "
    "occurred originated relied focused continued served worked opened"
)
