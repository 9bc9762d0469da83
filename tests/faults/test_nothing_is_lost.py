"""A reload, a leaver and `kill -9`, against real processes in both modes."""

import asyncio

import pytest
from websockets import ConnectionClosed

from tests.harness.player import SHORT_MATCH, Player
from tests.harness.tables import archived_record, deck, stacked_tables

ONE_TO_FIVE = deck("5S", "4S", "3S", "2S", "AS")  # a nertz pile that plays straight out
MOVES = ("move", "lost")


def moves(tab):
    return [frame for frame in tab.frames if frame["type"] in MOVES]


async def go_out(tab):
    await tab.phase("playing")
    while tab.hand["nertz"]:
        await tab.move("play", card=tab.hand["top"], to="f")


async def test_a_reload_and_a_leaver_cost_nobody_anything(any_site):
    rules = {"nertz_size": 5, "max_rounds": 2}
    (ann, bob, cat), [table] = stacked_tables(any_site, rules, [[ONE_TO_FIVE] * 3] * 2)
    async with ann.at(table) as anns:
        async with cat.at(table) as cats:
            async with bob.at(table) as bobs:
                await bobs.phase("playing")
                await bobs.move("flip")
                await bobs.move("play", card="AS", to="f")
            await anns.until(lambda: not anns.table["seats"][1]["connection"])

            async with bob.at(table) as reloaded:
                assert (reloaded.seat, reloaded.cards) == (bobs.seat, bobs.cards)

                await reloaded.send("leave")
                await anns.until(lambda: anns.table["seats"][1]["bot"] is not None)
                await anns.until(lambda: anns.table["hands"][1] != bobs.hand)
                await reloaded.send("claim")
                assert (await reloaded.move("flip"))["type"] == "move"
                assert reloaded.table["seats"][1]["bot"] is None

                # Both leave just as the round ends, and the next deal waits for neither.
                await go_out(anns)
                await asyncio.gather(anns.move("call"), reloaded.send("leave"), cats.send("leave"))
        await anns.play_match()
        record = await archived_record(ann, anns, table)
    assert len(record.rounds) >= 2


async def test_a_pair_plays_on_through_a_reload_and_gets_a_stand_in_only_when_both_have_left(any_site):
    rules = {"nertz_size": 5, "max_rounds": 1}
    (ann, bob, pat), [table] = stacked_tables(any_site, rules, [[ONE_TO_FIVE, deck()]], pairs=1)
    async with ann.at(table) as anns, bob.at(table) as bobs:
        async with pat.at(table) as pats:
            await pats.phase("playing")
            await pats.move("play", card="AS", to="f")
        await anns.until(lambda: not anns.table["seats"][0]["pair"][1]["connection"])
        assert (await anns.move("play", card="2S", to="f"))["type"] == "move"

        async with pat.at(table) as reloaded:
            assert (reloaded.place, reloaded.cards) == ((0, 1), anns.cards)
            await anns.send("leave")
            await bobs.until(lambda: bobs.table["seats"][0]["pair"][0]["left"])
            assert bobs.table["seats"][0]["bot"] is None
            await reloaded.send("leave")
            await bobs.until(lambda: bobs.table["seats"][0]["bot"])
            await reloaded.send("claim")
            await reloaded.play_match()
            await archived_record(pat, reloaded, table)
    assert [person["result"] for person in reloaded.table["verdict"]["people"]] == ["lost", "won", "lost"]


@pytest.mark.parametrize("mode", ["standalone", "full"])
async def test_after_kill_9_the_match_goes_on_from_the_last_confirmed_move(new_site, mode):
    site = new_site(mode).start()
    player = Player(site.url)
    table = player.post("/play/", **SHORT_MATCH | {"nertz_size": 13})

    async with player.at(table) as before:
        playing = asyncio.create_task(before.play_round())
        await before.until(lambda: len({frame["seat"] for frame in moves(before)}) == 4 and len(moves(before)) > 20)
        site.kill()
        with pytest.raises(ConnectionClosed):
            await playing
    site.restart()

    async with player.at(table) as after:
        assert after.seat == before.seat
        assert after.seq >= before.seq
        await after.play_match()
        record = await archived_record(player, after, table)

    recorded = [(event.t, event.seat, event.card) for event in record.rounds[0].events]
    confirmed = [(frame["t"], frame["seat"], frame.get("card")) for frame in before.frames if frame["type"] in MOVES]
    assert [event for event in recorded if event[1] is not None][: len(confirmed)] == confirmed
    assert {frame["seat"] for frame in moves(after)} > {after.seat}
    assert "Traceback" not in site.log
