"""A match that bots play on a virtual clock in the players' names, stored like any other."""

from collections.abc import Sequence
from datetime import datetime

from django.db import transaction
from msgspec.structs import replace

from accounts.models import User
from clubs.models import Club
from clubs.scope import club_scope
from games.bots.profile import Profile
from games.kinds import Kind
from games.live.entries import Entry, Opened
from games.live.history import history
from games.live.simulation import steps_from
from games.models import Table
from games.services.archive import archive_history
from games.services.tables import Setup, first_entry


def simulate(kind: Kind, players: dict[User, Profile], setup: Setup, when: datetime) -> list[Entry]:
    """The log of a match between these players, who play like those bots, and the setup's own bots."""
    first = first_entry(kind, list(players), replace(setup, auto_start=True), int(when.timestamp() * 1000))
    return [entry for entry, _ in steps_from(first, [*players.values(), *setup.bots])]


@transaction.atomic
def store(club: Club, log: Sequence[Entry], *, public: bool = False) -> Table:
    opened = log[0]
    assert isinstance(opened, Opened)
    with club_scope(club):
        table = Table.objects.create(club=club, kind_name=opened.kind, size=opened.size, public=public)
        archive_history(table, history(log))
    return table
