"""A pair as it is shown. Nothing here knows which answer is the chosen one."""

import re
from bisect import bisect, bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from operator import itemgetter

from django.urls import reverse
from django.utils.safestring import SafeString

from preference import bulk
from preference.core.language.sentences import UNSPACED
from preference.core.prompts import question_of
from preference.core.schemas import Message
from preference.models import Project, Revision
from review.diff import Stretch, differences
from review.markup import Markup

WORD = re.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}]{{3,}}|\d+")
FILLERS = frozenset({"the", "and", "are", "was", "for", "that", "this", "with", "from", "you", "its", "has"})
SENTENCE = re.compile(r"(?:[^\n.!?。！？؟]+|[.!?؟](?!\s))+[.!?。！？؟]?")
MOST_CLAIMS = 3
SOURCES = """SELECT s.id, d.id, d.name, s.heading, s.page FROM preference_evidence e
    JOIN preference_span s ON s.id = e.span_id JOIN preference_document d ON d.id = s.document_id
    WHERE e.pair_id = %s ORDER BY e.number"""


@dataclass(frozen=True)
class Answer:
    html: SafeString
    turns: list[Message]

    @property
    def exact(self) -> str:
        return _exact(self.turns)

    @property
    def last_turn(self) -> str:
        return self.turns[-1]["content"]


@dataclass(frozen=True)
class Passage:
    html: SafeString
    source: str = ""
    url: str = ""


@dataclass(frozen=True)
class Card:
    earlier: list[tuple[str, SafeString]]
    question: SafeString
    answers: tuple[Answer, Answer]
    passages: list[Passage]
    exact_prompt: str


def build(project: Project, revision: Revision, flipped: bool) -> Card:
    sides = (revision.chosen_messages, revision.rejected_messages)[:: -1 if flipped else 1]
    passages: list[str] = revision.passages or []
    left, right = (Markup(_spoken(turns)) for turns in sides)
    marks = differences(left.text, right.text)
    prompt = revision.prompt_messages
    closest = _closest(passages, [(left.text, marks[0]), (right.text, marks[1])])
    sources = _sources(project, revision) if passages else []
    return Card(
        earlier=[(turn["role"], Markup(turn["content"]).html()) for turn in prompt[:-1]],
        question=Markup(question_of(prompt, passages)).html(),
        answers=(
            Answer(left.html(marks[0], len(passages)), sides[0]),
            Answer(right.html(marks[1], len(passages)), sides[1]),
        ),
        passages=[
            Passage(Markup(text, parse=False).html(closest[index]), *(sources[index] if sources else ()))
            for index, text in enumerate(passages)
        ],
        exact_prompt=_exact(revision.trainer_prompt),
    )


def _exact(turns: list[Message]) -> str:
    if len(turns) == 1:
        return turns[0]["content"]
    return "\n\n".join(f"── {turn['role']} ──\n{turn['content']}" for turn in turns)


def _spoken(turns: list[Message]) -> str:
    if len(turns) == 1:
        return turns[0]["content"]
    return "\n\n".join(f"**{turn['role'].capitalize()}:**\n\n{turn['content']}" for turn in turns)


def _sources(project: Project, revision: Revision) -> list[tuple[str, str]]:
    """For a generated pair, where each passage is from, in words and as a link."""
    rows = bulk.select(SOURCES, revision.pair_id)
    documents = reverse("documents", args=[project.name]) if rows else ""
    return [
        (
            " · ".join(filter(None, [name, heading, page and f"p. {page}"])),
            f"{documents}{document}/?span={pk}#span-{pk}",
        )
        for pk, document, name, heading, page in rows
    ]


def _words(text: str) -> set[str]:
    return set(WORD.findall(text.lower())) - FILLERS


def _claims(text: str, marks: Sequence[Stretch]) -> list[tuple[set[str], set[str]]]:
    """The words, and the differing words, of the first sentences in which an answer differs."""
    claims = []
    for found in SENTENCE.finditer(text):
        start, end = found.span()
        own = marks[bisect(marks, start, key=itemgetter(1)) : bisect_left(marks, end, key=itemgetter(0))]
        if own or not marks:
            claims.append((_words(found[0]), _words(" ".join([text[a:b] for a, b in own]))))
        if len(claims) == MOST_CLAIMS:
            break
    return claims


def _closest(passages: Sequence[str], answers: Sequence[tuple[str, list[Stretch]]]) -> list[list[Stretch]]:
    """For each passage, the sentences that come closest to what either answer says where they differ."""
    sentences = [
        (index, found.span(), _words(found[0]))
        for index, passage in enumerate(passages)
        for found in SENTENCE.finditer(passage)
    ]
    closest: list[set[Stretch]] = [set() for _ in passages]
    for claim, differing in (claim for answer in answers for claim in _claims(*answer)) if sentences else ():
        scores = [
            (len(words & claim) + len(words & differing)) / (8 + len(words)) ** 0.5 for *_, words in sentences
        ]
        if best := max(scores):
            index, (start, end), _ = sentences[scores.index(best)]
            closest[index].add((start + (passages[index][start] == " "), end))
    return [sorted(stretches) for stretches in closest]
