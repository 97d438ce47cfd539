"""A pair's text as the filters' patterns read it."""

import unicodedata

from preference.core.pairs import PairText

_INVISIBLE = (0xAD, *range(0x200B, 0x2010), *range(0x202A, 0x202F), *range(0x2060, 0x2065), 0xFEFF)
_REPLACED = dict.fromkeys(map(chr, _INVISIBLE), "") | {"’": "'", "ʼ": "'"}


def plain(text: str) -> bytes:
    """Text for patterns: full-width forms, curly apostrophes and invisible characters hide nothing."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
        for character, replacement in _REPLACED.items():
            if character in text:
                text = text.replace(character, replacement)
    return text.encode(errors="replace").strip()


def any_of(*patterns: str) -> str:
    """Any of these in any letter case. A space stands for any white space."""
    return "(?i:" + "|".join(patterns).replace(" ?", r"\s*").replace(" ", r"\s+") + ")"


class ScannedPair:
    """A pair made `plain` once for all filters."""

    __slots__ = ("chosen", "messages", "pair", "rejected", "turns", "visible")

    def __init__(self, pair: PairText) -> None:
        self.pair = pair
        self.chosen = plain(pair.chosen)
        self.rejected = plain(pair.rejected)
        self.messages = pair.prompt.rendered()
        self.turns = [plain(turn["content"]) for turn in self.messages]
        self.visible = b"\n\n".join([*self.turns, self.chosen, self.rejected])
