"""What a player does at a table from outside its socket: sitting, leaving, and the host's commands.

Each may also raise LogGone or StoreUnavailable. Call these in the club's scope.
"""

from collections.abc import Sequence
from functools import partial

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, gettext_noop

from accounts.models import User
from clubs.permissions import Visitor
from games.live import decide
from games.live import protocol as p
from games.live import table as live
from games.live.entries import BotSet, Removed
from games.live.protocol import Denied, Refusal
from games.models import Table
from games.services import archive, logs, table_names
from games.services.access import require_player, why_cannot_sit
from games.services.rooms import door, regulars
from games.services.tables import person_of

UNAVAILABLE = gettext_lazy("We can’t reach the tables right now. Please try again in a moment.")
SENTENCES: dict[Refusal, str] = {
    Denied.TABLE_FULL: gettext_noop("Every seat at this table is taken. You can stay and watch."),
    Denied.REMOVED: gettext_noop("You were removed from this table, so you can only watch it."),
    Denied.NOT_HOST: gettext_noop("Only the table’s host can do that."),
    Denied.NOT_NOW: gettext_noop("It’s too late for that. The game has moved on."),
    Denied.LAST_ROUND: gettext_noop("This is the last round, so you can only watch."),
    Denied.NOT_AT_THIS_TABLE: gettext_noop("You can’t do that at this kind of table."),
    Denied.NOT_SEATED: gettext_noop("You don’t have a seat at this table."),
    Denied.NO_SUCH_SEAT: gettext_noop("That seat has changed. Please look again."),
    Denied.TOO_FEW_PLAYERS: gettext_noop("A match needs two players. Invite a friend, or add a bot."),
    Denied.TOO_FEW_DECKS: gettext_noop("A round needs two players, so you can’t sit this one out."),
    Denied.NOT_DEALT_IN_YET: gettext_noop(
        "You have not been dealt in yet. You can leave your seat and take one later."
    ),
    Denied.WRONG_ROUND: gettext_noop("It’s too late for that. The game has moved on."),
    Denied.TOO_MANY_PLAYERS: gettext_noop("That’s not enough seats for everybody here. Remove somebody first."),
}


def sit(table: Table, actor: User) -> None:
    """Sitting down again is harmless."""
    if reason := why_cannot_sit(table, actor):
        raise ValidationError(reason, code="cannot_sit")
    last_time = regulars.last_time_at(table, actor)
    arrival = partial(regulars.sit, person=person_of(actor), partner_id=last_time.partner_id)
    refusal = table_names.submit_arrival(table, actor, arrival)
    raise_for(None if refusal is Denied.ALREADY_SEATED else refusal)
    if refusal is None and last_time.nertz_size:
        logs.submit(table, partial(regulars.give_head_start, user=actor.pk, nertz_size=last_time.nertz_size))
    if table.room:
        door.admit(table.room, [actor.pk])  # now, since their next page shows its link


def leave(table: Table, actor: Visitor) -> None:
    raise_for(logs.submit(table, partial(decide.leave, user=actor.pk)))
    archive.archive_table(table.id)  # now, or the next page would still lead back to it


def sit_out(table: Table, actor: Visitor, out: bool) -> None:
    raise_for(logs.submit(table, partial(decide.sit_out, user=actor.pk, out=out)))


def set_head_starts(table: Table, actor: User, command: p.SetHeadStarts, occupants: Sequence[str]) -> None:
    """`occupants` are the names that the host saw beside the sizes, since seats close up when somebody leaves."""
    require_player(actor, table.club)

    def if_still_there(state: live.Table, at: int) -> decide.Decision:
        decision = decide.host_command(state, at, user=actor.pk, command=command)
        names = [seat.name for seat in state.seats[: len(command.nertz_sizes)]]
        return decision if isinstance(decision, str) or names == list(occupants) else Denied.NO_SUCH_SEAT

    raise_for(logs.submit(table, if_still_there))


def command(table: Table, actor: User, command: p.HostCommand, occupant: str | None = None) -> None:
    """A command about a seat names its user or `occupant`, since seats close up when somebody leaves."""
    require_player(actor, table.club)

    def if_still_there(state: live.Table, at: int) -> decide.Decision:
        decision = decide.host_command(state, at, user=actor.pk, command=command)
        if not isinstance(command, p.SetBot | p.Remove) or not isinstance(decision, BotSet | Removed):
            return decision
        by_id = isinstance(command, p.Remove) and command.user is not None
        return decision if by_id or state.seats[decision.seat].name == occupant else Denied.NO_SUCH_SEAT

    raise_for(logs.submit(table, if_still_there))


def require_host(table: Table, actor: User) -> None:
    require_player(actor, table.club)
    state, _ = logs.state_of(table)
    raise_for(Denied.NOT_AT_THIS_TABLE if not state.policy.hosted else None)
    raise_for(Denied.NOT_HOST if state.host != actor.pk else None)


def raise_for(refusal: Refusal | None) -> None:
    """The error's code is the reason that the socket gives."""
    if refusal:
        raise ValidationError(_(SENTENCES[refusal]) if refusal in SENTENCES else UNAVAILABLE, code=refusal.value)
