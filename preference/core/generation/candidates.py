"""A grounded answer and a mistake, put together as the pair that is assessed and stored."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Self

from pydantic import BaseModel, ConfigDict

from preference.core.generation.tasks import GroundedAnswer, Mistake, SourceSpan
from preference.core.pairs import PairText
from preference.core.policy import Policy
from preference.core.prompts import Passage, Prompt
from preference.core.schemas import Defect, Margin, Message


class EvidenceRef(BaseModel):
    """A span behind a pair. The n-th of a pair's list is passage `[n]` of its prompt."""

    model_config = ConfigDict(frozen=True)

    span_id: int
    text: str
    title: str = ""
    heading: str = ""
    distractor: bool = False


@lru_cache(maxsize=1024)
def _evidence(span: SourceSpan, distractor: bool) -> EvidenceRef:
    return EvidenceRef(span_id=span.id, distractor=distractor, **span.passage._asdict())


class GeneratedPreferenceCandidate(BaseModel):
    """A pair as it is made, before any check."""

    model_config = ConfigDict(frozen=True)

    prompt_messages: list[Message]  # without the passages, which `prompt` adds
    chosen_messages: list[Message]
    rejected_messages: list[Message]
    evidence: list[EvidenceRef]
    rejected_defect: Defect
    expected_preference_margin: Margin
    main_span_id: int
    generation_note: str = ""
    external_id: str = ""
    group: str = ""
    # Names what was asked of which text, in 64 signed bits, so that a later run can ask something else.
    key: int = 0
    # The `key` of the partner, which comes earlier in the same batch. A pair has at most one counterweight.
    counterweight_of: int | None = None

    @classmethod
    def of(
        cls, answer: GroundedAnswer, mistake: Mistake, key: int, counterweight_of: int | None = None
    ) -> Self:
        task = answer.task
        return cls(
            prompt_messages=task.turns,
            chosen_messages=[{"role": "assistant", "content": answer.text}],
            rejected_messages=[{"role": "assistant", "content": mistake.made_in(answer.text)}],
            evidence=[_evidence(span, n not in task.answering) for n, span in enumerate(task.shown, 1)],
            rejected_defect=mistake.defect,
            expected_preference_margin=mistake.margin,
            main_span_id=task.main_span.id,
            generation_note=mistake.note,
            external_id=task.external_id,
            group=task.group,
            key=key,
            counterweight_of=counterweight_of,
        )

    def prompt(self, policy: Policy) -> Prompt:
        passages = [Passage(each.text, each.title, each.heading) for each in self.evidence]
        return prompt_for(policy, self.prompt_messages, passages)


def prompt_for(policy: Policy, turns: list[Message], passages: Sequence[Passage]) -> Prompt:
    """With the policy's system prompt and templates."""
    if policy.system_prompt and turns[0]["role"] != "system":
        turns = [{"role": "system", "content": policy.system_prompt}, *turns]
    return Prompt(
        turns, tuple(passages), not policy.closed_book, policy.prompt_template, policy.passage_template
    )


def texts_of(candidates: Sequence[GeneratedPreferenceCandidate], policy: Policy) -> list[PairText]:
    partners = {candidate.counterweight_of for candidate in candidates}
    return [
        PairText(
            candidate.prompt(policy),
            candidate.chosen_messages[0]["content"],
            candidate.rejected_messages[0]["content"],
            candidate.rejected_defect,
            has_counterweight=candidate.key in partners or candidate.counterweight_of is not None,
        )
        for candidate in candidates
    ]
