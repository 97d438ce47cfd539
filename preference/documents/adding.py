"""Adding files to a project: as new documents, as new versions, or as what it has already."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path, PurePosixPath

from django.contrib.auth.models import User

from preference.core.errors import UserError
from preference.db import sql
from preference.db.locks import writing
from preference.documents import storing, withdrawals
from preference.documents.given import GivenFile, Listing, has_left
from preference.documents.names import Names
from preference.documents.new_files import NewFile, recognise
from preference.documents.reports import Added, Change, Problem
from preference.documents.versions import Namesakes
from preference.models import Document, Project

DOCUMENTS_A_TRANSACTION = 100
Progress = Callable[[int, int], None]  # files done, of how many


def add(
    project: Project,
    given: Sequence[GivenFile],
    *,
    exclude: Sequence[str] = (),
    sync: Sequence[str] = (),
    replaces: Document | None = None,
    by: User | None = None,
    progress: Progress = lambda done, total: None,
) -> Added:
    """Read and store files. One that can't be read is named with its cause, and the others go on.

    `sync` has the paths of folders, whose documents are withdrawn if they have left.
    """
    withdrawals.settle(project)
    storing.remember_likenesses(project)
    addition = _Addition(project, Listing(given, exclude))
    for new_files in sql.batches(addition.read(replaces, progress), DOCUMENTS_A_TRANSACTION):
        with writing(project.pk):
            addition.store(new_files)
    if sync:
        with writing(project.pk):
            addition.withdraw_absent(sync)
    moved = withdrawals.settle(project, by)
    addition.report.changes = [Change(d.name, cause, moved[d.pk]) for d, cause in addition.changed.items()]
    return addition.report


class _Addition:
    def __init__(self, project: Project, listing: Listing) -> None:
        self.project, self.listing, self.names = project, listing, Names(project, listing)
        self.hash_at = {path: file_hash for _, path, file_hash in listing.files}
        self.to_come = len(listing.files)
        self.report = Added()
        self.changed: dict[Document, str] = {}
        self.former_folders: set[str] = set()

    def read(self, replaces: Document | None, progress: Progress) -> Iterator[NewFile]:
        namesakes = Namesakes(self.project, self.listing)
        for done, (file, data) in enumerate(self.listing.contents()):
            progress(done, len(self.listing.files))
            self.to_come = max(0, self.to_come - 1)
            try:
                yield recognise(self.project, namesakes, file, data, replaces)
            except UserError as error:
                self.report.problems.append(Problem(file.name, str(error)))
        self.report.problems += [Problem(file.name, why) for file, why in self.listing.unreadable.items()]

    def store(self, new_files: Sequence[NewFile]) -> None:
        new = []
        for new_file in new_files:
            document = new_file.stored
            if reading := new_file.reading:
                # An earlier file of this batch, or another command, may have brought the same text.
                document = storing.find(self.project, "text_hash", reading.text_hash)
            if document:
                self._take_again(new_file, document)
            elif reading:
                new.append((self._create(new_file, reading), reading))
        storing.store_spans(self.project, new, self.to_come)

    def _create(self, new_file: NewFile, reading: storing.Reading) -> Document:
        file, earlier = new_file.file, [*filter(None, [new_file.stored]), *new_file.replaces]
        keeps_name = earlier and earlier[0].file_name == file.file_name
        name = earlier[0].name if keeps_name else self.names.take(file)
        document = storing.create(self.project, reading, name, file.path, new_file.file_hash)
        self.report.ids.append(document.pk)
        self.report.added += not new_file.stored
        self.report.left_out.update(reading.parsed.left_out)
        if earlier:
            withdrawals.put_in_use(document, earlier)
            self.changed[document] = _replacing(document, new_file.replaces) or "was read again, more exactly"
        elif new_file.namesake:
            self.report.kept_apart[name] = new_file.namesake.name
        return document

    def _take_again(self, new_file: NewFile, document: Document) -> None:
        document.refresh_from_db(fields=["withdrawn", "replaced_by", "path", "name"])
        self.report.ids.append(document.pk)
        replaced = [old for old in new_file.replaces if old != document]
        if replaced or document.withdrawn:
            back = "is back at an earlier version" if document.replaced_by_id else "is back in its folder"
            self.changed[document] = back if document.withdrawn else _replacing(document, replaced)
            withdrawals.put_in_use(document, replaced)
        else:
            self.report.already_there.append(new_file.file.name)
        self._follow(document, new_file.file)
        document.reader_version = storing.READER_VERSION
        document.save(update_fields=["name", "path", "reader_version"])

    def _follow(self, document: Document, file: GivenFile) -> None:
        """Note where a document's file is now, if it is no longer where it was."""
        if not file.is_local or document.path == file.path:
            return
        overwritten = self.hash_at.get(document.path, document.file_hash) != document.file_hash
        if document in self.changed or overwritten or has_left(document.path):
            if document.path.endswith(f"/{file.name}"):
                self.former_folders.add(document.path.removesuffix(f"/{file.name}"))
            if not file.path.endswith(f"/{document.name}"):
                document.name = self.names.take(file, freed=document.name)
            document.path = file.path

    def withdraw_absent(self, folders: Sequence[str]) -> None:
        """A file that is excluded or can't be read has not left. One that is now another document has."""
        listing, given = self.listing, set(self.report.ids)
        live = list(self.project.documents.filter(withdrawn=False).defer("text"))
        skipped = {problem.file for problem in self.report.problems}
        staying = {path for name, path, _ in listing.files if name in skipped}
        staying |= listing.excluded | {file.path for file in listing.unreadable}
        for document in live:
            above = {document.path, *map(str, PurePosixPath(document.path).parents)}
            if document.pk in given or above & staying:
                continue
            # A hidden file was given by its own path, and a folder doesn't list it.
            unlisted = document.path not in self.hash_at and Path(document.path).is_file()
            if (above & set(folders) and not unlisted) or (
                above & self.former_folders and has_left(document.path)
            ):
                withdrawals.take_out_of_use(document, absent=True)
                self.changed[document] = "has left its folder and is withdrawn"


def _replacing(document: Document, earlier: Sequence[Document]) -> str:
    if not earlier:
        return ""
    return (
        "replaces its earlier version" if earlier[0].name == document.name else f"replaces {earlier[0].name}"
    )
