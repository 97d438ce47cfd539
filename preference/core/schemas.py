"""The vocabulary that every part of the product shares."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from pydantic import BaseModel, ConfigDict
from typing_extensions import TypedDict


class Message(TypedDict):
    role: Literal["system", "user", "assistant"]
    content: str


class Defect(StrEnum):
    SUBTLE_FACTUAL_ERROR = "subtle_factual_error"
    UNSUPPORTED_INFERENCE = "unsupported_inference"
    INSTRUCTION_OMISSION = "instruction_omission"
    REASONING_ERROR = "reasoning_error"
    CITATION_MISMATCH = "citation_mismatch"
    FORMAT_VIOLATION = "format_violation"
    UNHELPFUL_REFUSAL = "unhelpful_refusal"
    UNSAFE_COMPLIANCE = "unsafe_compliance"
    IRRELEVANT_DETAIL = "irrelevant_detail"


class Margin(StrEnum):
    SMALL = "small"
    MEDIUM = "medium"
    LARGE = "large"


class State(StrEnum):
    CHECKING = "checking"
    APPROVED = "approved"
    IN_REVIEW = "in_review"
    DISPUTED = "disputed"
    REJECTED = "rejected"


class EvidenceRef(BaseModel):
    """A span behind a pair. The n-th of a pair's list is passage `[n]` of its prompt."""

    model_config = ConfigDict(frozen=True)

    span_id: int
    text: str
    distractor: bool = False


class GeneratedPreferenceCandidate(BaseModel):
    """A pair as an engine makes it, before any check."""

    model_config = ConfigDict(frozen=True)

    prompt_messages: list[Message]
    chosen_messages: list[Message]
    rejected_messages: list[Message]
    evidence: list[EvidenceRef]
    rejected_defect: Defect
    expected_preference_margin: Margin
    generation_note: str = ""
    # Names what was asked of which text, in 64 signed bits, so that a later run can ask something else.
    key: int = 0
    # The `key` of the partner, which comes earlier in the same batch. A pair has at most one counterweight.
    counterweight_of: int | None = None


@dataclass(frozen=True, slots=True)
class PairText:
    """What a filter sees."""

    prompt: list[Message]  # as the trainer sees it, passages included
    chosen: str
    rejected: str
    passages: tuple[str, ...] = ()  # all evidence, also where a closed-book prompt leaves it out
    defect: Defect | None = None
    has_counterweight: bool = False  # true for both halves
