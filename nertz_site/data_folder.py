"""The folder that holds a site's secret key and, standalone, its database and table logs."""

import os
import secrets
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock
from platformdirs import user_data_path


def data_folder() -> Path:
    folder = Path(os.environ.get("NERTZ_DATA_DIR") or user_data_path("nertz", appauthor=False)).expanduser()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise unwritable(folder, error) from None
    return folder.resolve()


def secret_key(folder: Path) -> str:
    """Made once, readable only by its owner."""
    path = folder / "secret_key"
    try:
        with FileLock(folder / "secret_key.lock"):
            if not path.exists() or not path.read_text():
                replace_secret_key(folder, secrets.token_urlsafe(50))
            return path.read_text().strip()
    except OSError as error:
        raise unwritable(folder, error) from None


def replace_secret_key(folder: Path, key: str) -> None:
    path = folder / "secret_key"
    path.touch(mode=0o600)
    path.write_text(key)


def unwritable(folder: Path, error: OSError) -> ImproperlyConfigured:
    return ImproperlyConfigured(
        f"Cannot write to the data folder {folder} ({error.strerror}). "
        "Set NERTZ_DATA_DIR to a folder that you can write to."
    )
