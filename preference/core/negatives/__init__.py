"""The nine defects, one file each, which ends in the `WAYS` that make it."""

from preference.core.negatives.edits import Edit, typed_edit

__all__ = ["Edit", "typed_edit"]
