"""A pair as it is shown. Nothing here knows which answer is the chosen one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from django.urls import reverse
from django.utils.safestring import SafeString

from preference.core.language.sentences import UNSPACED
from preference.core.prompts import question_of
from preference.core.schemas import Message
from preference.models import Evidence, Project, Revision
from review.diff import Stretch, differences
from review.markup import Markup

WORD = re.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}]{{3,}}|\d+")
SENTENCE = re.compile(r"(?:[^\n.!?。！？؟]+|[.!?؟](?!\s))+[.!?。！？؟]?")
CONTEXT = 60  # characters around a difference that tell what it is about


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


def build(project: Project, revision: Revision, flipped: bool, generated: bool) -> Card:
    sides = (revision.chosen_messages, revision.rejected_messages)[:: -1 if flipped else 1]
    passages: list[str] = revision.passages or []
    left, right = (Markup(_spoken(turns)) for turns in sides)
    marks = differences(left.text, right.text)
    prompt = revision.prompt_messages
    closest = _closest(passages, [(left.text, marks[0]), (right.text, marks[1])])
    sources = _sources(project, revision) if generated else []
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
    rows = Evidence.objects.filter(pair=revision.pair_id).order_by("number")
    fields = ("span_id", "span__document_id", "span__document__name", "span__heading", "span__page")
    documents = reverse("documents", args=[project.name])
    return [
        (
            " · ".join(filter(None, [name, heading, page and f"p. {page}"])),
            f"{documents}{document}/?span={pk}#span-{pk}",
        )
        for pk, document, name, heading, page in rows.values_list(*fields)
    ]


def _words(text: str) -> set[str]:
    return set(WORD.findall(text.lower()))


def _closest(passages: Sequence[str], answers: Sequence[tuple[str, list[Stretch]]]) -> list[list[Stretch]]:
    """For each passage, the sentences that come closest to what either answer says where they differ."""
    sentences = [
        (index, found.span(), _words(found[0]))
        for index, passage in enumerate(passages)
        for found in SENTENCE.finditer(passage)
    ]
    chosen: list[set[Stretch]] = [set() for _ in passages]
    for text, marks in answers if sentences else ():
        whole = _words(text)
        differing = _words(" ".join([text[start:end] for start, end in marks]))
        near = _words(" ".join([text[max(0, start - CONTEXT) : end + CONTEXT] for start, end in marks]))
        scores = [
            (len(words & whole) / 2 + 2 * len(words & near) + 2 * len(words & differing))
            / (8 + len(words)) ** 0.5
            for *_, words in sentences
        ]
        if best := max(scores):
            index, (start, end), _ = sentences[scores.index(best)]
            chosen[index].add((start + (passages[index][start] == " "), end))
    return [sorted(stretches) for stretches in chosen]
