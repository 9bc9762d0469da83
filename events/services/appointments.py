"""The players of a table agree on when to play, within their stage's window."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.limits import allow
from accounts.models import User
from clubs.permissions import NotAllowed
from events import timetable
from events.models import Entry, Stage, StageSeat, StageTable, Way
from events.services import notices, opening
from events.services.access import seat_of
from events.services.changes import as_entrant, update
from games.models.inbox import Wording
from games.services.access import require_player
from games.services.challenges.access import apart_from

PROPOSALS_A_DAY = 10  # by one player for one table
HERE_FOR = timedelta(minutes=15)


def default_time_of(stage: Stage) -> datetime:
    """When a table opens whose players agree on nothing: the last time in the window that the clock says so."""
    event, zone = stage.event, stage.event.club.zone
    assert stage.closes_at
    time_of_day = event.default_time or event.series_starts_at.astimezone(zone).time()
    return timetable.last_time_before(stage.closes_at, time_of_day, zone)


def set_time(table: StageTable, when: datetime, *, agreed: bool) -> None:
    remind_at = timetable.next_reminder(when, timezone.now())
    update(table, opens_at=when, agreed=agreed, proposed_at=None, remind_at=remind_at)


def propose(table: StageTable, actor: User, when: datetime) -> None:
    """It takes the place of an earlier proposal. A time that was agreed stands until all accept this one."""
    with _arranging(table, actor) as seat:
        if when != table.proposed_at:
            _check_time(table, when)
            if not allow("event-proposal", (actor.pk, table.pk), PROPOSALS_A_DAY, 86400):
                message = _("You can suggest %(limit)d times a day.")
                raise ValidationError(message, "too_many_proposals", {"limit": PROPOSALS_A_DAY})
            update(table, proposed_at=when)
            table.seats.update(accepted=False)
            _tell_the_others(table, actor, notices.PROPOSED, when)
        update(seat, accepted=True)
        settle(table)


def accept(table: StageTable, actor: User, when: datetime) -> None:
    """`when` is the time that the actor saw, so that an old page can't accept another."""
    with _arranging(table, actor) as seat:
        if table.agreed and when == table.opens_at:
            return
        if when != table.proposed_at:
            raise ValidationError(_("Another time has been suggested since. Please look again."), "other_proposal")
        _check_time(table, when)
        update(seat, accepted=True)
        settle(table)


def come(table: StageTable, actor: User) -> None:
    """The actor would play now. The table opens once all have said so."""
    with _arranging(table, actor) as seat:
        if not (seat.here_until and seat.here_until > timezone.now()) and allow("event-here", seat.pk, 1, 3600):
            _tell_the_others(table, actor, notices.HERE)
        update(seat, here_until=timezone.now() + HERE_FOR)


def settle(table: StageTable) -> bool:
    """Makes the proposed time the table's own, if all who still play have accepted it."""
    when = table.proposed_at
    if when is None or when < timezone.now() or _playing(table).filter(accepted=False).exists():
        return False
    set_time(table, when, agreed=True)
    notices.tell(table.stage.event, opening.playing_at(table), notices.AGREED, when)
    return True


def all_are_here(table: StageTable) -> bool:
    return not _playing(table).exclude(here_until__gt=timezone.now()).exists()


@contextmanager
def _arranging(table: StageTable, actor: User) -> Iterator[StageSeat]:
    event = table.stage.event
    require_player(actor, event.club)
    with as_entrant(event, actor, table):
        seat = seat_of(table, actor)
        if not (seat and seat.entry.is_playing):
            raise NotAllowed(_("Only the players of this table can do that."), "not_at_this_table")
        if event.way != Way.APPOINTMENT or table.state != StageTable.State.SEATED or not table.opens_at:
            raise ValidationError(_("This table isn’t waiting for an appointment."), "no_appointment")
        yield seat
        notices.nudge(opening.entries_at(table))


def _playing(table: StageTable) -> QuerySet[StageSeat]:
    return table.seats.filter(entry__state=Entry.State.ENTERED)


def _check_time(table: StageTable, when: datetime) -> None:
    if when < timezone.now():
        raise ValidationError(_("That time has already passed."), "in_the_past")
    if table.stage.closes_at and when > table.stage.closes_at:
        raise ValidationError(_("That’s after this stage ends. Choose an earlier time."), "after_the_window")


def _tell_the_others(table: StageTable, actor: User, wording: Wording, when: datetime | None = None) -> None:
    untold = apart_from(actor)
    people = [person for entry in opening.playing_at(table) for person in entry.people if person.pk not in untold]
    notices.tell_people(table.stage.event, people, wording, when, actor)
