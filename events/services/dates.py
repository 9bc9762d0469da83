"""The dates of an event's stages, and the event that repeats it. Call these under the event's lock."""

from datetime import datetime, timedelta
from math import ceil

from django.db.models import Max
from django.utils import timezone

from events import timetable
from events.models import Entry, Event, Pace, Repeat, Stage
from events.services import notices, uptime
from events.services.changes import update
from events.services.plan import plan_of

TOO_LATE = timedelta(hours=1)  # for a stage to keep its dates
LONGEST_SITTING = timedelta(hours=12)
DAY = timedelta(days=1)
EMPTY_REPEATS = 8  # in a row, after which an event stops repeating


def lay_out(event: Event) -> None:
    """Gives an event that has not started its stages, in place of any that it had."""
    event.stages.all().delete()
    for number in range(1, (event.stage_count or 1) + 1):
        starts_at = timetable.days_later(event.starts_at, (number - 1) * event.days_per_stage, event.club.zone)
        is_dated = event.pace == Pace.TIMETABLE or (number == 1 and event.pace == Pace.BREAK)
        set_start(Stage.objects.create(club=event.club, event=event, number=number), starts_at if is_dated else None)


def set_start(stage: Stage, starts_at: datetime | None) -> None:
    event = stage.event
    closes_at = None
    if starts_at and event.has_windows:
        closes_at = timetable.days_later(starts_at, event.days_per_stage, event.club.zone)
    update(stage, starts_at=starts_at, closes_at=closes_at, alone=None, asked_at=None)
    set_reminder(stage)


def announced_start(stage: Stage) -> datetime | None:
    """An event has a time even if its organizer starts it by hand."""
    return stage.event.starts_at if stage.number == 1 else stage.starts_at


def set_reminder(stage: Stage) -> None:
    """A later window needs none, since it stays open for days."""
    needs_one = stage.number == 1 or not stage.event.has_windows
    update(stage, remind_at=timetable.next_reminder(announced_start(stage), timezone.now()) if needs_one else None)


def reminder_of_scores(stage: Stage) -> datetime | None:
    """When to ask for a score pad that is not finished, before it holds up a stage on a set date."""
    event = stage.event
    if event.pace != Pace.TIMETABLE or stage.starts_at is None:
        return None
    due = stage.closes_at or timetable.days_later(stage.starts_at, event.days_per_stage, event.club.zone)
    return timetable.next_reminder(due, timezone.now())


def schedule_after(finished: Stage, stage: Stage) -> None:
    """Says when a stage starts, now that the one before has finished."""
    event = stage.event
    if stage.starts_at is None and event.pace == Pace.TIMETABLE and finished.starts_at:  # in a knockout
        set_start(stage, timetable.days_later(finished.starts_at, event.days_per_stage, event.club.zone))
    if event.has_windows:
        return
    after_the_break = _break_began(finished) + event.stage_break
    if stage.starts_at is None and event.pace == Pace.BY_HAND:
        notices.tell_organizer(event, notices.YOUR_TURN)
    elif _has_missed_its_date(finished, stage):
        _move_stages(event, stage.number, (_dates_passed(stage) + 1) * event.days_per_stage)
    elif stage.starts_at is None or stage.starts_at < after_the_break:
        set_start(stage, after_the_break)
        update(stage, remind_at=None)


def make_up_for_delay(stage: Stage) -> None:
    """For a stage that begins late, as after an outage. A window keeps its length, and set dates their weekday."""
    event = stage.event
    assert stage.starts_at
    late = timezone.now() - stage.starts_at
    if stage.closes_at and late >= TOO_LATE:
        days = ceil(late / DAY)
        update(stage, closes_at=timetable.days_later(stage.closes_at, days, event.club.zone))
        _move_stages(event, stage.number + 1, days)
    elif passed := _dates_passed(stage):
        _move_stages(event, stage.number + 1, passed * event.days_per_stage)


def repeat(event: Event) -> None:
    """Makes the next in the series, once. It starts after this one's last stage."""
    if event.repeat == Repeat.NEVER or event.club.closed or Event.objects.filter(previous=event).exists():
        return
    if _has_been_empty_for_long(event):
        return
    ends = [] if event.is_over else [stage.closes_at or stage.starts_at for stage in event.stages.all()]
    after = max(timezone.now(), event.starts_at, *filter(None, ends))
    monthly = event.repeat == Repeat.MONTHLY
    starts_at = timetable.next_repeat(event.series_starts_at, after, event.club.zone, monthly=monthly)
    following = Event.objects.create(
        club=event.club,
        organizer=event.organizer,
        author=event.author,
        previous=event,
        series_starts_at=event.series_starts_at,
        **plan_of(event).fields() | {"starts_at": starts_at},
    )
    lay_out(following)
    notices.announce(following)


def _has_been_empty_for_long(event: Event) -> bool:
    earlier: Event | None = event
    for _ in range(EMPTY_REPEATS):
        if not (earlier and earlier.too_few):
            return False
        earlier = earlier.previous
    return True


def _break_began(finished: Stage) -> datetime:
    """Now, unless an outage came after the last match. The next tables then open late, and wait for longer."""
    ended_at = finished.tables.aggregate(last=Max("match__finished_at"))["last"]
    return ended_at if ended_at and ended_at < uptime.up_since() else timezone.now()


def _has_missed_its_date(finished: Stage, stage: Stage) -> bool:
    """Its players are no longer waiting for it, either since its own time or since the stage before."""
    if not (stage.event.pace == Pace.TIMETABLE and stage.starts_at and finished.starts_at):
        return False
    return timezone.now() >= max(stage.starts_at + TOO_LATE, finished.starts_at + LONGEST_SITTING)


def _dates_passed(stage: Stage) -> int:
    """How many more of the event's set dates have gone by since this stage's own."""
    assert stage.starts_at
    return (timezone.now() - stage.starts_at) // (stage.event.days_per_stage * DAY)


def _move_stages(event: Event, first: int, days: int) -> None:
    """Those with a date, from the one with this number on. The entrants are told, unless these are windows."""
    moved = []
    for stage in event.stages.filter(number__gte=first):
        if stage.starts_at:
            set_start(stage, timetable.days_later(stage.starts_at, days, event.club.zone))
            moved.append(stage)
    if moved and not event.has_windows:
        playing = event.entries.filter(state=Entry.State.ENTERED).select_related("user", "partner")
        notices.tell(event, playing, notices.MOVED, moved[0].starts_at)
