"""Moves events on. What is due follows from the rows alone, so a run that is missed or made twice does no harm.

Each step is one short transaction under the event's lock, which is what makes it happen exactly once.
"""

from datetime import timedelta

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from clubs.scope import all_clubs, club_scope
from events import timetable
from events.models import Entry, Event, Format, Stage, StageTable, Way
from events.services import (
    appointments,
    dates,
    departures,
    draw,
    gathering,
    notices,
    opening,
    planning,
    results,
    same_deal,
)
from events.services.changes import locked, show, update
from games.models import Table
from games.services import news

TIME_TO_ANSWER = timedelta(minutes=10)  # for the organizer, when somebody is left alone
NEVER_STARTED = timedelta(days=1)  # after its time, an event that waits for its organizer is canceled


def due_events() -> set[str]:
    """The ids of the events that may have something to do, in every club."""
    now, state = timezone.now(), StageTable.State
    with all_clubs():
        unfinished = StageTable.objects.filter(state__in=[state.SEATED, state.OPEN, state.PLAYING])
        tables = unfinished.filter(
            Q(state=state.SEATED, opens_at__lte=now)
            | Q(state=state.OPEN, ready_by__lte=now)
            | Q(remind_at__lte=now)
            | Q(table__status=Table.Status.FINISHED)
            | Q(stage__challenge__closes_at__lte=now)
            | Q(state=state.PLAYING, real_cards=True, pad=None)
        )
        waiting = Stage.objects.filter(state__in=[Stage.State.PENDING, Stage.State.SEATED]).filter(
            Q(starts_at__lte=now) | Q(remind_at__lte=now) | Q(number=1, event__starts_at__lte=now - NEVER_STARTED)
        )
        earlier = Stage.objects.filter(event=OuterRef("event"), number__lt=OuterRef("number"))
        waiting = waiting.exclude(Exists(earlier.exclude(state=Stage.State.FINISHED)))
        played = Stage.objects.filter(~Exists(unfinished.filter(stage=OuterRef("pk"))), state=Stage.State.RUNNING)
        return {
            *tables.values_list("stage__event", flat=True),
            *StageTable.objects.filter(pad_changed=True).values_list("stage__event", flat=True),
            *waiting.values_list("event", flat=True),
            *played.values_list("event", flat=True),
        }


def advance(event_id: str) -> None:
    """Does all that is due. Any number of workers may do this at once."""
    with all_clubs():
        event = Event.objects.select_related("club").filter(pk=event_id).first()
    if event:
        with club_scope(event.club):
            while _step(event):
                pass


def _step(event: Event) -> bool:
    with locked(event):
        if moved := _read_a_pad(event) or _move_on(event):
            show(event)
        return moved


def _read_a_pad(event: Event) -> bool:
    """Also of a stage that is long over, since a pad can be corrected."""
    changed = StageTable.objects.filter(stage__event=event, pad_changed=True)
    if table := changed.select_related("stage").first():
        table.stage.event = event
        results.read_pad(table)
    return bool(table)


def _move_on(event: Event) -> bool:
    stage = None if event.is_over else event.stages.exclude(state=Stage.State.FINISHED).first()
    if stage is None:
        return False
    if event.club.closed:
        planning.call_off(event)
        return True
    if stage.state != Stage.State.RUNNING:
        return _remind_of_stage(stage) or _begin(stage)
    tables = list(stage.tables.exclude(state=StageTable.State.FINISHED).select_related("table"))
    if not tables:
        _finish_stage(stage)
        return True
    tables.sort(key=lambda table: table.state != StageTable.State.SEATED)  # so that opening them comes first
    return any(map(_tend, tables))


def _begin(stage: Stage) -> bool:
    event, now = stage.event, timezone.now()
    if stage.starts_at is None and stage.number == 1 and now >= event.starts_at + NEVER_STARTED:
        _cancel(event, too_few=len(draw.field_of(stage)) < 2)
        return True
    if stage.starts_at is None or now < stage.starts_at:
        return False
    if not stage.asked_at:
        departures.withdraw_the_shut_out(event)
        stage.refresh_from_db(fields=["state"])
    field = draw.field_of(stage)
    if len(field) < 2:
        _go_without(stage)
        return True
    if stage.state == Stage.State.PENDING:
        alone = draw.left_alone(stage, field)
        if alone and not (_has_no_answer(stage) and draw.can_go_unopposed(stage, field)):
            return _ask_about(stage, alone)
        draw.seat(stage, field)
    _run(stage)
    return True


def _has_no_answer(stage: Stage) -> bool:
    return stage.asked_at is not None and timezone.now() >= stage.asked_at + TIME_TO_ANSWER


