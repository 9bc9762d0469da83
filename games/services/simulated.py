"""A match that bots play on a virtual clock in the players' names, stored like any other."""

from collections.abc import Sequence
from datetime import datetime

from django.db import transaction

from accounts.models import User
from clubs.models import Club
from clubs.scope import club_scope
from games.bots.profile import Profile, name_for
from games.engine.rules import Rules
from games.live.entries import Entry, NamedBot, Opened, Person
from games.live.history import history
from games.live.protocol import Kind
from games.live.simulation import Actor, play_match
from games.models import Table
from games.services.archive import archive_history


def simulate(
    levels: dict[User, int], bots: Sequence[int], rules: Rules, kind: Kind, when: datetime, seed: str
) -> list[Entry]:
    """The log of a match between players of these levels, in this order, and then bots of those."""
    names = [str(user) for user in levels]
    cast: list[Actor | NamedBot] = [Actor(Person(user.pk, str(user)), Profile(level)) for user, level in levels.items()]
    for profile in map(Profile, bots):
        names.append(name_for(profile, names))
        cast.append(NamedBot(names[-1], profile))
    return play_match(cast, rules, seed, kind=kind, at=int(when.timestamp() * 1000))


@transaction.atomic
def store(club: Club, log: Sequence[Entry]) -> Table:
    opened = log[0]
    assert isinstance(opened, Opened)
    with club_scope(club):
        table = Table.objects.create(club=club, kind=opened.kind, size=opened.size)
        archive_history(table, history(log))
    return table
