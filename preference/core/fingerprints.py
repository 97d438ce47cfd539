"""One number for all pairs that match apart from case, spacing and the punctuation of sentences."""

import re
import string
import unicodedata

from xxhash import xxh3_64_intdigest

from preference.core.schemas import Message

# Only these. Brackets and symbols such as * / _ < + % carry meaning in code and in sums.
_IGNORED = (string.whitespace + "!\"',-.:;?`").encode()
_LOWER, _ASCII = bytes(range(256)).lower(), bytes(range(128))
_IGNORED_BEYOND_ASCII = re.compile(
    "[\x85\xa0¡«\xad»¿،؛؟۔।॥\u2000-\u202f‹›\u205f\u2060\u3000-\u3002「-』〝-〟・\ufeff！＂＇，－．：；？]"
)
# Where punctuation and case do carry meaning: 1.5, 3:30, -5, .5, !=, and options such as -a and -A.
_LITERAL = re.compile(
    rb"[-.!0-9](?:(?<=\d)\d*(?:[.,:]\d+)*|(?<=!)=|(?<![\w.-].)(?:\d+(?:[.,]\d+)*|(?<=-)[A-Za-z]{1,4}\b))"
)
_INDENTED = re.compile(rb"\n[ \t]+\S\w*")


def fingerprint(prompt: list[Message], chosen: str, rejected: str) -> int:
    """Signed 64 bits. The same pair with its sides swapped has `fingerprint ^ 1`."""
    first, second = _essence(chosen), _essence(rejected)
    if first == second:  # what is otherwise ignored is all that this pair teaches
        first, second = chosen.strip().encode(errors="replace"), rejected.strip().encode(errors="replace")
    swapped = first > second
    parts = [turn["role"].encode() + _essence(turn["content"]) for turn in prompt]
    parts += (second, first) if swapped else (first, second)
    return (xxh3_64_intdigest(b"\0".join(parts)) & ~1 | swapped) - (1 << 63)


def draw_of(fingerprint: int) -> float:
    """A new pair's lot for the audit sample. It comes from the text, so a seed draws the same sample."""
    return (fingerprint >> 1) % 1_000_003 / 1_000_003


def indentation(text: bytes) -> list[bytes]:
    """The start of each indented line but the first."""
    return _INDENTED.findall(text.strip())


def _essence(text: str) -> bytes:
    if text.isascii():
        written = letters = text.encode()
    else:
        written = unicodedata.normalize("NFC", text).replace("−", "-").encode(errors="replace")
        # Often they are a few quotation marks, and looking through the whole text takes far longer.
        others = written.translate(None, _ASCII).decode()
        letters = written if others == others.casefold() else written.decode().casefold().encode()
        for sign in set(_IGNORED_BEYOND_ASCII.findall(others)):
            letters = letters.replace(sign.encode(), b"")
    indents = map(bytes.lower, indentation(written))
    return b" ".join([letters.translate(_LOWER, _IGNORED), *_LITERAL.findall(written), *indents])
