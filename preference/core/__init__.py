"""Plain Python: everything about pairs that needs no database."""
