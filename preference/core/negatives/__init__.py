"""The nine defects, one file each. `table` lists how the built-in engine makes them."""

from preference.core.negatives.edits import Edit, typed_edit

__all__ = ["Edit", "typed_edit"]
