"""What a given file is to a project: new, a new version, or something that it has already."""

from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

from preference.core.documents import read_document
from preference.core.errors import UserError
from preference.core.versions import MOST, Text, kept_in_place
from preference.documents.given import GivenFile
from preference.documents.storing import READER_VERSION, Reading, find
from preference.documents.versions import Namesakes, text_of
from preference.models import Document, Project


@dataclass
class NewFile:
    file: GivenFile
    file_hash: str
    reading: Reading | None = None  # None: `stored` is these bytes, as they are read today
    stored: Document | None = None  # the same file or text, perhaps as it used to be read
    replaces: list[Document] = field(default_factory=list)
    namesake: Document | None = None  # in use, and too unlike it to be replaced


def recognise(
    project: Project, namesakes: Namesakes, file: GivenFile, data: bytes, replaces: Document | None
) -> NewFile:
    """The slow part of adding a file. Raises `UserError` if it can't be read or isn't to be used."""
    new_file = NewFile(file, sha256(data).hexdigest())
    stored = find(project, "file_hash", new_file.file_hash)
    if not stored or stored.reader_version != READER_VERSION:
        new_file.reading = Reading.of(read_document(file.name, data))
        text = Text(new_file.reading.parsed.title, new_file.reading.parsed.text)
        stored = (
            find(project, "text_hash", new_file.reading.text_hash)
            or stored
            # The first release hashed the text alone.
            or find(project, "text_hash", sha256(text.body.encode()).hexdigest())
        )
        if not stored:
            if earlier := replaces or namesakes.earlier_version(file, text):
                new_file.replaces.append(earlier)
            else:
                new_file.namesake = next((d for d in namesakes.candidates(file) if not d.withdrawn), None)
            return new_file

    new_file.stored, latest = stored, stored.latest_version()
    if replaces:
        _check_replacement(replaces, stored, latest)
        new_file.replaces.append(replaces)
        return new_file
    _check_usable(namesakes, file, stored, latest)
    namesakes.taken.add(latest.pk)
    if namesakes.in_place(file) and (earlier := namesakes.earlier_version(file, text_of(stored))):
        new_file.replaces.append(earlier)
    return new_file


def _check_replacement(old: Document, stored: Document, latest: Document) -> None:
    if latest != old.latest_version() and kept_in_place(text_of(old), text_of(stored)) <= MOST:
        raise UserError(
            f"The project has this file already, as {stored.name}, and it is no version of {old.name}. "
            "Nothing was replaced."
        )


def _check_usable(namesakes: Namesakes, file: GivenFile, stored: Document, latest: Document) -> None:
    """A folder that is added every night must not undo what a lead did."""
    if latest.withdrawn and not latest.absent:
        raise UserError("It was withdrawn. Restore it to use it again.")
    if stored == latest:
        return
    renamed = file.file_name != latest.file_name and file.path != latest.path
    uploaded_over = file.is_local and not Path(latest.path).is_absolute()
    if renamed or uploaded_over or namesakes.is_spoken_for(latest, file):
        raise UserError(f"It was replaced by {latest.name}. Restore it to use it in that one's place.")
