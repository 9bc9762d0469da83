"""Those whose seats were kept for a room's next match, and who have not come to it yet."""

from functools import partial

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from accounts.models import User
from games.engine.rules import MIN_SEATS
from games.live import decide
from games.live import protocol as p
from games.live.entries import Person
from games.models import Table
from games.services import logs, seats

ON_THEIR_WAY_MS = 15_000  # how long pages may take to move on to the next table


def not_here_yet(table: Table, viewer: User) -> list[Person]:
    if table.number == 1:
        return []
    state, _ = logs.state_of(table)
    unseen = [one.person for one in state.sitters if not one.connection and one.away_since == state.opened.at]
    return [person for person in unseen if person.id != viewer.pk and state.stage == "waiting"]


def start(table: Table, actor: User) -> None:
    """Starts without them, or somebody who has gone to bed would lose a match that they never saw."""
    if missing := not_here_yet(table, actor):
        seats.require_host(table, actor)
        state, now = logs.state_of(table)
        if now - state.opened.at < ON_THEIR_WAY_MS:
            raise ValidationError(_("The others are on their way. Give them a moment."), code="on_their_way")
        if (
            sum(not all(one in missing for one in seat.occupants) or not seat.person for seat in state.seats)
            < MIN_SEATS
        ):
            seats.raise_for(p.Denied.TOO_FEW_PLAYERS)
        for person in missing:
            logs.submit(table, partial(decide.leave, user=person.id))
    seats.command(table, actor, p.Start())
