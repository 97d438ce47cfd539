"""Streaming files into and out of the database."""

import math
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import IO

import pyzstd
from django.db import connection
from django.utils import timezone

from preference.core.errors import UserError
from preference.db import sql
from preference.db.locks import writing_in_bulk
from preference.models import FileChunk, Run, StoredFile
from preference.runs import jobs

CHUNK_BYTES = 2 * 2**20  # votes on SQLite wait while one is stored
UPLOAD_JOB = "upload"  # fails the run unless each chunk renews its lease
COMPRESSION: dict[int, int] = {pyzstd.CParameter.compressionLevel: 1, pyzstd.CParameter.checksumFlag: 1}


def store(run: Run, name: str, source: IO[bytes], at_most: float = math.inf) -> StoredFile:
    """A transaction for each chunk, so that a large file keeps nobody from voting."""
    file = run.files.create(name=name)

    def next_frame() -> bytes:
        data = source.read(CHUNK_BYTES) if file.size < at_most else b""
        file.size += len(data)
        return data and compressed(data)

    with ThreadPoolExecutor(1) as other_core:
        ahead = other_core.submit(next_frame)
        while frame := ahead.result():
            ahead = other_core.submit(next_frame)
            with writing_in_bulk(run.project_id):
                run.jobs.filter(kind=UPLOAD_JOB).update(due_at=timezone.now() + jobs.LEASE)
            append(file, frame)
    file.save(update_fields=["size"])
    return file


def compressed(data: bytes) -> bytes:
    return pyzstd.compress(data, COMPRESSION)


def append(file: StoredFile, frame: bytes) -> None:
    if connection.vendor == "postgresql":
        # Nobody reads a file before it is whole, so votes needn't wait. INSERT would send it as hex.
        copying = "COPY preference_filechunk (file_id, data) FROM STDIN (FORMAT binary)"
        with connection.cursor() as cursor, connection.wrap_database_errors, cursor.copy(copying) as copy:
            copy.set_types(["bigint", "bytea"])
            copy.write_row((file.pk, frame))
    else:
        with writing_in_bulk(file.run.project_id):
            sql.insert(FileChunk, ("file_id", "data"), [(file.pk, frame)])


def read(file: StoredFile) -> Iterator[bytes]:
    size = 0
    for pk in list(file.chunks.order_by("pk").values_list("pk", flat=True)):
        for frame in FileChunk.objects.filter(pk=pk).values_list("data", flat=True):
            data = pyzstd.decompress(frame)
            size += len(data)
            yield data
    if size != file.size:
        raise UserError(f"{file.name} was deleted while it was being read.")


def discard(run: Run, *file_ids: int) -> None:
    """The given files of the run, or all of them."""
    files = run.files.filter(pk__in=file_ids) if file_ids else run.files.all()
    for chunks in sql.batches(list(FileChunk.objects.filter(file__in=files).values_list("pk", flat=True)), 8):
        with writing_in_bulk(run.project_id):
            FileChunk.objects.filter(pk__in=chunks).delete()
    files.delete()