def _ask_about(stage: Stage, alone: Entry) -> bool:
    if stage.alone_id == alone.pk:
        return False
    update(stage, alone=alone, asked_at=timezone.now())
    notices.tell_organizer(stage.event, notices.ALONE)
    return True


def _go_without(stage: Stage) -> None:
    """Fewer than two are left. A league's players may be back for its next matchday."""
    event = stage.event
    stage.tables.all().delete()
    if stage.number == 1:
        _cancel(event, too_few=True)
    elif event.format == Format.LEAGUE:
        _finish_stage(stage)
    else:
        _finish_event(event)


def _cancel(event: Event, *, too_few: bool) -> None:
    planning.call_off(event, too_few=too_few)
    dates.repeat(event)


def _run(stage: Stage) -> None:
    """Gives each table its time. They then open one by one."""
    event = stage.event
    assert stage.starts_at
    dates.make_up_for_delay(stage)
    update(stage, state=Stage.State.RUNNING, remind_at=None)
    if event.state == Event.State.UPCOMING:
        update(event, state=Event.State.RUNNING)
        dates.repeat(event)
    news.tell_club(event.club_id, "events")
    stage.tables.update(opens_at=stage.starts_at)
    if event.way == Way.APPOINTMENT:
        for table in stage.tables.all():
            if not table.real_cards:
                appointments.set_time(table, appointments.default_time_of(stage), agreed=False)
                notices.tell(event, opening.playing_at(table), notices.ARRANGE, table.opens_at)


def _tend(table: StageTable) -> bool:
    """Does the first thing that is due at a table, and says whether there was one."""
    if table.table and not table.table.is_running:
        results.read_match(table)
        return True
    if table.remind_at and table.remind_at <= timezone.now():
        _remind_of_table(table)
        return True
    if table.state == StageTable.State.SEATED or (table.real_cards and not table.pad_id):
        return _open(table)
    if table.state == StageTable.State.OPEN:
        return gathering.tend(table)
    return bool(table.stage.challenge_id) and same_deal.tend(table)


def _open(table: StageTable) -> bool:
    assert table.opens_at
    if timezone.now() < table.opens_at and not appointments.all_are_here(table):
        return appointments.settle(table)  # whoever had not accepted may have withdrawn
    if table.stage.event.way == Way.SAME_DEAL:
        same_deal.open_deal(table)
    elif len(playing := opening.playing_at(table)) < 2:
        results.walk_over(table, playing)
    elif table.real_cards:
        opening.open_pad(table)
    else:
        opening.open_live(table)
    return True


def _finish_stage(stage: Stage) -> None:
    event = stage.event
    update(stage, state=Stage.State.FINISHED, remind_at=None)
    if event.is_knockout and stage.tables.count() > 1 and len(draw.field_of(stage)) > 1:
        Stage.objects.create(club=event.club, event=event, number=stage.number + 1)
    if following := event.stages.filter(number=stage.number + 1).first():
        dates.schedule_after(stage, following)
        notices.nudge(event.entries.all())
    else:
        _finish_event(event)


def _finish_event(event: Event) -> None:
    event.stages.exclude(state=Stage.State.FINISHED).delete()
    update(event, state=Event.State.FINISHED, ended_at=timezone.now())
    results.store_standings(event)
    notices.tell(event, event.entries.exclude(place=None).select_related("user", "partner"), notices.FINISHED)
    news.tell_club(event.club_id, "events")


def _remind_of_stage(stage: Stage) -> bool:
    """After an outage, only if it has not started yet."""
    if stage.remind_at is None or timezone.now() < stage.remind_at:
        return False
    event, start = stage.event, dates.announced_start(stage)
    if start and timezone.now() < start:
        people = {person for entry in draw.field_of(stage) for person in entry.people}
        notices.tell_people(event, people | set(filter(None, [event.organizer])), notices.STARTS_SOON, start)
    dates.set_reminder(stage)
    return True


def _remind_of_table(table: StageTable) -> None:
    stage, now = table.stage, timezone.now()
    if stage.challenge_id and stage.closes_at and now < stage.closes_at:
        notices.tell(stage.event, same_deal.yet_to_play(table), notices.DEAL_DUE, stage.closes_at)
    elif table.pad_id:
        players = [person for entry in opening.playing_at(table) for person in entry.people]
        notices.tell_people(stage.event, [*players, *notices.in_charge_of(stage.event)], notices.SCORES_MISSING)
    elif table.state == StageTable.State.SEATED and table.opens_at and now < table.opens_at:
        notices.tell(stage.event, opening.playing_at(table), notices.MATCH_SOON, table.opens_at)
    update(table, remind_at=timetable.next_reminder(table.opens_at, now))
