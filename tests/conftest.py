import signal

import pytest

from tests.installation import Installation
from tests.servers import Postgres, Redis

# Started in a script's background, pytest ignores Ctrl-C, and so would every command that it starts.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def installation(tmp_path):
    with Installation(tmp_path) as installed:
        yield installed


@pytest.fixture
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture
def redis():
    with Redis() as server:
        yield server
