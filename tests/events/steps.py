"""Events for tests. Their tables are real, and are played out on the virtual clock.

A test's transaction never commits, so no task is sent: each step here moves the event on itself. Call them in the
club's scope, except for `event_in`.
"""

from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from random import Random
from unittest.mock import patch

import pytest
from django.core.cache import cache
from django.core.exceptions import ValidationError
from django.utils import timezone
from msgspec.structs import replace

from accounts.models import User
from clubs.models import Membership
from clubs.scope import club_scope
from events.models import StageTable
from events.services import entries, organizing, planning, progress, uptime
from events.services.overview import overview
from events.services.plan import default_plan
from games.bots.profile import Profile
from games.engine.rules import Rules
from games.live import deadlines, decide, protocol
from games.models.inbox import Notice
from games.services import archive, logs, simulated
from pads.counting import Count, Counted
from pads.services import keeping

QUICK = Rules(nertz_size=5, flip=1, call="auto", target=10, max_rounds=1)


def players(club, count, name="Player"):
    users = User.objects.bulk_create(User(username=f"{name} {number}") for number in range(1, count + 1))
    with club_scope(club):
        Membership.objects.bulk_create(Membership(club=club, user=user) for user in users)
    return users


def plan_for(club, format="swiss", **choices):
    """Quick matches, with no break, starting in two days."""
    plan = default_plan(club, format, timezone.now().replace(second=0, microsecond=0) + timedelta(days=2))
    return replace(plan, **{"title": "Friday cup", "rules": QUICK, "rounds": 1, "break_minutes": 0} | choices)


def event_in(club, organizer, entrants=(), format="swiss", **choices):
    with club_scope(club):
        event = planning.create(club, organizer, plan_for(club, format, **choices))
        for user in entrants:
            entries.enter(event, user)
    return event


def advance(event):
    progress.advance(event.pk)
    event.refresh_from_db()


def sweep(event):
    """Only what the periodic task would find."""
    for event_id in progress.due_events():
        progress.advance(event_id)
    event.refresh_from_db()


def current_stage(event):
    return event.stages.exclude(state="finished").first()


def start(event):
    """The organizer starts the next stage now. Returns its tables."""
    organizing.start_stage(current_stage(event), event.organizer)
    advance(event)
    return tables(event)


def tables(event, number=None):
    stage = event.stages.get(number=number) if number else current_stage(event)
    return list(StageTable.objects.filter(stage=stage).select_related("stage__event__club", "table"))


def people_at(table):
    return [seat.entry.user for seat in table.seats.select_related("entry__user")]


def places_at(table):
    return [seat.place for seat in table.seats.all()]


def standings(event):
    event.refresh_from_db()
    return {str(row.entry): row.points for row in overview(event).standings}


def get_ready(table, *users):
    """They come to the live table, and press its button."""
    for user in users:
        own = {"user": user.pk, "connection": f"tab-{user.pk}"}
        assert not logs.submit(table.table, partial(decide.connect, name=str(user), if_vacant=False, **own))
        assert not logs.submit(table.table, partial(decide.seat_command, command=protocol.Ready(n=1, round=0), **own))
    logs.submit(table.table, partial(deadlines.overdue, chance=Random(0)))  # as an open socket would
    archive.archive_table(table.table_id)


def play(table, levels=None):
    """Plays a live table to its end. Without levels, the earlier seats have the better players."""
    simulated.play_out(table.table, [Profile(level) for level in levels or (10, 8, 6, 5, 4, 3, 2, 1)])


def play_stage(event):
    for table in tables(event):
        if not table.is_finished:
            write_round(table, event.organizer) if table.pad_id else play(table)
    sweep(event)


def write_round(table, writer, played=(30, 20, 15, 12, 9, 6, 3, 1), number=1):
    """On the table's pad. The first seat calls Nertz."""
    seats = table.seats.count()
    counts = tuple(Count(played=cards, left=min(index, 1)) for index, cards in enumerate(played[:seats]))
    keeping.enter_round(table.pad, writer, number, Counted(key=f"round{number}", counts=counts))


@contextmanager
def at(moment, *, after_an_outage=False):
    """The site's clock says this. Unless there was an outage, the site has been up all along."""
    up_since = moment if after_an_outage else moment - timedelta(days=1000)
    cache.set_many({uptime.WEB: up_since, uptime.TASKS: up_since})
    with patch("django.utils.timezone.now", return_value=moment):
        yield


@contextmanager
def refused(code=None):
    with pytest.raises(ValidationError) as refusal:
        yield refusal
    assert code in (None, refusal.value.code)


def told(user):
    """The codes of their notices, oldest first."""
    return list(Notice.objects.filter(user=user).order_by("pk").values_list("code", flat=True))
