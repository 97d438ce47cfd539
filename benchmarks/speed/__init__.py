"""Knovaryn beside its peers, and against its own size."""
