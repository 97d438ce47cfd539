"""Getting a frozen export out of the database: as a folder or as a zip stream."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from preference.core.errors import UserError
from preference.db import scratch
from preference.models import Export
from preference.runs import files


def check_folder(out: Path) -> None:
    # As a path, hf://me/x has lost one of its slashes.
    if address := re.match(r"([a-z][a-z0-9]+):/(?:datasets/)?(.*)", out.as_posix()):
        repository = address[2] if address[1] == "hf" else "USER/NAME"
        raise UserError(
            "--out takes a folder on this machine. To put that on the Hugging Face Hub, then run: "
            f"hf upload {repository} FOLDER --repo-type dataset --private"
        )
    if out.is_dir():
        scratch.sweep(out)
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise UserError(f"{out} already exists and is not an empty folder. Name a new one.")


@contextmanager
def new_folder(out: Path) -> Iterator[Path]:
    """Yields a folder to fill. That becomes `out`, whole or not at all."""
    # An empty folder that is there may be a mount point or somebody's working folder, so it isn't replaced.
    existed = out.is_dir()
    try:
        with scratch.folder(next(filter(Path.exists, (out, *out.absolute().parents)))) as staging:
            yield staging
            if existed:
                if any(path.name != staging.name for path in out.iterdir()):
                    raise UserError(f"{out} is no longer empty. Name a new folder.")
                for path in list(staging.iterdir()):
                    path.rename(out / path.name)
            else:
                out.parent.mkdir(parents=True, exist_ok=True)
                staging.rename(out)
    except OSError as error:
        raise UserError(f"Can't write {out}: {error.strerror}. Nothing was written.") from None


def write_files(export: Export, folder: Path) -> None:
    for file in export.run.files.all():
        with (folder / file.name).open("wb") as target:
            target.writelines(files.read(file))


class _Pipe(io.RawIOBase):
    """Can't seek, so that zipfile writes each byte once, in order."""

    def __init__(self) -> None:
        self.pieces: list[bytes] = []

    def write(self, data: Any) -> int:
        self.pieces.append(bytes(data))
        return len(data)

    def drained(self) -> bytes:
        data, self.pieces = b"".join(self.pieces), []
        return data


def zipped(export: Export) -> Iterator[bytes]:
    """Uncompressed and dated by the run, so the bytes depend on no library's version."""
    pipe = _Pipe()
    with zipfile.ZipFile(pipe, "w") as archive:
        for file in list(export.run.files.order_by("pk")):
            entry = zipfile.ZipInfo(file.name, export.run.created_at.timetuple()[:6])
            entry.file_size, entry.external_attr = file.size, 0o644 << 16
            with archive.open(entry, "w") as member:
                for data in files.read(file):
                    member.write(data)
                    yield pipe.drained()
    yield pipe.drained()


def download(export: Export) -> StreamingHttpResponse:
    name = f"{export.run.project.name}-{export.format}-{export.run_id}.zip"
    headers = {"Content-Disposition": content_disposition_header(True, name) or ""}
    return StreamingHttpResponse(zipped(export), content_type="application/zip", headers=headers)


def delete(export: Export) -> None:
    export.delete()
    files.discard(export.run)
    export.run.delete()
