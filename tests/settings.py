"""The product's own settings, in a throwaway data folder. Set DATABASE_URL to test on PostgreSQL."""

import atexit
import os
import shutil
import tempfile

os.environ["KNOVARYN_HOME"] = tempfile.mkdtemp(prefix="knovaryn-tests-")
os.environ.pop("REDIS_URL", None)
atexit.register(shutil.rmtree, os.environ["KNOVARYN_HOME"], ignore_errors=True)

from knovaryn_site.settings import *  # noqa: F403
from knovaryn_site.settings import DATABASES, KNOVARYN_HOME

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, because threads share it in the tests of concurrency.
    DATABASES["default"]["TEST"] = {"NAME": KNOVARYN_HOME / "test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
