"""Short stable hashes, sized for a database integer."""

from xxhash import xxh3_64_intdigest


def digest(*parts: str) -> int:
    """A signed 64-bit hash that is the same on every machine."""
    return xxh3_64_intdigest("\x1f".join(parts).encode()) - (1 << 63)
