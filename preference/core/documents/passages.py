"""From blocks to the document's text, and the spans in it that are fit for a prompt."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from preference.core import limits
from preference.core.documents.blocks import Block, Kind
from preference.core.documents.sentences import (
    introduces,
    is_finished,
    is_wordy,
    reads_as_sentence,
    split_sentences,
    weight,
)
from preference.core.spans import Span, SpanKind

SHORTEST = 30  # below this, a passage says too little to ask about
SHORT = 250  # a passage under this joins its neighbour
LONG = 700
LONGEST = 1400  # one sentence, item or row may run over LONG, but not over this
PARAGRAPH_ITEM = 170  # bullets of this average length are paragraphs in all but name
ADDRESS = re.compile(r"(?:\w@[\w.-]{1,60}|://\S{1,200})>?(?: \([^()]{1,20}\))?$")


class Passage(NamedTuple):
    text: str
    kind: SpanKind | None  # None: part of the text, but no span
    page: int | None


def lay_out(blocks: list[Block]) -> tuple[str, list[Span]]:
    parts: list[str] = []
    spans: list[Span] = []
    seen: set[str] = set()
    offset, heading = 0, ""
    for is_heading, run in groupby(blocks, lambda block: block.kind is Kind.HEADING):
        if is_heading:
            passages = [Passage(block.text, None, block.page) for block in run]
            heading = passages[-1].text[:200]
        else:
            passages = _merged(_section(list(run)))
        for text, kind, page in passages:
            shortest = SHORTEST // 2 if kind is SpanKind.WARNING else SHORTEST
            if kind and shortest <= weight(text) <= LONGEST and text not in seen:
                seen.add(text)
                spans.append(Span(offset, offset + len(text), text, kind, heading, page))
            parts.append(text)
            offset += len(text) + 2
            limits.check_size(offset, limits.TEXT_CHARACTERS, "Its text")
    return "\n\n".join(parts), spans


def _section(blocks: list[Block]) -> Iterator[Passage]:
    lead_in = ""
    runs = [(kind, list(run)) for kind, run in groupby(blocks, lambda block: block.kind)]
    for index, (kind, run) in enumerate(runs):
        following = runs[index + 1][0] if index + 1 < len(runs) else None
        if kind is Kind.ITEM:
            yield from _list(lead_in, run)
        elif kind is Kind.TABLE:
            for block in run:
                yield from _table(block.text or lead_in, block)
                lead_in = ""
        elif kind is Kind.WARNING:
            yield from _warnings(run)
        elif kind is Kind.ASIDE:
            yield from (Passage(block.text, None, block.page) for block in run)
        lead_in = ""
        if kind is Kind.PARAGRAPH:
            if following in (Kind.ITEM, Kind.TABLE) and introduces(run[-1].text):
                run[-1].text, lead_in = _with_lead_in(run[-1].text)
            for block in run:
                yield from _prose(block.text, block.page)


def _with_lead_in(text: str) -> tuple[str, str]:
    """The text without its last sentence, and that sentence, which heads every part of a list or table."""
    *before, last = split_sentences(text)
    return ("".join(before).strip(), last) if weight(last) < LONG else (text, "")


def _prose(text: str, page: int | None, kind: SpanKind = SpanKind.PROSE) -> Iterator[Passage]:
    sentences = split_sentences(text)
    last = sentences[-1]
    # A sentence that ends in a colon points at code or a figure, which no span holds.
    whole = is_finished(last) or reads_as_sentence(last) or kind is SpanKind.WARNING
    loose_end = "" if whole and not introduces(last) else sentences.pop()
    pieces = [piece for sentence in sentences for piece in _within_limit(sentence)]
    for group in _even_groups(pieces):
        passage = "".join(group).strip()
        yield Passage(passage, kind if is_wordy(passage) else None, page)
    yield Passage(loose_end, None, page)


def _within_limit(sentence: str) -> list[str]:
    """Thai and unpunctuated transcripts have no full stops, so spaces must do."""
    return [sentence] if weight(sentence) <= LONGEST else [f"{word} " for word in sentence.split()]


def _even_groups(parts: Sequence[str], room: int = LONG) -> Iterator[Sequence[str]]:
    """Neighbouring parts, in groups of about the same size that fit the room."""
    sizes = [weight(part) + 1 for part in parts]
    left = sum(sizes)
    start = filled = 0
    for index, size in enumerate(sizes):
        target = left / -(-left // room)
        if filled and (filled + size > room or filled + size / 2 > target):
            yield parts[start:index]
            start, left, filled = index, left - filled, 0
        filled += size
    if filled:
        yield parts[start:]


def _warnings(blocks: list[Block]) -> Iterator[Passage]:
    for index, block in enumerate(blocks):
        if introduces(block.text) and index + 1 < len(blocks):
            blocks[index + 1].text = f"{block.text} {blocks[index + 1].text.rstrip(':')}"
        else:
            yield from _prose(block.text, block.page, SpanKind.WARNING)


def _list(lead_in: str, blocks: list[Block]) -> Iterator[Passage]:
    """A list whose items may have items of their own: short ones fold in, long ones follow as a list."""
    families: list[list[Block]] = []
    for block in blocks:
        if families and block.level > families[-1][0].level:
            families[-1].append(block)
        else:
            families.append([block])
    items: list[Block] = []
    for parent, *children in families:
        folded = _folded([parent.text, *(child.text for child in children)])
        restarts = items and (parent.number == 1 or (parent.number is None) != (items[-1].number is None))
        if restarts or (children and weight(folded) > LONG / 2):
            yield from _flat_list(lead_in, items)
            lead_in, items = "", []
        if children and weight(folded) > LONG / 2:
            before, last = _with_lead_in(parent.text)
            yield from _prose(before, parent.page)
            yield from _list(last, children)
        else:
            parent.text = folded
            items.append(parent)
    yield from _flat_list(lead_in, items)


def _folded(texts: list[str]) -> str:
    parts = [texts[0]]
    for index, text in enumerate(texts[1:]):
        punctuated = is_finished(texts[index]) or texts[index].endswith((":", "：", ",", ";"))
        parts += [" " if punctuated else "; " if index else ": ", text]
    return "".join(parts)


def _flat_list(lead_in: str, items: list[Block]) -> Iterator[Passage]:
    bulleted = all(item.number is None for item in items)
    size = sum(weight(item.text) for item in items)
    tips = bulleted and not lead_in and 2 * sum(is_finished(item.text) for item in items) > len(items)
    if len(items) < 2 or tips or size > PARAGRAPH_ITEM * len(items) * (1 if bulleted else 3):
        yield Passage(lead_in, None, None)
        for item in items:
            yield from _prose(item.text, item.page)
        return
    lines = [f"{'-' if bulleted else f'{item.number}.'} {_without_pointer(item.text)}" for item in items]
    head = [lead_in] if lead_in else []
    done = 0
    for group in _even_groups(lines, max(LONG - weight(lead_in), SHORT)):
        text = "\n".join([*head, *group])
        wordy = is_wordy(" ".join([*head, *(line.partition(" ")[2] for line in group)]))
        directory = 2 * sum(ADDRESS.search(line) is not None for line in group) > len(group)
        yield Passage(text, SpanKind.LIST if wordy and not directory else None, items[done].page)
        done += len(group)


def _without_pointer(text: str) -> str:
    return "".join(split_sentences(text)[:-1]).strip() or text.rstrip(":：") if introduces(text) else text


def _table(caption: str, block: Block) -> Iterator[Passage]:
    rows = [row for row in block.rows if any(row)]
    width = max(map(len, rows), default=0)
    # Merged cells are repeated, so a small file can hold a vast table.
    size = len(rows) * width + sum(len(cell) for row in rows for cell in row)
    limits.check_size(size, limits.TEXT_CHARACTERS, "A table's text")
    if len(rows) > 2 and width > 1 and len({cell for cell in rows[0] if cell}) == 1 and rows[0][0]:
        caption = rows.pop(0)[0]  # a title across the top
    filled = {column for row in rows for column, cell in enumerate(row) if cell}
    if len(rows) < 2 or len(filled) < 2:
        yield Passage(caption, None, block.page)
        for cell in (cell for row in rows for cell in dict.fromkeys(row)):
            yield from _prose(cell, block.page)
        return
    columns = sorted(filled)
    header, *body = (_pipe_row([row[c] if c < len(row) else "" for c in columns]) for row in rows)
    head = [*([caption] if caption else []), header, _pipe_row(["---"] * len(columns))]
    room = LONG - weight("\n".join(head))
    if room < -LONG / 2:
        yield Passage("\n".join([*head, *body]), None, block.page)
        return
    for group in _even_groups(body, max(room, SHORT)):
        yield Passage("\n".join([*head, *group]), SpanKind.TABLE, block.page)


def _pipe_row(cells: list[str]) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def _merged(passages: Iterator[Passage]) -> list[Passage]:
    merged: list[Passage] = []
    for passage in passages:
        if not passage.text:
            continue
        if merged and passage.kind is merged[-1].kind and passage.kind in (SpanKind.PROSE, SpanKind.WARNING):
            sizes = weight(merged[-1].text), weight(passage.text)
            if min(sizes) < SHORT and sum(sizes) < LONG and merged[-1].page == passage.page:
                merged[-1] = merged[-1]._replace(text=f"{merged[-1].text}\n{passage.text}")
                continue
        merged.append(passage)
    return merged
