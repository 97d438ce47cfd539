"""The ways in which the built-in engine makes each defect."""

from functools import cache
from importlib import import_module

from preference.core.negatives.scene import Way
from preference.core.schemas import Defect


@cache
def ways_of(defect: Defect, strategy: str = "edit_chosen_near_miss") -> tuple[Way, ...]:
    """Empty where the strategy doesn't make the defect."""
    ways: tuple[Way, ...] = import_module(f"preference.core.negatives.{defect}").WAYS
    return tuple(way for way in ways if way.from_wrong_span or strategy != "answer_from_wrong_span")
