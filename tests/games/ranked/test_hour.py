from datetime import UTC, datetime, time, timedelta

import pytest
from django.utils import timezone

from clubs.models import AuditEntry, Role
from games.models.ranked_hour import RankedHour
from games.services.ranked import queue

SETTINGS = "/club-settings/ranked-hour/"
PAGES = ["/", "/lobby/", "/ranked/"]
FRIDAY, SUNDAY = 4, 6


def utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


def every_day_at(moment):
    return {"weekdays": range(7), "at": f"{moment:%H:%M}", "time_zone": "UTC"}


@pytest.mark.parametrize(
    ("weekday", "at", "now", "start"),
    [
        (FRIDAY, time(20), "2026-03-06 12:00", "2026-03-07 01:00"),
        (FRIDAY, time(20), "2026-03-07 01:59", "2026-03-07 01:00"),  # on now
        (FRIDAY, time(20), "2026-03-07 02:00", "2026-03-14 00:00"),  # the clocks go forward in between
        (FRIDAY, time(23, 30), "2026-03-07 05:15", "2026-03-07 04:30"),  # still on, after midnight
        (SUNDAY, time(2, 30), "2026-03-08 00:00", "2026-03-08 07:30"),  # a time that is skipped
        (SUNDAY, time(1, 30), "2026-11-01 06:29", "2026-11-01 05:30"),  # a time that comes twice
        (SUNDAY, time(1, 30), "2026-11-01 06:30", "2026-11-08 06:30"),
    ],
)
def test_it_follows_the_wall_clock_and_lasts_an_hour(weekday, at, now, start):
    assert RankedHour(weekdays=[weekday], time=at, time_zone="America/New_York").next_start(utc(now)) == utc(start)


def test_an_administrator_sets_it_and_everybody_sees_it_coming_then_on_then_gone(in_club, administrator, client_for):
    admin, visitor = client_for(administrator), client_for(None)
    start = (timezone.now() + timedelta(hours=3)).replace(second=0, microsecond=0)
    for _ in range(2):
        admin.post(SETTINGS, every_day_at(start))
    for page in (visitor.get(address).text for address in PAGES):
        assert "Next ranked hour" in page and f'datetime="{start.isoformat()}" data-local' in page

    admin.post(SETTINGS, every_day_at(timezone.now() - timedelta(minutes=5)))
    assert all("Ranked hour is on now" in visitor.get(address).text for address in PAGES)

    admin.post(SETTINGS, every_day_at(start) | {"weekdays": []})
    assert not any("ranked hour" in visitor.get(address).text.lower() for address in PAGES)
    codes = AuditEntry.objects.order_by("pk").values_list("code", flat=True)
    assert list(codes) == ["set_ranked_hour", "set_ranked_hour", "ended_ranked_hour"]


def test_whoever_waits_alone_is_told_of_it(in_club, administrator, people, client_for):
    client_for(administrator).post(SETTINGS, every_day_at(timezone.now() + timedelta(hours=3)))
    ann = client_for(people[0])
    queue.join(people[0], in_club)
    assert "Next ranked hour" in ann.post("/ranked/poll/").text
    queue.join(people[1], in_club)
    assert "Next ranked hour" not in ann.post("/ranked/poll/").text


def test_a_moderator_cannot_set_it_and_bad_input_is_refused(in_club, administrator, people, enrol, client_for):
    fields = every_day_at(timezone.now())
    assert client_for(enrol(people[0], in_club, Role.MODERATOR)).post(SETTINGS, fields).status_code == 403
    for name, value in [("weekdays", 7), ("at", "25:00"), ("time_zone", "Mars/Olympus")]:
        assert list(client_for(administrator).post(SETTINGS, fields | {name: value}).context["form"].errors) == [name]
    assert not RankedHour.objects.exists()
