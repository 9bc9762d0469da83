"""Really played and archived matches, for any test that has the database."""

from datetime import timedelta

from django.utils import timezone

from clubs.scope import club_scope
from games.bots.profile import Profile
from games.engine.rules import Rules
from games.kinds import KINDS
from games.models import Match
from games.services.simulated import simulate, store
from games.services.tables import Setup

QUICK = Rules(nertz_size=5, max_rounds=1)


def played_log(users, kind="casual", *, levels=None, bots=(), rules=QUICK, when=None, seed="0"):
    """Seats go to `users`, who play at `levels`, and then to `bots`, which are levels too. Levels 10 and 1 settle
    who wins. The same seed gives the same match."""
    players = dict(zip(users, map(Profile, levels or [6] * len(users)), strict=True))
    setup = Setup(rules=rules, bots=[Profile(level) for level in bots], seed=seed)
    return simulate(KINDS[kind], players, setup, when or timezone.now() - timedelta(hours=1))


def stored_match(club, users, kind="casual", public=True, **options):
    """Takes the options of `played_log`. The archive's signals are sent as usual."""
    return stored_log(club, played_log(users, kind, **options), public)


def stored_log(club, log, public=True):
    """For a log that a test has cut short or added to."""
    table = store(club, log, public=public)
    with club_scope(club):
        return Match.objects.select_related("club", "table").get(table=table)
