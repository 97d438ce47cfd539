import pytest

from tests.installation import Installation
from tests.servers import Postgres, Redis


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
