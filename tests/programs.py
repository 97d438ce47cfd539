"""System programs that some tests need."""

import os
import shutil
from pathlib import Path

import pytest


def require(program, package, search=()):
    """The program's path. Without it the test skips, or fails in CI, with the line that installs it."""
    folders = [str(folder) for pattern in search for folder in sorted(Path("/").glob(pattern), reverse=True)]
    if path := shutil.which(program, path=os.pathsep.join([*folders, os.environ["PATH"]])):
        return path
    message = f"{program} is missing. Install it with: sudo apt-get install {package}"
    return pytest.fail(message) if os.environ.get("CI") else pytest.skip(message)
