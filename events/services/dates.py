"""The dates of an event's stages, and the event that repeats it. Call these under the event's lock."""

from datetime import datetime, timedelta
from math import ceil

from django.utils import timezone

from events import timetable
from events.models import Event, Pace, Repeat, Stage
from events.services import notices
from events.services.changes import update
from events.services.plan import plan_of

LATE_FOR_A_WINDOW = timedelta(hours=1)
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
    has_window = starts_at and event.has_windows
    update(
        stage,
        starts_at=starts_at,
        alone=None,
        asked_at=None,
        closes_at=timetable.days_later(starts_at, event.days_per_stage, event.club.zone) if has_window else None,
    )
    set_reminder(stage)


def announced_start(stage: Stage) -> datetime | None:
    """An event has a time even if its organizer starts it by hand."""
    return stage.event.starts_at if stage.number == 1 else stage.starts_at


def set_reminder(stage: Stage) -> None:
    """A later window needs none, since it stays open for days."""
    needs_one = stage.number == 1 or not stage.event.has_windows
    update(stage, remind_at=timetable.next_reminder(announced_start(stage), timezone.now()) if needs_one else None)


def schedule_after(finished: Stage, stage: Stage) -> None:
    """Says when a stage starts, now that the one before has finished."""
    event, now = stage.event, timezone.now()
    after_the_break = now if event.has_windows else now + event.stage_break
    if stage.starts_at is None and event.pace == Pace.TIMETABLE and finished.starts_at:  # in a knockout
        set_start(stage, timetable.days_later(finished.starts_at, event.days_per_stage, event.club.zone))
    if stage.starts_at is None and event.pace == Pace.BY_HAND:
        notices.tell_organizer(event, notices.YOUR_TURN)
    elif stage.starts_at is None or (stage.starts_at < after_the_break and not event.has_windows):
        set_start(stage, after_the_break)
        update(stage, remind_at=None)


def make_up_for_delay(stage: Stage) -> None:
    """For a stage that begins late, as after an outage: its window and the later stages move by whole days."""
    event, zone = stage.event, stage.event.club.zone
    assert stage.starts_at
    late = timezone.now() - stage.starts_at
    if late < (LATE_FOR_A_WINDOW if event.has_windows else DAY):
        return
    days = ceil(late / DAY)
    if stage.closes_at:
        update(stage, closes_at=timetable.days_later(stage.closes_at, days, zone))
    for later in event.stages.filter(number__gt=stage.number):
        if later.starts_at:
            set_start(later, timetable.days_later(later.starts_at, days, zone))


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
