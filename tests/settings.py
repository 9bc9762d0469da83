"""The site's settings, standalone, in a data folder of the test run's own."""

import atexit
import os
import shutil
import tempfile

# A developer's own settings must not reach the tests, least of all their database or mail server.
for name in list(os.environ):
    if name.startswith("NERTZ_") or name in {"REDIS_URL", "DATABASE_URL"}:
        del os.environ[name]
os.environ["NERTZ_DATA_DIR"] = tempfile.mkdtemp(prefix="nertz-test-")
atexit.register(shutil.rmtree, os.environ["NERTZ_DATA_DIR"], ignore_errors=True)

from nertz_site.settings import *  # noqa: E402, F403

# A file, because tests use the database from several threads as the server does.
DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}  # noqa: F405
DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"  # noqa: F405
DATABASES["default"]["CONN_MAX_AGE"] = 0  # noqa: F405  # or idle threads would keep the test database open
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
CELERY_TASK_ALWAYS_EAGER = CELERY_TASK_EAGER_PROPAGATES = True
