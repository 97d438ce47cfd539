"""The data folder and the secret key in it."""

import os
import secrets
import stat
import tempfile
from contextlib import suppress
from pathlib import Path

from preference.core.errors import UserError


def private_folder(name: str) -> Path:
    home = Path(name).expanduser().resolve()
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        mode = home.stat().st_mode
        if mode & stat.S_ISVTX:
            raise UserError(f"KNOVARYN_HOME is {home}, which all users share. Name a folder of its own.")
        if mode & 0o077:
            home.chmod(0o700)
    except OSError as error:
        raise UserError(f"KNOVARYN_HOME is {home}, which can't be used: {error.strerror}.") from None
    return home


def secret_key(home: Path) -> str:
    path = home / "secret_key"
    if not path.exists():
        # A link appears whole or not at all, so processes that start together agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=home) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.link(draft.name, path)
    return path.read_text()
