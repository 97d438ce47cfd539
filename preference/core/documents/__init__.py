"""From a user's file to one clean text and its spans."""

from importlib import import_module
from pathlib import PurePath

from preference.core import limits
from preference.core.documents.blocks import Outline
from preference.core.documents.clutter import without_clutter
from preference.core.documents.language import language_of
from preference.core.documents.passages import lay_out
from preference.core.errors import UserError
from preference.core.spans import ParsedDocument

# suffix -> the module whose `read` takes it (imported on use), and the largest file
READERS = {
    ".md": ("markdown", limits.TEXT_BYTES),
    ".markdown": ("markdown", limits.TEXT_BYTES),
    ".mdx": ("markdown", limits.TEXT_BYTES),
    ".txt": ("plain", limits.TEXT_BYTES),
    ".html": ("html", limits.TEXT_BYTES),
    ".htm": ("html", limits.TEXT_BYTES),
    ".pdf": ("pdf", limits.DOCUMENT_BYTES),
    ".docx": ("word", limits.DOCUMENT_BYTES),
}
SUFFIXES = tuple(READERS)


def read_document(name: str, data: bytes) -> ParsedDocument:
    """Raises `UserError` with the cause, and without the file's name, if there is nothing to read."""
    path = PurePath(name)
    if path.suffix.lower() not in READERS:
        raise UserError(f"This kind of file can't be read. Use one of: {', '.join(SUFFIXES)}.")
    reader, largest = READERS[path.suffix.lower()]
    limits.check_size(len(data), largest)
    if not data or data.isspace():
        raise UserError("The file is empty.")
    outline: Outline = import_module(f"{__name__}.{reader}").read(data)
    text, spans = lay_out(without_clutter(outline.blocks))
    if not spans:
        raise UserError("The file has no sentences, lists or tables to ask about.")
    return ParsedDocument(outline.title[:200] or path.stem, text, language_of(spans), spans)
