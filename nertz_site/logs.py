"""Log lines as JSON, one object a line, for a log collector."""

import json
import logging
import re
from datetime import UTC, datetime

SECRETS = re.compile(
    r"""(?<=://)[^/\s@]*:[^/\s]*(?=@)      # the user and password in a URL
      | (?<=/reset/key/)[^/\s]+            # keys in the links that the site mails
      | (?<=/confirm-email/)[^/\s]+
      | (?<=/accounts/move/)[^/\s]+
      | (?<=/clubs/join/)\S+
    """,
    re.VERBOSE,
)


def without_secrets(text: str) -> str:
    return SECRETS.sub("***", text)


class PlainFormatter(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("{asctime} {levelname} {name}: {message}", style="{")

    def format(self, record: logging.LogRecord) -> str:
        return without_secrets(super().format(record))


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "process": record.process,
            "message": without_secrets(record.getMessage()),
        }
        if record.exc_info:
            line["traceback"] = without_secrets(self.formatException(record.exc_info))
        return json.dumps(line)
