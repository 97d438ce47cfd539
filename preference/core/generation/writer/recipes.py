"""How a model is asked for each defect, and how its reply becomes a pair or a pair with its counterweight."""

import random
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from preference.core.endpoints.chat import Shape
from preference.core.generation.tasks import GroundedAnswer, Mistake, SourceSpan
from preference.core.generation.writer.briefs import KINDS, Brief
from preference.core.generation.writer.instructions import ANSWER_FIELDS, EDIT_FIELDS, QUESTION_FIELDS
from preference.core.generation.writer.mistakes import Chooser
from preference.core.policy import Policy

WRITTEN_FIELDS = f'{QUESTION_FIELDS}, {ANSWER_FIELDS}, "mistakes": [{EDIT_FIELDS}]'
Made = list[tuple[GroundedAnswer, Mistake]]


class Reading(NamedTuple):
    """What a reply is read against."""

    brief: Brief
    policy: Policy
    chooser: Chooser


class Recipe(NamedTuple):
    instruction: str
    shape: type[Shape]
    read: Callable[[Reading, Any], Made]  # takes a reply of that shape; raises `Unusable`
    fields: str = WRITTEN_FIELDS  # the shape, as the model is shown it
    pairs: float = 1  # on average; 2 with a counterweight
    kinds: Sequence[str] = tuple(KINDS)
    # Adds to the brief what the instruction refers to.
    prepare: Callable[[Brief, Policy, random.Random], None] = lambda brief, policy, rng: None
    suits: Callable[[SourceSpan], bool] = lambda span: True  # spares calls that can't succeed
    fewest_passages: int = 1
    open_book_only: bool = False
    from_wrong_span: bool = False  # whether it can take its mistake from a passage that doesn't apply
    spare_passage: bool = False  # one more passage comes last, as each of the two pairs lacks one
