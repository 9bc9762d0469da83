import json
import logging
import sys

import pytest

from nertz_site.logs import JsonFormatter, PlainFormatter


def record(message, exc_info=None):
    return logging.LogRecord("django.request", logging.ERROR, "", 0, "%s", (message,), exc_info)


def test_a_record_is_one_line_of_json_whatever_it_holds():
    try:
        raise OSError("no answer from redis://:hunter2@redis/0")
    except OSError:
        [line] = JsonFormatter().format(record('two\n"lines"', sys.exc_info())).splitlines()
    assert json.loads(line)["message"] == 'two\n"lines"'
    assert "no answer from redis://***@redis/0" in json.loads(line)["traceback"]


@pytest.mark.parametrize("formatter", [JsonFormatter, PlainFormatter])
@pytest.mark.parametrize(
    "text",
    [
        "postgres://ann:hunter2@db/nertz",
        "/password/reset/key/1-hunter2/",
        "/confirm-email/hunter2/",
        "/clubs/join/aunts/hunter2/",
    ],
)
def test_secrets_are_blanked(formatter, text):
    line = formatter().format(record(f"Failed: {text}"))
    assert "Failed: " in line
    assert "hunter2" not in line
