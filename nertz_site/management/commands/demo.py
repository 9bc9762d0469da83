from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.db.models import Q

from accounts.models import User
from nertz_site.demo import fill_site
from nertz_site.demo.sample import Sample
from nertz_site.serving import preflight

MOST_MATCHES = 2000


class Command(BaseCommand):
    help = "Fills an empty site with sample players, clubs and simulated matches, so that every page can be looked at."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--matches", type=int, default=50, help="how many to simulate (default: 50)")

    def handle(self, *, matches: int, **options: Any) -> None:
        if not 10 <= matches <= MOST_MATCHES:
            raise CommandError(f"--matches must be from 10 to {MOST_MATCHES}, not {matches}.")
        preflight.prepare_database()
        # An administrator, or a guest who only looked in, does not make a site real.
        real = Q(has_played=True) | Q(is_guest=False, is_superuser=False)
        if User.objects.filter(real, is_sample=False).exists():
            raise CommandError("This site has real players, so it gets no samples. Set NERTZ_DATA_DIR to a new folder.")
        if User.objects.filter(is_sample=True).exists():
            raise CommandError("This site has its samples already.")
        fill_site(Sample(matches), self.stdout.write)
        self.stdout.write("Done. Nobody can log in as a sample player: run `nertz serve`, and sign up.")
