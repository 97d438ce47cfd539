import pytest

from preference import projects
from tests.app.building import Person


@pytest.fixture
def db(transactional_db):
    """Real commits, since jobs renew their leases from other threads."""


@pytest.fixture
def project(db):
    return projects.create("docs")


@pytest.fixture
def lead(project):
    return Person("lead", project, "lead")


@pytest.fixture
def first(project):
    return Person("first", project)


@pytest.fixture
def second(project):
    return Person("second", project)
