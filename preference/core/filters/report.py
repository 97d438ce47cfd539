"""What the filters found in one pair. Nothing in it depends on the policy."""

from dataclasses import dataclass, field

from preference.core.reasons import Reason


@dataclass(frozen=True, slots=True)
class Flag:
    reason: Reason
    detail: str  # a short sentence for people; it never says which side is the chosen one
    values: tuple[str, ...] = ()  # the flagged text, which a lead can allow for the whole project


@dataclass(frozen=True, slots=True)
class FilterReport:
    length_ratio: float | None  # None when a side is empty
    artifact_resistance: float  # leaves out a cue that is the declared defect
    cues: tuple[str, ...] = ()  # the cues that cost resistance, strongest first, as words for people
    cue_is_defect: bool = False  # the declared defect shows on the surface, and no counterweight offsets it
    flags: list[Flag] = field(default_factory=list)
