from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from clubs.models import Club
from clubs.scope import club_scope
from games.services.ranked import ratings
from games.services.standings import keeping as standings


class Command(BaseCommand):
    help = "Computes ratings and leaderboards again from the stored matches. The site can stay up."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("action", choices=["rebuild"])
        parser.add_argument("--club", metavar="SLUG", help="only this club, as named in its address")

    def handle(self, *args: Any, club: str | None, **options: Any) -> None:
        clubs = Club.objects.filter(slug=club.strip().lower()) if club else Club.objects.order_by("slug")
        if club and not clubs:
            raise CommandError(f"No club has the address /c/{club}/.")
        for each in clubs:
            with club_scope(each):
                matches, players = ratings.rebuild(each)
                standings.rebuild(each)
            self.stdout.write(f"{each.slug}: ranked matches {matches:,}, rated players {players:,}")
