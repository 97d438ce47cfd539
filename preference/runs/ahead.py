"""Making the next item of an iterator in another process, while this one works on the last."""

import gc
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, Any, TypeVar

from preference.core.errors import UserError
from preference.runs import processes

T = TypeVar("T")


@contextmanager
def reading(call: Callable[[], Iterator[T]]) -> Iterator[Iterator[T]]:
    """The items of `call()`, which must pickle and need no Django. A `UserError` is raised in its turn."""
    with processes.stopping(child := processes.Child(module=__name__, output=subprocess.PIPE)):
        assert child.process.stdin and child.process.stdout
        _send(call, child.process.stdin)
        yield _received(child.process.stdout)


def _send(value: object, pipe: IO[bytes]) -> None:
    pipe.write(pickle.dumps(value))  # whole, so that the other side doesn't wait while it is made
    pipe.flush()


def _received(pipe: IO[bytes]) -> Iterator[Any]:
    while True:
        try:
            item = pickle.load(pipe)
        except (EOFError, pickle.UnpicklingError):
            raise ChildProcessError("The process that read the file ended early") from None
        if isinstance(item, StopIteration):
            return
        if isinstance(item, UserError):
            raise item
        yield item


def _serve() -> None:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # it ends quietly if the parent was killed
    gc.set_threshold(50_000)  # as in every command
    call, pipe = pickle.load(sys.stdin.buffer), sys.stdout.buffer
    processes.end_with_parent()
    try:
        for item in call():
            _send(item, pipe)
        _send(StopIteration(), pipe)
    except UserError as error:
        _send(error, pipe)


if __name__ == "__main__":
    _serve()
