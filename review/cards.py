"""A pair as it is shown. Nothing here knows which answer is the chosen one."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.urls import reverse
from django.utils.safestring import SafeString

from preference.core.prompts import PROMPT_TEMPLATE, Prompt
from preference.core.schemas import Message
from preference.db import sql
from preference.models import Project, Revision
from review.diff import Stretch, differences
from review.highlights import Evidence
from review.markup import as_written

SOURCES = """SELECT s.id, d.id, d.name, s.heading, s.page FROM preference_evidence e
    JOIN preference_span s ON s.id = e.span_id JOIN preference_document d ON d.id = s.document_id
    WHERE e.pair_id = %s ORDER BY e.number"""
# An answer that is marked over more than this share of its length is marked faintly.
MOSTLY = 0.6

Source = tuple[str, str]  # in words, and as a link


@dataclass(frozen=True)
class Answer:
    html: SafeString
    exact: str
    last_turn: str


@dataclass(frozen=True)
class Passage:
    html: SafeString
    heading: str
    source: str = ""
    url: str = ""


@dataclass(frozen=True)
class Conversation:
    """What an answer replies to."""

    earlier: list[tuple[str, SafeString]]  # with the speaker
    question: SafeString
    passages: list[Passage]


@dataclass(frozen=True)
class Card:
    prompt: Conversation
    answers: list[Answer]
    unlike: bool


def build(project: Project, revision: Revision, flipped: bool) -> Card:
    sides = (revision.chosen_messages, revision.rejected_messages)[:: -1 if flipped else 1]
    prompt, (left, right) = revision.prompt, map(exact, sides)
    marked = list(zip((left, right), differences(left, right), strict=True))
    closest = Evidence(prompt.texts).closest_to_differences(marked) if prompt.passages else []
    sources = _sources(project, revision) if prompt.passages else []
    return Card(
        prompt=conversation(prompt, closest, sources),
        answers=[
            Answer(as_written(text, marks, len(prompt.passages)), text, turns[-1]["content"])
            for (text, marks), turns in zip(marked, sides, strict=True)
        ],
        unlike=left != right
        and all(end - start > max(100, MOSTLY * len(text)) for text, marks in marked for start, end in marks),
    )


def conversation(
    prompt: Prompt, marks: Sequence[Sequence[Stretch]], sources: Sequence[Source] = ()
) -> Conversation:
    earlier = [(str(turn["role"]), as_written(turn["content"])) for turn in prompt.turns[:-1]]
    if prompt.open_book and prompt.passages and prompt.template != PROMPT_TEMPLATE:
        earlier.append(("template", as_written(prompt.template)))
    # Passages that a user's file put before the question are left out only if the evidence shows all of that.
    last, question = prompt.turns[-1]["content"], prompt.question
    if question != last and last.removesuffix(question).split() != prompt.passage_block().split():
        question = last
    passages = [
        Passage(as_written(each.text, marks[n]), each.source, *(sources[n] if sources else ()))
        for n, each in enumerate(prompt.passages)
    ]
    return Conversation(earlier, as_written(question), passages)


def exact(turns: list[Message]) -> str:
    """As a trainer sees them, with the speakers' names between several."""
    if len(turns) == 1:
        return turns[0]["content"]
    return "\n\n".join([f"── {turn['role']} ──\n{turn['content']}" for turn in turns])


def _sources(project: Project, revision: Revision) -> list[Source]:
    """For a generated pair, where each passage is from. With a layout, the passage has its own heading."""
    rows = sql.select(SOURCES, revision.pair_id)
    documents = reverse("documents", args=[project.name]) if rows else ""
    return [
        (
            " · ".join(filter(None, [name, "" if revision.layout else heading, page and f"p. {page}"])),
            f"{documents}{document}/?span={pk}#span-{pk}",
        )
        for pk, document, name, heading, page in rows
    ]
