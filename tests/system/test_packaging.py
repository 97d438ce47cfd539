"""Each way to install gives a whole product. The dependencies are borrowed, so that it takes seconds."""

import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
from itertools import chain

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.installation import PASSWORD, ROOT
from tests.programs import require
from tests.system.work import Visitor


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def clone(tmp_path):
    git, clone = require("git", "git"), tmp_path / "clone"
    shutil.copytree(ROOT, clone, ignore=shutil.ignore_patterns(".git", ".venv*", ".*_cache", "__pycache__"))
    run(git, "init", cwd=clone)
    run(git, "add", ".", cwd=clone)
    settings = ["-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    run(git, *settings, "commit", "-m", "Add all", cwd=clone)
    return clone


def built_wheel(clone):
    """By way of the source archive, as `build` does it."""
    run(sys.executable, "-m", "build", "--no-isolation", cwd=clone)
    return next(clone.glob("dist/*.whl"))


@pytest.mark.parametrize(
    "source",
    [lambda clone: ".", built_wheel, lambda clone: f"git+file://{clone}"],
    ids=["folder", "wheel", "git"],
)
def test_installed_command_serves_the_demo_without_the_checkout(installation, clone, tmp_path, source):
    prefix = tmp_path / "environment"
    venv.create(prefix, symlinks=True)
    (packages,) = prefix.glob("lib/*/site-packages")
    # A folder named in a .pth file has its own .pth files ignored, the editable install's among them.
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    options = ["--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed"]
    run(prefix / "bin/python", "-m", "pip", "install", *options, source(clone), cwd=clone)
    shutil.rmtree(clone)
    where = run(prefix / "bin/python", "-c", "import review; print(review.__file__)", cwd=tmp_path)
    assert where.startswith(str(packages))

    installation.command = [prefix / "bin/knovaryn"]
    installation.serve("--demo")
    visitor, link = Visitor(installation.url), installation.setup_url.removeprefix(installation.url)
    visitor.open(link)
    visitor.submit(link, {"username": "ada", "password1": PASSWORD, "password2": PASSWORD})
    assert "data-card" in visitor.open("/projects/demo/review/").text
    for name in ("knovaryn.css", "review.js"):
        assert visitor.open(f"/static/{name}").content == (ROOT / "static" / name).read_bytes()


def test_lock_pins_every_dependency_and_names_no_address():
    lock = (ROOT / "requirements.lock").read_text()
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    lines = [line for line in lock.splitlines() if not line.startswith("#")]
    pins = {pin.name: next(iter(pin.specifier)).version for pin in map(Requirement, lines)}
    for wanted in map(
        Requirement, chain(project["dependencies"], *project["optional-dependencies"].values())
    ):
        pin = pins.get(canonicalize_name(wanted.name))
        assert pin and pin in wanted.specifier, f"run `make lock` for {wanted}"
    assert "://" not in lock
