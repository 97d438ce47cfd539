"""A clause, cut into the parts that a question moves around."""

import re
from dataclasses import dataclass, replace

from preference.core.language.lexicon import base_form
from preference.core.language.tagging import Phrase

# A pattern over tags.
NOUN_PHRASE = r"D?[DQ]?(?:R?[JEG]|[NSPC#]){0,7}[NSPC#]"


@dataclass(frozen=True, slots=True)
class Clause:
    opener: Phrase  # what stands before the subject and a comma, such as a condition
    subject: Phrase  # empty in a command
    verbs: Phrase  # with their adverbs and negation
    rest: Phrase
    goes_on: bool = False  # the sentence has more to say of the same subject or task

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
        head = re.split("[ITW]|(?<=[NS])[EG][IDT]", self.subject.tags)[0]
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
        """The clause without its negation: "does not run" becomes "does run", as a question needs."""
        if not self.is_negative:
            return self
        stems = dict.fromkeys(("cannot", "can't", "must", "mustn't", "may"), "can") | {"won't": "will"}
        kept = [
            (stems.get(w, w.removesuffix("n't")), t)
            for w, t in zip(self.verbs.words, self.verbs.tags, strict=True)
            if t != "X"
        ]
        words = tuple(word for word, _ in kept)
        verbs = Phrase(tuple(f" {word}" for word in words), words, "".join(tag for _, tag in kept))
        # What must not happen until then must not happen before then.
        tokens = tuple(" before" if token == " until" else token for token in self.rest.tokens)
        return replace(self, verbs=verbs, rest=replace(self.rest, tokens=tokens))
