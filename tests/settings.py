"""The product's own settings, in a throwaway data folder. `make test-postgres` sets TEST_DATABASE_URL."""

import atexit
import os
import shutil
import tempfile

# Variables that point at somebody's real installation must not reach a test.
for name in ("REDIS_URL", "KNOVARYN_URL", "KNOVARYN_SECRET_KEY", "KNOVARYN_PROXIES"):
    os.environ.pop(name, None)
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")
os.environ["KNOVARYN_HOME"] = tempfile.mkdtemp(prefix="knovaryn-tests-")
atexit.register(shutil.rmtree, os.environ["KNOVARYN_HOME"], ignore_errors=True)

from knovaryn_site.settings import *  # noqa: F403
from knovaryn_site.settings import DATABASES, KNOVARYN_HOME

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, because threads share it in the tests of concurrency.
    DATABASES["default"]["TEST"] = {"NAME": KNOVARYN_HOME / "test.sqlite3"}
SECRET_KEY = "for tests only"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
