import pytest

from tests.installation import Installation
from tests.system.work import SHORT_LEASE


@pytest.fixture
def installation(tmp_path):
    with Installation(tmp_path, **SHORT_LEASE) as installed:
        yield installed
