"""An export's files. Other threads sum, compress and store them while the rows are made."""

import hashlib
import io
import os
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from django.db import Error, connections

from preference.db import sql
from preference.db.locks import writing
from preference.models import Job, StoredFile
from preference.runs import files, jobs

CHUNKS_UNDER_WAY = 6


class Output:
    """With a folder, the files are written there too."""

    def __init__(self, job: Job, folder: Path | None, stack: ExitStack) -> None:
        self._job, self.folder = job, folder
        self._stack, self._files = stack, dict[str, io.BufferedWriter]()
        self.sinks: dict[str, _Sink] = {}
        self._storing, self._packing = (stack.enter_context(ThreadPoolExecutor(1)) for _ in range(2))
        self._storing.submit(sql.use_small_cache)
        stack.callback(self._storing.submit, connections.close_all)
        self._under_way = deque[Future[None]]()

    def file(self, name: str) -> IO[bytes]:
        if name not in self._files:
            copy = self._stack.enter_context((self.folder / name).open("wb")) if self.folder else None
            with writing(self._job.run.project_id):
                jobs.still_wanted(self._job)  # or it could join the files that a later attempt has finished
                stored = self._job.run.files.create(name=name)
            self.sinks[name] = self._stack.enter_context(_Sink(self, stored, copy))
            self._files[name] = io.BufferedWriter(self.sinks[name], files.CHUNK_BYTES)
        return self._files[name]

    def send(self, sink: "_Sink", data: bytes) -> None:
        frame = self._packing.submit(sink.packed, data)
        self._under_way.append(self._storing.submit(lambda: files.append(sink.stored, frame.result())))
        self._wait(CHUNKS_UNDER_WAY)

    def flush(self) -> None:
        for file in self._files.values():
            file.flush()

    def finish(self) -> list[StoredFile]:
        """Waits until all that was written is stored, and in the folder. The caller saves the sizes."""
        self.flush()
        self._wait(0)
        return [sink.stored for sink in self.sinks.values()]

    def checksums(self) -> dict[str, str]:
        self.finish()
        return {name: sink.checksum.hexdigest() for name, sink in sorted(self.sinks.items())}

    def _wait(self, until: int) -> None:
        while len(self._under_way) > until:
            self._under_way.popleft().result()


class _Sink(io.RawIOBase):
    def __init__(self, output: Output, stored: StoredFile, copy: IO[bytes] | None) -> None:
        self.output, self.stored, self.copy, self.checksum = output, stored, copy, hashlib.sha256()

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.output.send(self, chunk := bytes(data[: files.CHUNK_BYTES]))
        return len(chunk)

    def packed(self, data: bytes) -> bytes:
        self.checksum.update(data)
        if self.copy:
            self.copy.write(data)
            self.copy.flush()
            if hasattr(os, "posix_fadvise"):
                # To the disk now. Gigabytes that went there at once would hold up the commits of votes.
                os.posix_fadvise(self.copy.fileno(), self.stored.size, len(data), os.POSIX_FADV_DONTNEED)
        self.stored.size += len(data)
        return files.compressed(data)


@contextmanager
def opened(job: Job, folder: Path | None) -> Iterator[Output]:
    """If the block fails or is interrupted, none of its files stays stored."""
    with ExitStack() as stack:
        output = Output(job, folder, stack)
        try:
            yield output
        except (Exception, KeyboardInterrupt):
            with suppress(OSError):
                stack.close()
            with suppress(Error):
                for sink in output.sinks.values():
                    files.discard(job.run, sink.stored.pk)
            raise
