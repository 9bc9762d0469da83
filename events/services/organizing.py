"""What the organizer does to the stages and their tables."""

from datetime import datetime

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from events.acts import Act
from events.models import Entry, Event, Stage, StageSeat, StageTable, Way
from events.services import appointments, dates, draw, entries, notices, opening, planning, same_deal
from events.services.changes import as_organizer, audit, update
from events.services.plan import check_start
from games.live import decide
from games.live.store import LogGone
from games.services import logs


def seat_stage(stage: Stage, actor: User) -> None:
    """Draws the next stage's tables ahead of its start, so that they can be announced, swapped and marked."""
    with as_organizer(stage.event, actor, stage):
        if stage.state == Stage.State.PENDING:
            field = _require_can_begin(stage)
            if alone := draw.left_alone(stage, field):
                raise draw.alone_error(alone)
            draw.seat(stage, field)
            notices.nudge(field)


def start_stage(stage: Stage, actor: User) -> None:
    """Now. If the organizer has been asked about somebody who is alone, that entrant goes unopposed."""
    with as_organizer(event := stage.event, actor, stage):
        if stage.has_begun:
            return
        field, now = _require_can_begin(stage), timezone.now()
        if stage.alone and stage.alone == draw.left_alone(stage, field):
            if not draw.can_go_unopposed(stage, field):
                raise draw.alone_error(stage.alone)
            draw.seat(stage, field)
        starts_at = min(stage.starts_at or now, now)  # One that is overdue makes up for its delay as it begins.
        if stage.number == 1:
            dates.repeat(event)  # while it still has the time that it was planned for
            update(event, starts_at=starts_at)
        update(stage, starts_at=starts_at, remind_at=None)


def reschedule(stage: Stage, actor: User, starts_at: datetime) -> None:
    with as_organizer(event := stage.event, actor, stage):
        if stage.has_begun:
            raise ValidationError(_("This stage has already begun."), "stage_begun")
        if starts_at == dates.announced_start(stage):
            return
        audit(event, actor, Act.RESCHEDULED, stage)
        if stage.number == 1 and event.state == Event.State.UPCOMING:
            planning.move_start(event, starts_at)
            return
        check_start(starts_at)
        earlier, later = event.stages.filter(number__lt=stage.number), event.stages.filter(number__gt=stage.number)
        if earlier.filter(starts_at__gte=starts_at).exists() or later.filter(starts_at__lte=starts_at).exists():
            raise ValidationError(_("Choose a time between the stage before and the stage after."), "out_of_order")
        dates.set_start(stage, starts_at)
        notices.tell(event, entries.expected(event), notices.MOVED, starts_at)


def swap(stage: Stage, actor: User, one: Entry, other: Entry) -> None:
    """Tables that have opened, and not started, open anew."""
    with as_organizer(event := stage.event, actor, stage):
        seats = list(StageSeat.objects.filter(table__stage=stage, entry__in=[one, other]).select_related("entry"))
        if len({seat.table_id for seat in seats}) != 2:
            raise ValidationError(_("Choose two entrants at different tables."), "not_two_tables")
        first, second = seats
        for seat, to in [(first, second.table), (second, first.table)]:
            _require_can_sit(seat.entry, real_cards=to.real_cards)
        _call_back(first.table, second.table)
        first_entry, second_entry = first.entry, second.entry
        update(first, entry=second_entry)
        update(second, entry=first_entry)
        for table in (first.table, second.table):
            _arrange_anew(table)
        audit(event, actor, Act.SWAPPED, stage, note=f"{first.table.number} ↔ {second.table.number}")


def mark_real_cards(table: StageTable, actor: User, real_cards: bool) -> None:
    """For this stage only."""
    with as_organizer(event := table.stage.event, actor, table):
        if table.real_cards == real_cards:
            return
        if event.way == Way.SAME_DEAL:
            raise ValidationError(_("The same deal can’t be played with real cards."), "not_on_the_same_deal")
        for entry in opening.entries_at(table):
            _require_can_sit(entry, real_cards=real_cards)
        _call_back(table)
        update(table, real_cards=real_cards)
        _arrange_anew(table)


def last_round(table: StageTable, actor: User) -> None:
    """Makes a slow table's current round its last. A table that everybody has left ends as it stands."""
    with as_organizer(event := table.stage.event, actor, table):
        if not _wind_up(table):
            raise ValidationError(_("This table isn’t playing online right now."), "not_playing")
        if not table.cut_short:
            update(table, cut_short=True)
            audit(event, actor, Act.CUT_SHORT, table)


def end_window(stage: Stage, actor: User) -> None:
    """Ends a matchday on the same deal before its time."""
    with as_organizer(event := stage.event, actor, stage):
        if stage.challenge is None:
            raise ValidationError(_("Only a matchday on the same deal can be ended early."), "not_same_deal")
        if stage.challenge.is_open:
            same_deal.end_now(stage)
            audit(event, actor, Act.ENDED_STAGE, stage)


def _wind_up(table: StageTable) -> bool:
    """Says whether the table had a match to shorten."""
    if table.table is None or table.is_finished:
        return False
    try:
        return not logs.submit(table.table, decide.wind_up)
    except LogGone:
        return False


def _require_can_begin(stage: Stage) -> list[Entry]:
    if stage.event.stages.filter(number__lt=stage.number).exclude(state=Stage.State.FINISHED).exists():
        raise ValidationError(_("The stage before this one hasn’t finished."), "not_next_stage")
    field = draw.field_of(stage)
    if len(field) < 2 and stage.number == 1:
        raise ValidationError(_("An event needs at least two entrants."), "too_few_entrants")
    return field


def _require_can_sit(entry: Entry, *, real_cards: bool) -> None:
    if not (real_cards or entry.user_id):
        raise ValidationError(_("An entrant with no account can only play with real cards."), "no_account")


def _call_back(*tables: StageTable) -> None:
    """If one starts just after another was closed, the closed one opens again, like a match that was lost."""
    if not all(map(opening.has_not_started, tables)) or not all(map(opening.call_back, tables)):
        raise ValidationError(_("It’s too late for that: the table has started."), "table_started")


def _arrange_anew(table: StageTable) -> None:
    """What was agreed does not bind a new player."""
    stage, now = table.stage, timezone.now()
    if stage.state == Stage.State.RUNNING:
        by_appointment = stage.event.way == Way.APPOINTMENT and not table.real_cards
        when = max(appointments.default_time_of(stage), now) if by_appointment else now
        appointments.set_time(table, when, agreed=False)
        table.seats.update(accepted=False, here_until=None)
        if by_appointment:
            notices.tell(stage.event, opening.playing_at(table), notices.ARRANGE, when)
    notices.nudge(opening.entries_at(table))
