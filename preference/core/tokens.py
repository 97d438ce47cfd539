"""A token count that needs no tokenizer and holds for scripts without spaces."""

import string

# A character's first UTF-8 byte tells its script well enough, and bytes are counted at C speed.
_CONTINUATION = bytes(range(0x80, 0xC0))
_LETTERS = (string.ascii_letters + string.digits).encode() + bytes(range(0xC3, 0xE0))  # Latin to Arabic
_MARKS = string.punctuation.encode() + b"\xe2"
_HALVES = b"\xe0\xe1"  # Thai, Lao, Khmer, Burmese and Indic letters: two to a token
_WHOLES = bytes(range(0xE3, 0xF5))  # Chinese, Japanese, Korean and emoji: one each
_LONG_WORD = b"a" * 10


def _table(**classes: bytes) -> bytes:
    kinds = {byte: ord(kind) for kind, members in classes.items() for byte in members}
    return bytes(kinds.get(byte, ord(" ")) for byte in range(256))


_WORD_TABLE = _table(a=_LETTERS)
_SIGN_TABLE = _table(m=_MARKS, h=_HALVES, w=_WHOLES)


def approximate_tokens(text: str) -> int:
    data = b" " + text.encode(errors="replace")
    words = data.translate(_WORD_TABLE, _CONTINUATION)
    signs = data.translate(_SIGN_TABLE, _CONTINUATION)
    marks = signs.count(b"m") - signs.count(b"mm")
    unspaced = 0 if text.isascii() else signs.count(b"w") + (signs.count(b"h") + 1) // 2
    return words.count(b" a") + words.count(_LONG_WORD) + marks + unspaced
