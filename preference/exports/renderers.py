"""Other processes that render a large export's batches. Each of them runs this module."""

import fcntl
import gc
import os
import pickle
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from queue import SimpleQueue
from typing import Any

from preference.db import sql
from preference.exports import rendering
from preference.runs import processes

PROCESSES = 2  # each takes about 40 MB
BATCHES_AHEAD = 8
Request = tuple[str, bytes, bool]  # the arguments of `rendering.of_batch`
Reply = list[tuple[Any, ...]]


def replies(requests: Iterable[Request]) -> Iterator[Reply]:
    """In the order of the requests."""
    with ExitStack() as stack:
        children = [processes.Child(module=__name__, output=subprocess.PIPE) for _ in range(PROCESSES)]
        idle, ahead = SimpleQueue[processes.Child](), deque[Future[Reply]]()
        for child in children:
            idle.put(child)
            stack.callback(child.kill)
        threads = stack.enter_context(ThreadPoolExecutor(PROCESSES))
        for child in children:
            stack.callback(child.process.kill)  # first, so that no thread waits for a reply
        for request in requests:
            ahead.append(threads.submit(_ask, idle, request))
            if len(ahead) > BATCHES_AHEAD:
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()


def _ask(idle: SimpleQueue[processes.Child], request: Request) -> Reply:
    child = idle.get()
    assert child.process.stdin and child.process.stdout
    try:
        pickle.dump(request, child.process.stdin)
        child.process.stdin.flush()
        reply: Reply | Exception = pickle.load(child.process.stdout)
    except (EOFError, BrokenPipeError, pickle.UnpicklingError):
        raise ChildProcessError("A process that made the rows was ended") from None
    finally:
        idle.put(child)
    if isinstance(reply, Exception):
        raise reply
    return reply


def _serve() -> None:
    """Until the pipes close, which they do however the parent ends."""
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    processes.lower_priority(5)  # votes come first
    gc.set_threshold(50_000)
    with suppress(AttributeError, OSError):  # on Linux, a whole reply fits in the pipe
        fcntl.fcntl(sys.stdout, fcntl.F_SETPIPE_SZ, 2**20)
    os.environ["DJANGO_SETTINGS_MODULE"] = "knovaryn_site.settings"
    sql.use_small_cache()
    with suppress(EOFError, pickle.UnpicklingError):
        while request := pickle.load(sys.stdin.buffer):
            try:
                reply: Reply | Exception = rendering.of_batch(*request)
            except Exception as error:
                reply = error
            sys.stdout.buffer.write(pickle.dumps(reply))
            sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve()
