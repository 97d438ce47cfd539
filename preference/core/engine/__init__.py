"""The built-in engine: pairs from a shelf of spans, with no model."""

from preference.core.engine.batching import generate
from preference.core.negatives.distractors import ShelfIndex

__all__ = ["ShelfIndex", "generate"]
