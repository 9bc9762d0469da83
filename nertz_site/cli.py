"""The `nertz` command: Django's management commands, under this site's settings."""

import os
import sys
from importlib.metadata import version

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, load_command_class

from nertz_site.serving import heap

HELP = """\
Usage: nertz COMMAND [OPTIONS]

  serve            Run the site, and print its address
  worker           Run one Celery worker with its bots (needs REDIS_URL)
  createsuperuser  Make an administrator
  resetlink        Print a password-reset link for a player
  backup           Write the site's database to a file
  restore          Load such a file into an empty site
  demo             Fill an empty site with sample players and matches
  ratings rebuild  Compute ratings and leaderboards again
  replay           Check a match record, and print its scores
  simulate         Let bots play on a virtual clock

`nertz COMMAND --help` describes one. Django's commands work too: `nertz help --commands` lists them all."""

# These need only the engine, so they start without the site's apps, data folder or database.
ENGINE_COMMANDS = {"replay", "simulate"}


def main() -> None:
    heap.collect_rarely()
    try:
        run(["nertz", *sys.argv[1:]])
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)


def run(argv: list[str]) -> None:
    match argv[1:]:
        case [] | ["help" | "--help" | "-h"]:
            print(HELP)
        case ["version" | "--version"]:
            print(version("nertz"))
        case [name, *_] if name in ENGINE_COMMANDS:
            settings.configure()
            command = load_command_class("games", name)
            command.requires_system_checks = []
            command.run_from_argv(argv)
        case _:
            os.environ.setdefault("DJANGO_SETTINGS_MODULE", "nertz_site.settings")
            # Django would hide a mistake in the settings behind "Unknown command".
            settings.INSTALLED_APPS  # noqa: B018
            execute_from_command_line(argv)
