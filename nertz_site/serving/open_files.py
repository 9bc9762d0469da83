"""Every socket is an open file, and a process that runs out of those fails at everything."""

import logging
import sys
from contextlib import suppress

from django.conf import settings

logger = logging.getLogger(__name__)

# A socket comes with its browser's other connections, and their requests open the database and static files.
FILES_PER_SOCKET = 2
OWN_FILES = 64
MACOS_FILES = 10_240  # what macOS always grants, although it calls its hard limit unlimited
WINDOWS_FILES = 512  # the most that select() watches there


def fit_sockets_to_open_files() -> None:
    """Raises this process's limit as far as it may. If that is too low, the site is full at fewer sockets."""
    files = raise_limit(2 * (settings.MAX_SOCKETS * FILES_PER_SOCKET + OWN_FILES))
    sockets = max(files - OWN_FILES, 0) // FILES_PER_SOCKET
    if sockets < settings.MAX_SOCKETS:
        settings.MAX_SOCKETS = sockets
        if sys.platform != "win32":
            logger.warning(
                "This process may open only %d files, so the site is full at %d sockets. "
                "Raise the hard limit (ulimit -Hn, or LimitNOFILE under systemd), or lower NERTZ_MAX_SOCKETS.",
                files,
                sockets,
            )


def raise_limit(wanted: int) -> int:
    """Returns the limit that now holds."""
    if sys.platform == "win32":
        return WINDOWS_FILES
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    for files in (min(wanted, hard), MACOS_FILES):
        if files > soft:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (files, hard))
                return files
    return soft
