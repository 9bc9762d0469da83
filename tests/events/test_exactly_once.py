"""Stages advance once, with several workers at it, and after the server was killed."""

import asyncio
import json
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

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


@pytest.mark.parametrize("mode", ["standalone", pytest.param("full", marks=pytest.mark.drill)])
async def test_a_swiss_of_24_and_a_league_outlast_a_kill_between_stages(new_site, mode):
    site = new_site(mode, env={"PYTHONPATH": str(Path(__file__).parents[2])}).start(workers=2)
    wait_for = partial(wait_until, every=0.25)  # within the limit on downloads

    def run(step):
        return site.shell(f"from tests.events import killed; killed.{step}()")

    def results(name):
        return json.loads(Player(site.url).get(f"{made[name]}results.json"))

    def states(name, number):
        return [table["state"] for table in results(name)["stages"][number - 1]["tables"]]

    async def come(session, table):
        async with Player(site.url, session=session).at(table) as tab:
            await tab.until(lambda: tab.table["seats"][tab.seat]["connection"])
            await tab.send("ready")
            await tab.phase("countdown", "playing")

    made = json.loads(run("play_the_first_stages"))
    wait_for(lambda: all(results(name)["stages"][0]["state"] == "finished" for name in ("swiss", "league")))
    assert states("swiss", 2) == states("league", 2) == []
    site.kill()
    run("let_half_an_hour_pass")
    site.restart()
    wait_for(lambda: states("swiss", 2) == ["open"] * 6 + ["playing"] and states("league", 2) == ["open", "playing"])

    table = urlsplit(results("league")["stages"][1]["tables"][0]["url"]).path
    await asyncio.gather(*(come(session, table) for session in made["sessions"]))
    wait_for(lambda: states("league", 2) == ["playing", "playing"])
    run("play_the_rest")

    for name, field in [("swiss", 24), ("league", 5)]:
        event = results(name)
        assert (event["state"], [row["state"] for row in event["standings"]]) == ("finished", ["entered"] * field)
        points = [[seat["points"] for at in stage["tables"] for seat in at["players"]] for stage in event["stages"]]
        assert [sum(stage) for stage in points] == [4 * (field - 1), 4 * field, 4 * field]
        assert event["stages"][0]["tables"][-1]["corrected"]
