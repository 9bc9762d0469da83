import gzip
import os
import zlib
from pathlib import Path
from typing import Any

import msgspec
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError

from nertz_site.backups import BackupError, restore_backup
from nertz_site.data_folder import replace_secret_key
from nertz_site.serving import preflight

DAMAGE = (gzip.BadGzipFile, EOFError, zlib.error, msgspec.DecodeError, KeyError, ValidationError)


class Command(BaseCommand):
    help = "Loads a backup into a site that has no accounts yet, on SQLite or PostgreSQL, whichever it came from."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="a file that `nertz backup` wrote")

    def handle(self, *, file: Path, **options: Any) -> None:
        preflight.check_data_folder()
        preflight.check_database()
        try:
            with preflight.sole_use_of_data_folder():
                header, rows = restore_backup(file)
        except BackupError as error:
            raise CommandError(error) from None
        except DAMAGE:
            raise CommandError(f"{file} is damaged, or is not a Nertz backup. Nothing was restored.") from None
        except DatabaseError as error:
            raise CommandError(f"The database refused ({preflight.first_line(error)}). Nothing was restored.") from None
        except OSError as error:
            raise CommandError(f"Cannot read {file} ({error.strerror}).") from None
        replace_secret_key(settings.DATA_DIR, header.secret_key)
        preflight.prepare_database()
        self.stdout.write(f"Restored {rows} rows from {file}.")
        if os.environ.get("NERTZ_SECRET_KEY") not in (None, "", header.secret_key):
            self.stdout.write("NERTZ_SECRET_KEY is not the backup's key. Unset it, or everybody will be logged out.")
