"""Step 2: drawing what kind of task a model is to write. Left to itself, it writes one kind in one voice."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from preference.core.generation.tasks import SourceSpan
from preference.core.generation.writer.passages import Selection


@dataclass(frozen=True, slots=True)
class Style:
    """What a lead says of a run's questions and answers."""

    steering: str = ""
    examples: Sequence[str] = ()  # real questions, which set the voice


class Kind(NamedTuple):
    weight: int
    question: str
    answer_words: int


KINDS = {
    "how-to": Kind(4, "wants to get something done", 100),
    "troubleshooting": Kind(2, "says what goes wrong or worries them, without knowing the cause", 90),
    "explanation": Kind(4, "wants to know why, how it works or what it means", 80),
    "comparison": Kind(2, "asks how two things differ, or which is better", 90),
    "summary": Kind(3, "asks broadly about a subject", 100),
    "fact": Kind(4, "wants one fact, or a yes or no", 55),
    "false premise": Kind(
        1, "takes for granted something that the passages contradict; the answer corrects it", 65
    ),
    "several parts": Kind(1, "asks two things at once", 85),
}
# weight, description, fewest and most words
_VOICES = (
    (8, "plain and direct", 5, 12),
    (4, "terse, typed in a hurry, perhaps without capitals or a question mark", 3, 8),
    (1, "a few keywords, as for a search box", 1, 4),
    (3, "with a typo or a slip of grammar, as from someone whose first language is another", 5, 13),
    (2, "a remark or a request, not a question", 5, 14),
    (3, "chatty, with a word on their own situation", 14, 35),
)
_EARLIER_EXCHANGES = (0, 0, 0, 0, 1, 1, 1, 2, 2, 3)
_PLACES = ("near the start", "in the middle", "near the end")
_SEVERAL_PASSAGES = 0.5
_PARTLY_ANSWERABLE = 0.08
# One example seldom fits the subject, and from many a model takes an average voice that no person has.
_EXAMPLES = 3


class Brief(NamedTuple):
    """One request to the model, before it is put into words."""

    selection: Selection
    shown: tuple[SourceSpan, ...]  # in the order of their numbers
    kind: str
    fields: dict[str, Any]  # what the model is told of this task

    @property
    def main_number(self) -> int:
        return self.shown.index(self.selection.spans[0]) + 1

    def needs_words(self, fewest: int) -> None:
        """Makes room in the question. Real questions keep their own length."""
        if "question_words" in self.fields:
            self.fields["question_words"] = max(self.fields["question_words"], fewest)


def draw(
    selection: Selection, shown: Sequence[SourceSpan], kinds: Sequence[str], style: Style, rng: random.Random
) -> Brief:
    fields: dict[str, Any] = {"mistake_place": rng.choice(_PLACES)}
    if selection.turns:
        return Brief(selection, tuple(shown), "", fields)
    kind = rng.choices(kinds, [KINDS[name].weight for name in kinds])[0]
    brief = Brief(selection, tuple(rng.sample(shown, len(shown))), kind, fields)
    fields |= {
        "about_passage": brief.main_number,
        "user": KINDS[kind].question,
        **_voice(style.examples, rng),
        "earlier_exchanges": rng.choice(_EARLIER_EXCHANGES),
        "answer_words": round(KINDS[kind].answer_words * rng.uniform(0.75, 1.25)),
    }
    if kind == "several parts":
        brief.needs_words(10)
    elif style.examples:  # they show what is asked, too
        del fields["user"]
    if selection.asked:
        fields["asked_already"] = list(selection.asked)
    return brief


def vary_grounds(brief: Brief, closed_book: bool, rng: random.Random) -> None:
    """For tasks whose mistake doesn't depend on which passages answer."""
    if len(brief.shown) > 1 and rng.random() < _SEVERAL_PASSAGES:
        brief.fields["scope"] = "the user asks one thing, and a second passage adds to the answer"
    if not closed_book and rng.random() < _PARTLY_ANSWERABLE:
        brief.fields["gap"] = "the user also wants something that no passage covers, and the answer says so"
        brief.needs_words(10)


def _voice(examples: Sequence[str], rng: random.Random) -> dict[str, Any]:
    if examples:
        return {"real_questions": rng.sample(examples, min(_EXAMPLES, len(examples)))}
    _, voice, fewest, most = rng.choices(_VOICES, [voice[0] for voice in _VOICES])[0]
    return {"voice": voice, "question_words": rng.randint(fewest, most)}
