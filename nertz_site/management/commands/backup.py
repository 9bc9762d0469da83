from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError
from django.utils import timezone

from nertz_site.backups import BackupError, write_backup
from nertz_site.serving import preflight

DATED_NAMES = f"nertz-{'[0-9]' * 8}-{'[0-9]' * 6}.backup"


class Command(BaseCommand):
    help = "Writes the site's database and secret key to one file, even while the site runs."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", nargs="?", type=Path, default=Path(), help="a new file, or a folder to make one in")
        parser.add_argument("--keep", type=int, metavar="N", help="then delete all but the folder's N latest backups")

    def handle(self, *, file: Path, keep: int | None, **options: Any) -> None:
        if keep is not None and keep < 1:
            raise CommandError(f"--keep must be at least 1, not {keep}.")
        if keep and not file.is_dir():
            raise CommandError(f"--keep needs a folder, and {file} is not one.")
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
        if keep:
            self.delete_older(file, keep)

    def delete_older(self, newest: Path, keep: int) -> None:
        """Only files with the dated names that this command gives, and never the one that it has just written."""
        others = sorted(set(newest.parent.glob(DATED_NAMES)) - {newest}, reverse=True)
        for old in others[keep - 1 :]:
            try:
                old.unlink()
            except OSError as error:
                raise CommandError(f"Cannot delete {old} ({error.strerror}).") from None
