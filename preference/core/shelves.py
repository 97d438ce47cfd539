"""What an engine is given and what it gives back."""

from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from preference.core.policy import Policy
from preference.core.schemas import GeneratedPreferenceCandidate
from preference.core.spans import SpanKind

FULL = "the span has as many pairs as the policy allows"


@dataclass(frozen=True, slots=True)
class SourceSpan:
    # Ids differ between databases. They are references only, and must never steer a choice.
    id: int
    document_id: int
    text: str
    kind: SpanKind = SpanKind.PROSE
    heading: str = ""
    title: str = ""
    language: str = "en"
    pairs: int = 0  # how many pairs earlier runs and rounds made from it


@dataclass(frozen=True, slots=True)
class Order:
    """One job's work. The shelf is a few hundred spans of one split, in reading order."""

    shelf: Sequence[SourceSpan]
    count: int  # candidates to make, counterweights included; never more
    seed: int
    policy: Policy
    used_keys: Set[int] = frozenset()  # of the pairs already made from this shelf
    # The two answers of earlier pairs with a wrong value, so that this order can even their values out.
    earlier_answers: Sequence[tuple[str, str]] = ()


@dataclass(slots=True)
class Batch:
    candidates: list[GeneratedPreferenceCandidate] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)  # cause, as a phrase for leads -> how often
    exhausted: bool = False  # the shelf has nothing more to give


def apportion(count: int, sizes: Sequence[int]) -> list[int]:
    """`count` shared by size. Rounding the running total gives small shelves their turn too."""
    total = sum(sizes)
    marks = [0, *(round(count * reached / total) for reached in accumulate(sizes))]
    return [after - before for before, after in pairwise(marks)]
