"""A prompt's turns and passages, which stay apart until it is rendered for a trainer or a model."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from preference.core.schemas import Message

# The default layout has no words, so it suits any language.
PROMPT_TEMPLATE = "{passages}\n\n{question}"
PASSAGE_TEMPLATE = "[{number}] {source}\n{text}"
HEADING_SEPARATOR = " > "
_PLACEHOLDER = re.compile(r"\{(\w+)\}")


class Passage(NamedTuple):
    text: str
    title: str = ""  # of its document
    heading: str = ""  # the headings above it, outermost first, joined by HEADING_SEPARATOR

    @property
    def source(self) -> str:
        """Where it is from, as a retriever would say: "Pump manual > Care > Filter"."""
        return _source(self.title, self.heading)


@lru_cache(maxsize=1024)
def _source(title: str, heading: str) -> str:
    return HEADING_SEPARATOR.join(dict.fromkeys(filter(None, [title, *heading.split(HEADING_SEPARATOR)])))


class Prompt(NamedTuple):
    turns: list[Message]  # the question is the last
    passages: tuple[Passage, ...] = ()  # the n-th is cited as [n]
    open_book: bool = True  # false: the trainer gets the turns as they are
    template: str = PROMPT_TEMPLATE
    passage_template: str = PASSAGE_TEMPLATE

    @classmethod
    def given(cls, turns: list[Message], evidence: Sequence[str]) -> "Prompt":
        """From a user's file, whose turns may hold the evidence already."""
        lacking = any(all(text.strip() not in turn["content"] for turn in turns) for text in evidence)
        return cls(turns, tuple(map(Passage, evidence)), lacking)

    @classmethod
    def stored(
        cls, turns: list[Message], texts: Sequence[str] | None, open_book: bool, layout: dict[str, Any] | None
    ) -> "Prompt":
        if not layout:
            return cls(turns, tuple(map(Passage, texts or ())), open_book)
        sources = zip(texts or (), layout["sources"], strict=True)
        return cls(turns, tuple(Passage(text, *of) for text, of in sources), open_book, *layout["templates"])

    @property
    def layout(self) -> dict[str, Any] | None:
        """What `stored` needs besides the texts, if anything."""
        sources, templates = (
            [[p.title, p.heading] for p in self.passages],
            [self.template, self.passage_template],
        )
        plain = templates == [PROMPT_TEMPLATE, PASSAGE_TEMPLATE] and not any(map(any, sources))
        return None if plain else {"sources": sources, "templates": templates}

    @property
    def texts(self) -> tuple[str, ...]:
        return tuple([passage.text for passage in self.passages])

    @property
    def question(self) -> str:
        """The last turn. In a user's file it may open with the numbered passages, which are left out."""
        content = self.turns[-1]["content"] if self.turns else ""
        if self.open_book or not self.passages or not content.startswith("[1] "):
            return content
        ends = [at + len(text) for text in map(str.strip, self.texts) if (at := content.find(text)) >= 0]
        return content[max(ends, default=0) :].lstrip() or content

    def passage_block(self) -> str:
        return "\n\n".join([self._laid_out(n, passage) for n, passage in enumerate(self.passages, 1)])

    def _laid_out(self, number: int, passage: Passage) -> str:
        text, template = passage.text.strip(), self.passage_template
        if template == PASSAGE_TEMPLATE and not passage.title and not passage.heading:
            return f"[{number}] {text}"
        title, heading = passage.title, passage.heading
        return _filled(
            template, number=str(number), source=passage.source, title=title, heading=heading, text=text
        )

    def rendered(self) -> list[Message]:
        """As a trainer sees it."""
        if not self.open_book or not self.passages:
            return self.turns
        *earlier, last = self.turns
        content = _filled(self.template, passages=self.passage_block(), question=last["content"])
        return [*earlier, {"role": last["role"], "content": content}]


def messages_of(turns: dict[str, Any] | None, part: str, text: str) -> list[Message]:
    if turns and part in turns:
        return [{"role": turn["role"], "content": turn["content"]} for turn in turns[part]]
    return [{"role": "user" if part == "prompt" else "assistant", "content": text}]


def _filled(template: str, **values: str) -> str:
    """In one pass, so that braces in the values, and unknown ones in the template, stay text."""
    return "".join([values.get(name, text) for text, name in _parts(template)])


@lru_cache(maxsize=64)
def _parts(template: str) -> list[tuple[str, str]]:
    """Each stretch of a template, with its name if it is a placeholder."""
    pieces = _PLACEHOLDER.split(template)
    return [(f"{{{piece}}}", piece) if n % 2 else (piece, "") for n, piece in enumerate(pieces)]
