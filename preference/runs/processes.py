"""Child processes that never outlive the command that started them."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing import parent_process
from multiprocessing.process import BaseProcess
from pathlib import Path

GRACE_SECONDS = 2


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def lower_priority(niceness: int) -> None:
    """Call it before `end_with_parent`."""
    os.nice(niceness)
    # Linux shares the processor among sessions first, and a `Child` has one to itself.
    if os.environ.get("KNOVARYN_CHILD"):
        with suppress(OSError):
            Path("/proc/self/autogroup").write_text(str(niceness))


class Child:
    """By default a `knovaryn` command. It has its own process group, so Ctrl-C reaches the parent alone."""

    def __init__(
        self,
        *arguments: str,
        module: str = "knovaryn_site",
        output: int = subprocess.DEVNULL,
        **environment: str,
    ) -> None:
        self.arguments, self.output = (module, *arguments), output
        self.environment = os.environ | environment | {"KNOVARYN_CHILD": "1"}
        self.process = self._start()

    def _start(self) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            [sys.executable, "-P", "-m", *self.arguments],
            stdin=subprocess.PIPE,
            stdout=self.output,
            env=self.environment,
            start_new_session=True,
        )

    @property
    def ended(self) -> bool:
        return self.process.poll() is not None

    def kill(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.communicate()

    def restart(self) -> None:
        self.kill()
        self.process = self._start()


@contextmanager
def stopping(*children: Child) -> Iterator[tuple[Child, ...]]:
    try:
        yield children
    finally:
        for child in children:
            child.process.terminate()
        deadline = time.monotonic() + GRACE_SECONDS
        for child in children:
            with suppress(subprocess.TimeoutExpired):
                child.process.wait(deadline - time.monotonic())
            child.kill()


def end_with_parent() -> None:
    """In a `Child`: the pipe from the parent closes however the parent ends, `kill -9` included."""

    def watch(pipe: int) -> None:
        os.read(pipe, 1)
        os.killpg(0, signal.SIGKILL)

    if os.environ.pop("KNOVARYN_CHILD", None):
        threading.Thread(target=watch, args=[os.dup(0)], daemon=True).start()


def end_with_server() -> None:
    """In a process of the web server, which would otherwise outlive its killed parent and hold the port."""

    def watch(parent: BaseProcess) -> None:
        parent.join()
        os._exit(1)

    if parent := parent_process():
        threading.Thread(target=watch, args=[parent], daemon=True).start()
