import pytest

from preference.core.endpoints import client
from tests.scripted_server import scripted_server


@pytest.fixture
def model_server(monkeypatch):
    monkeypatch.setattr(client, "PAUSES", (0, 0))
    with scripted_server() as server:
        yield server
