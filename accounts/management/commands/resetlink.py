from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError

from accounts.addresses import owner_of
from accounts.backends import names_for
from accounts.models import User
from accounts.search import player_named
from accounts.services import reset_path
from accounts.text import clean_address


class Command(BaseCommand):
    help = "Prints a link with which a player can choose a new password, once."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("player", nargs="+", help="the player's name or email address")

    def handle(self, *args: Any, player: list[str], **options: Any) -> None:
        login = " ".join(player)
        names = names_for(login)
        if len(names) > 1 and not owner_of(clean_address(login)):
            raise CommandError(f"Several players gave that address, unconfirmed. Name one: {', '.join(names)}.")
        try:
            user = player_named(names[0], User.objects.all())
            link = settings.SITE_URL + reset_path(user)
        except ValidationError as error:
            raise CommandError(error.messages[0]) from None
        where = "" if settings.SITE_URL else " Put the site's address before it, or set NERTZ_URL."
        hours = settings.PASSWORD_RESET_TIMEOUT // 3600
        self.stderr.write(f"Give this to {user} alone. It works once, within {hours} hours.{where}", style_func=str)
        self.stdout.write(link)
