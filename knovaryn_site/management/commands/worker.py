import logging
import os
import signal
import warnings
from argparse import ArgumentParser
from contextlib import suppress
from multiprocessing import current_process
from typing import Any, NoReturn

from billiard import active_children
from celery import signals
from celery.exceptions import SecurityWarning
from django.conf import settings

from knovaryn_site.celery import app, perform
from preference.db import scratch
from preference.management.terminal import ProductCommand, positive
from preference.runs import processes
from preference.runs.dispatcher import Dispatcher


class Command(ProductCommand):
    help = "Start a Celery worker. `serve` starts one for you."

    def add_arguments(self, parser: ArgumentParser) -> None:
        default = max(2, min(processes.cores(), 8))
        parser.add_argument("--processes", type=positive, default=default, help="jobs at once")

    def handle(self, *args: Any, **options: Any) -> None:
        # Pages come first, but not by far, since a vote may wait for a job's lock.
        processes.lower_priority(5)
        processes.end_with_parent()
        scratch.sweep(settings.KNOVARYN_HOME)
        # The pool unlinks its one temporary file at once, but a folder made for it would outlast `stop`.
        current_process()._config["tempdir"] = str(settings.KNOVARYN_HOME)  # type: ignore[attr-defined]
        # Celery's warning to root is about pickled messages; ours are JSON.
        warnings.filterwarnings("ignore", category=SecurityWarning)
        dispatcher = Dispatcher(perform.delay, options["processes"])
        os.environ["CELERY_SKIP_CHECKS"] = "1"  # they would import every page

        def stop(*_: object) -> NoReturn:
            """At once. The jobs go back to the database, and Celery's own shutdown can hang."""
            logging.disable()  # the pool would report each killed process
            with dispatcher.turn:  # also keeps the pool from forking a replacement
                for process in active_children():
                    with suppress(ProcessLookupError):
                        os.kill(process.pid, signal.SIGKILL)
                dispatcher.leave()
                os._exit(0)

        def begin(**_: object) -> None:
            for number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, stop)
            dispatcher.start()

        signals.worker_ready.connect(begin, weak=False)
        worker = app.Worker(
            hostname=dispatcher.name,
            concurrency=options["processes"],
            loglevel="WARNING",
            quiet=True,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        )
        worker.start()
