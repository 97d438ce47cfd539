"""Whether a port is free, and whether the web app answers on it."""

import socket
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException

from preference.core.errors import UserError


def check_port(host: str, port: int) -> None:
    # The server shares its port among its processes, so it would share it with a second server as well.
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except (OSError, OverflowError) as error:
        raise UserError(f"Can't listen on {host}:{port} ({error}). Choose another with --port.") from None


def answers(host: str, port: int) -> bool:
    with suppress(OSError, HTTPException), closing(HTTPConnection(host, port, timeout=2)) as connection:
        connection.request("GET", "/health/", headers={"Host": "localhost"})
        return connection.getresponse().status == 200
    return False
