"""An event as a calendar file. Its times are in UTC, so each calendar shows them in its reader's own zone."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

import icalendar
from django.utils import timezone

from clubs.permissions import Visitor
from events.models import Event, Stage, StageTable, Way
from events.services.access import description_for, entry_of, title_for
from events.services.plan import USUAL_ENTRANTS, estimate, plan_of


def write_calendar(event: Event, reader: Visitor, site_url: str) -> bytes:
    calendar = icalendar.Calendar(version="2.0", prodid="-//Nertz//Events//EN")
    link, title = site_url + event.url, title_for(event, reader)
    for stage, start, length in _sittings(event, reader):
        item = icalendar.Event()
        item.add("uid", f"nertz-event-{event.id}-{stage.number if stage else 0}")
        item.add("dtstamp", timezone.now())
        item.add("dtstart", start.astimezone(UTC))
        item.add("dtend", (start + length).astimezone(UTC))
        item.add("summary", f"{title} · {stage}" if stage else title)
        item.add("description", f"{description_for(event, reader)}\n\n{link}".strip())
        item.add("url", link)
        item.add("status", "CANCELLED" if event.state == Event.State.CANCELED else "CONFIRMED")
        calendar.add_component(item)
    return bytes(calendar.to_ical())


def _sittings(event: Event, reader: Visitor) -> Iterator[tuple[Stage | None, datetime, timedelta]]:
    """The whole event if it is played in one go; otherwise each stage that has a date, or the reader's table in it."""
    length = estimate(plan_of(event), min(max(event.entries.count(), USUAL_ENTRANTS), event.max_entrants))
    if length.minutes:
        yield None, event.starts_at, timedelta(minutes=length.minutes)
        return
    entry = entry_of(event, reader) if event.way == Way.APPOINTMENT else None
    own_times = dict(StageTable.objects.filter(seats__entry=entry).values_list("stage", "opens_at")) if entry else {}
    a_match = timedelta(minutes=length.match_minutes)
    for stage in event.stages.all():
        if own_time := own_times.get(stage.pk):
            yield stage, own_time, a_match
        elif stage.starts_at and event.has_windows:
            window = stage.closes_at - stage.starts_at if stage.closes_at else timedelta(days=event.days_per_stage)
            yield stage, stage.starts_at, window
        elif stage.starts_at:
            yield stage, stage.starts_at, a_match
