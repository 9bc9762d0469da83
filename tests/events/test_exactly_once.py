"""Stages advance once, with several workers at it, and after the server was killed."""

import asyncio
import json
import sqlite3
from contextlib import closing
from functools import partial

import pytest
from django.utils import timezone

from clubs.scope import club_scope
from events.models import Event, Stage
from events.services import entries, progress
from games.models import Table
from tests.events.steps import event_in, play, players, tables, told
from tests.harness.player import Player
from tests.harness.waiting import wait_until
from tests.threads import at_once


@pytest.mark.django_db(transaction=True)
def test_several_workers_begin_a_stage_once_and_finish_it_once(club, owner):
    entrants = players(club, 4)
    event = event_in(club, owner, entrants, table_size=2, repeat="weekly")
    workers = [partial(progress.advance, event.pk)] * 4
    with club_scope(club):
        Stage.objects.filter(number=1).update(starts_at=timezone.now())
        at_once(*workers)
        assert (Table.objects.count(), Event.objects.count()) == (2, 2)
        at_once(*(partial(play, table) for table in tables(event)), *workers, club=club)
        assert list(event.stages.values_list("state", flat=True)) == ["finished", "running", "pending"]
        assert Table.objects.count() == 4
    assert [told(user).count("event_table_open") for user in entrants] == [2] * 4


@pytest.mark.django_db(transaction=True)
def test_people_who_enter_at_once_never_overfill_it(club, owner):
    event = event_in(club, owner, max_entrants=2)
    with club_scope(club):
        at_once(*(partial(entries.enter, Event.objects.get(), user) for user in players(club, 5)), club=club)
        assert [entry.state for entry in event.entries.all()] == ["entered"] * 2 + ["reserve"] * 3


PLAY_THE_FIRST_STAGE = """
    import json
    from django.test import Client
    from django.utils import timezone
    from accounts.models import User
    from clubs.models import Club
    from clubs.scope import club_scope
    from events.services import entries, planning, progress
    from events.services.plan import Plan
    from games.bots.profile import Profile
    from games.engine.rules import Rules
    from games.models import Table
    from games.services.simulated import play_out
    from datetime import timedelta

    club, organizer = Club.objects.get(), User.objects.create_superuser("Olive")
    users, clients = [User.objects.create_user(name) for name in ("Ann", "Bob")], [Client(), Client()]
    later = timezone.now() + timedelta(hours=1)
    with club_scope(club):
        plan = Plan(format="swiss", starts_at=later, rules=Rules(nertz_size=5), rounds=1, break_minutes=60)
        event = planning.create(club, organizer, plan)
        for user, client in zip(users, clients):
            entries.enter(event, user)
            client.force_login(user)
        event.stages.filter(number=1).update(starts_at=timezone.now())
        progress.advance(event.pk)
        play_out(Table.objects.get(), [Profile(8), Profile(4)])
    print(json.dumps([client.session.session_key for client in clients]))
"""


async def test_a_site_that_was_killed_between_stages_catches_up_and_times_nobody_out(new_site):
    site = new_site("standalone").start()
    sessions = json.loads(site.shell(PLAY_THE_FIRST_STAGE))

    def query(sql):
        with closing(sqlite3.connect(site.data_dir / "site.sqlite3", timeout=30)) as database, database:
            return [row[0] for row in database.execute(sql)]

    def stages_are(*states):
        return tuple(query("SELECT state FROM events_stage ORDER BY number")) == states

    wait_until(lambda: stages_are("finished", "pending", "pending"))
    site.kill()
    query("UPDATE events_stage SET starts_at = datetime('now', '-20 minutes') WHERE number = 2")  # the break is over
    site.restart()
    still_open = (
        "SELECT table_id FROM events_stagetable WHERE state = 'open' AND ready_by > datetime('now', '15 minutes')"
    )
    [table_id] = wait_until(lambda: query(still_open))

    async def come(session):
        async with Player(site.url, session=session).at(f"/t/{table_id}/") as tab:
            await tab.until(lambda: tab.table["seats"][tab.seat]["connection"])
            await tab.send("ready")
            await tab.phase("countdown", "playing")

    await asyncio.gather(*map(come, sessions))
    wait_until(lambda: query("SELECT state FROM events_stagetable ORDER BY id") == ["finished", "playing"])
    assert len(query("SELECT id FROM games_table")) == 2
    assert query("SELECT state FROM events_entry") == ["entered", "entered"]
