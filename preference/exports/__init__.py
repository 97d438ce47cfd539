"""Frozen exports: a run writes the files once, and every download is those bytes."""
