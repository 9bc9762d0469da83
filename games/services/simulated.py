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
from games.live.entries import Entry, NamedBot, Opened
from games.live.history import history
from games.live.simulation import steps_from
from games.models import Table
from games.services import logs
from games.services.archive import archive_history
from games.services.tables import Setup, first_entry


def simulate(kind: Kind, players: dict[User, Profile], setup: Setup, when: datetime) -> list[Entry]:
    """The log of a match between these players, who play like those bots, and the setup's own bots."""
    first = first_entry(kind, list(players), replace(setup, auto_start=True), int(when.timestamp() * 1000))
    return [entry for entry, _ in steps_from(first, [*players.values(), *setup.bots])]


def play_out(table: Table, profiles: Sequence[Profile], when: datetime | None = None) -> None:
    """Plays a real table's match from its start, with these profiles at its people's seats. Its own log is dropped."""
    state, now = logs.state_of(table)
    players = [seat.person or NamedBot(seat.name, seat.bot or Profile()) for seat in state.seats]
    first = replace(
        state.opened,
        at=int(when.timestamp() * 1000) if when else now,
        players=tuple(players),
        size=len(players),
        head_starts=tuple(seat.nertz_size for seat in state.seats),
    )
    own = iter(profiles)
    seats = [player.profile if isinstance(player, NamedBot) else next(own) for player in players]
    archive_history(table, history([entry for entry, _ in steps_from(first, seats)]))
    logs.discard(table.id)


@transaction.atomic
def store(club: Club, log: Sequence[Entry], *, public: bool = False) -> Table:
    opened = log[0]
    assert isinstance(opened, Opened)
    with club_scope(club):
        table = Table.objects.create(club=club, kind_name=opened.kind, size=opened.size, public=public)
        archive_history(table, history(log))
    return table
