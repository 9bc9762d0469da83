from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError
from django.utils import timezone

from nertz_site.backups import BackupError, write_backup
from nertz_site.serving import preflight


class Command(BaseCommand):
    help = "Writes the site's database and secret key to one file, even while the site runs."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", nargs="?", type=Path, default=Path(), help="a new file, or a folder to make one in")

    def handle(self, *, file: Path, **options: Any) -> None:
        if file.is_dir():
            file /= f"nertz-{timezone.now():%Y%m%d-%H%M%S}.backup"
        preflight.check_database()
        try:
            rows = write_backup(file)
        except BackupError as error:
            raise CommandError(error) from None
        except DatabaseError as error:
            raise CommandError(f"Cannot read the database ({preflight.first_line(error)}).") from None
        except OSError as error:
            raise CommandError(f"Cannot write {file} ({error.strerror}). Name another file.") from None
        self.stdout.write(f"Wrote {rows} rows to {file}. It holds password hashes and the secret key: keep it private.")
