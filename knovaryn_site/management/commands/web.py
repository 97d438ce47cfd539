import socket
from argparse import ArgumentParser
from typing import Any

from django.db import connection
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from preference import processes
from preference.core.errors import UserError
from preference.terminal import ProductCommand, positive


class Command(ProductCommand):
    help = "Start the web app without a worker."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=positive, default=8000)
        parser.add_argument("--processes", type=positive, default=min(processes.cores(), 4))

    def handle(self, *args: Any, **options: Any) -> None:
        processes.end_with_parent()
        check_port(options["host"], options["port"])
        connection.close()
        Granian(
            "knovaryn_site.wsgi:application",
            address=options["host"],
            port=options["port"],
            interface=Interfaces.WSGI,
            workers=options["processes"],
            blocking_threads=4,
            log_level=LogLevels.error,
            respawn_failed_workers=True,
            workers_kill_timeout=2,
        ).serve()


def check_port(host: str, port: int) -> None:
    # The server shares its port among its processes, so it would share it with a second server as well.
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except (OSError, OverflowError) as error:
        raise UserError(f"Can't listen on {host}:{port} ({error}). Choose another with --port.") from None
