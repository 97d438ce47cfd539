"""A real answer as it is shown, sentence by sentence, and the edits that retyped sentences make."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from django.utils.safestring import SafeString
from pydantic import BaseModel

from preference.core.errors import UserError
from preference.core.generation.corrector.edits import Edit
from preference.core.schemas import Defect
from preference.documents.current_spans import spans_in_use
from preference.models import RealAnswer
from review import cards
from review.diff import differences
from review.doubts import Doubts
from review.highlights import Claim, Evidence, sentences_of
from review.markup import STYLED, as_written

MOST_POINTED = 40  # sentences; the rest of a longer answer gets no doubts and no closest evidence


class Part(NamedTuple):
    """What a person retypes at once: a sentence, a block of code, or all that a model's edit touches."""

    start: int
    end: int
    proposal: Edit | None

    def as_proposed(self, text: str) -> str:
        edit = self.proposal
        return text[self.start : edit.start] + edit.replacement + text[edit.end : self.end] if edit else ""


class Retyped(BaseModel):
    sentence: int  # its place among the parts
    text: str
    defect: Defect | None = None


@dataclass(frozen=True)
class AnswerCard:
    prompt: cards.Conversation
    pieces: list[tuple[str, SafeString]]  # the space before each sentence, and the sentence
    sentences: str  # JSON, for the page's script
    outdated: bool  # a passage was withdrawn or changed


def parts_of(answer: RealAnswer) -> list[Part]:
    text, proposals = answer.text, list[Edit]()
    for edit in sorted(answer.proposals, key=lambda edit: edit.start):
        after_the_last = not proposals or edit.start >= max(proposals[-1].end, proposals[-1].start + 1)
        if after_the_last and 0 <= edit.start <= edit.end <= len(text):
            proposals.append(edit)
    whole = [*(found.span() for found in STYLED.finditer(text)), *((e.start, e.end) for e in proposals)]
    # The "1." of a list, and the like, goes with what follows.
    starts = {b for (a, end), (b, _) in pairwise(sentences_of(text)) if any(map(str.isalpha, text[a:end]))}
    cuts = {cut for cut in starts if not any(start < cut < end for start, end in whole)}
    cuts |= {b.start for a, b in pairwise(proposals) if not any(a.start < cut <= b.start for cut in cuts)}
    parts = []
    for start, end in pairwise([0, *sorted(cuts), len(text) + 1]):
        stop = start + len(text[start:end].rstrip())
        own = next((edit for edit in proposals if start <= edit.start < end), None)
        parts.append(Part(start, max(stop, own.end) if own else stop, own))
    return parts


def build(answer: RealAnswer) -> AnswerCard:
    text, prompt, parts = answer.text, answer.prompt, parts_of(answer)
    evidence, doubts = Evidence(prompt.texts), Doubts(prompt)
    quoted = [(part.proposal and part.proposal.quotation) or text[part.start : part.end] for part in parts]
    closest = evidence.closest(list(map(Claim, quoted[:MOST_POINTED])))
    marks = sorted({place for place in closest if place})
    sentences = []
    for n, part in enumerate(parts):
        own, place = text[part.start : part.end], closest[n] if n < MOST_POINTED else None
        proposal = part.proposal and {"text": part.as_proposed(text), "defect": part.proposal.defect}
        doubt = doubts.about(own) if n < MOST_POINTED else ""
        mark = marks.index(place) if place else None
        sentences.append({"text": own, "doubt": doubt, "proposal": proposal, "evidence": mark})
    ends = [0, *(part.end for part in parts)]
    return AnswerCard(
        prompt=cards.conversation(prompt, evidence.by_passage(marks)),
        pieces=[
            (text[last : part.start], as_written(text[part.start : part.end], (), len(prompt.passages)))
            for last, part in zip(ends, parts, strict=False)
        ],
        sentences=json.dumps(sentences, ensure_ascii=False),
        outdated=spans_in_use(answer.spans) is None,
    )


def edits_of(answer: RealAnswer, retyped: Sequence[Retyped]) -> list[Edit]:
    """Each is cut down to the words that changed. An accepted proposal keeps its quotation."""
    text, parts, edits = answer.text, parts_of(answer), []
    for one in retyped:
        if not 0 <= one.sentence < len(parts):
            raise UserError("An edit lies outside the answer.")
        if not one.defect:
            raise UserError("Pick the defect of each edit, with a key from 1 to 9.")
        part = parts[one.sentence]
        if part.proposal and one.text == part.as_proposed(text):
            edits.append(part.proposal.model_copy(update={"defect": one.defect}))
            continue
        start, end, replacement = part.start, part.end, one.text
        old, new = differences(text[start:end], replacement)
        if old and (text[start:end][old[0][0] : old[-1][1]] + replacement[new[0][0] : new[-1][1]]).strip():
            start, end, replacement = (
                start + old[0][0],
                start + old[-1][1],
                replacement[new[0][0] : new[-1][1]],
            )
        edits.append(Edit(start=start, end=end, replacement=replacement, defect=one.defect))
    return edits
