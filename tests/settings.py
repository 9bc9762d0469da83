"""The site's settings, standalone, in a data folder of the test run's own."""

import atexit
import os
import shutil
import tempfile

os.environ["NERTZ_DATA_DIR"] = tempfile.mkdtemp(prefix="nertz-test-")
atexit.register(shutil.rmtree, os.environ["NERTZ_DATA_DIR"], ignore_errors=True)
for name in ("REDIS_URL", "DATABASE_URL"):
    os.environ.pop(name, None)

from nertz_site.settings import *  # noqa: E402, F403

# A file, because tests use the database from several threads as the server does.
DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}  # noqa: F405
DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"  # noqa: F405
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
