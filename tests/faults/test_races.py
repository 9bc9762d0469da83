import asyncio
from collections import Counter
from contextlib import AsyncExitStack

from games.live.protocol import COMMANDS_A_SECOND
from tests.harness.tables import deck, stacked_tables

RULES = {"nertz_size": 5, "work_piles": 3, "flip": 1}
# The kings and queens fill the nertz and work piles, so every stock runs from ace to jack in each suit.
DECK = deck(*(rank + suit for rank in "KQ" for suit in "SHDC"))


async def all_up_to_date(tabs):
    latest = max(tab.seq for tab in tabs)
    await asyncio.gather(*(tab.until(lambda tab=tab: tab.seq >= latest) for tab in tabs))


async def race_through_the_stock(players, table):
    """Returns the seat that won each race."""
    winners = []
    async with AsyncExitStack() as stack:
        tabs = [await stack.enter_async_context(player.at(table)) for player in players]
        await asyncio.gather(*(tab.phase("playing") for tab in tabs))
        for turn, card in enumerate(DECK[8:]):
            await asyncio.gather(*(tab.move("flip") for tab in tabs), asyncio.sleep(2 / COMMANDS_A_SECOND))
            if card[0] == "A":
                await tabs[0].move("play", card=card, to="f")
                continue
            racers = tabs[turn % 8 :] + tabs[: turn % 8]
            answers = await asyncio.gather(*(tab.move("play", card=card, to="f", pile=turn // 11) for tab in racers))
            assert sorted(answer.get("reason", "landed") for answer in answers) == ["landed"] + ["lost_race"] * 7
            winners += [answer["seat"] for answer in answers if answer["type"] == "move"]

        async with players[0].at(table) as fresh:
            await asyncio.gather(*(tab.until(lambda tab=tab: tab.seq >= fresh.seq) for tab in tabs))
            assert [tab.cards for tab in tabs] == [fresh.cards] * 8
            assert [pile["top"] for pile in fresh.table["foundations"]] == ["JS", "JH", "JD", "JC"]
            assert sum(len(hand["waste"]) for hand in fresh.table["hands"]) == 7 * 44
    return winners


async def test_of_eight_cards_sent_at_once_through_two_processes_exactly_one_lands(full_site):
    players, tables = stacked_tables(full_site, RULES, [[DECK] * 8], tables=3)
    assert len({player.url for player in players}) == 2

    results = await asyncio.gather(*(race_through_the_stock(players, table) for table in tables))

    winners = [seat for result in results for seat in result]
    assert len(winners) == 120
    assert {players[seat].url for seat in winners} == set(full_site.urls)


async def test_when_both_of_each_pair_send_the_same_card_it_lands_once_and_the_partner_loses_no_race(full_site):
    players, [table] = stacked_tables(full_site, RULES, [[DECK] * 8], pairs=8)
    async with AsyncExitStack() as stack:
        tabs = [await stack.enter_async_context(player.at(table)) for player in players]
        await asyncio.gather(*(tab.phase("playing") for tab in tabs))
        await tabs[0].move("flip")
        await all_up_to_date(tabs)
        await tabs[8].move("play", card="AS", to="f")
        await asyncio.gather(*(tab.move("flip") for tab in tabs[9:]))
        for turn, card in enumerate(DECK[9:14]):
            await asyncio.gather(*(tab.move("flip") for tab in tabs[:8]))
            await all_up_to_date(tabs)  # since a partner can play only a card that they have been shown
            racers = tabs[3 * turn :] + tabs[: 3 * turn]
            answers = await asyncio.gather(*(tab.move("play", card=card, to="f") for tab in racers))
            winner = next((answer["seat"] for answer in answers if answer["type"] == "move"), None)
            reasons = [(tab.seat == winner, answer.get("reason")) for tab, answer in zip(racers, answers, strict=True)]
            assert Counter(reasons) == {(True, None): 1, (True, "not_yours_to_play"): 1, (False, "lost_race"): 14}
