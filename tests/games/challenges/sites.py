"""Challenges on a running site."""

from games.engine.cards import DECK
from tests.harness.tables import deck

TERMS = {"rounds": 1, "bots": 1, "level": 1, "nertz_size": 5, "hours": 1}
# The entrant's nertz pile goes straight to a foundation, and the bot's spades are at the bottom of its stock.
DEAL = [deck("5S", "4S", "3S", "2S", "AS"), list(reversed(DECK))]
STACK = """
    from datetime import timedelta
    from django.utils import timezone
    from clubs.scope import all_clubs
    from games.models.challenges import Challenge

    with all_clubs():
        closes_at = timezone.now() + timedelta(seconds={seconds})
        Challenge.objects.filter(id="{id}").update(deals=[{deal}], closes_at=closes_at)
"""


def stack(site, address, seconds=3600):
    """Gives the challenge at this address a deal that takes five moves and a call, and a deadline."""
    site.shell(STACK.format(id=address.split("/")[-2], deal=DEAL, seconds=seconds))
