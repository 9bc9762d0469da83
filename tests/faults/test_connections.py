"""Sockets that misbehave, beside people who play on."""

import pytest

from games.live.protocol import CloseCode
from tests.faults.live_match import BOT, PERSON, RULES, live_match
from tests.harness.player import Player
from tests.harness.tables import stacked_tables
from tests.harness.waiting import eventually


async def test_a_second_tab_on_another_process_takes_the_seat_from_the_first(full_site):
    [player], [table] = stacked_tables(full_site, RULES, [[PERSON, BOT]], bots=1)
    elsewhere = Player(full_site.urls[1], session=player.session)
    async with player.at(table) as first, elsewhere.at(table) as second:
        await first.phase("playing")
        assert (await first.move("flip"))["reason"] == "not_in_control"
        assert (await second.move("flip"))["type"] == "move"
        await first.until(lambda: first.hand == second.hand)


@pytest.mark.drill
async def test_a_watcher_who_never_reads_is_dropped(full_site):
    async with live_match(full_site) as match, Player(full_site.url).at(match.table) as watcher:
        watcher.socket.transport.pause_reading()
        beats = sum(frame["type"] == "beat" for frame in match.ann.frames)
        await eventually(lambda: sum(frame["type"] == "beat" for frame in match.ann.frames) > beats + 7, 90)
        watcher.socket.transport.resume_reading()
        await watcher.reader
        assert watcher.socket.close_code == CloseCode.SILENT
        assert not await match.finish()


@pytest.mark.drill
async def test_a_bot_stands_in_for_a_connection_that_went_silent_until_its_player_returns(full_site):
    async with live_match(full_site) as match:
        silent = match.bob.tab.socket.transport
        silent.pause_reading()
        await eventually(lambda: match.ann.tab.table["seats"][1]["bot"] is not None, 60)
        silent.resume_reading()
        await eventually(lambda: match.ann.tab.table["seats"][1]["bot"] is None)
        await match.flowing()
        assert not await match.finish()
