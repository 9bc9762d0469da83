"""Everything sent during a whole match, held against the match's own record."""

import asyncio
import json
import re
from collections import defaultdict
from contextlib import AsyncExitStack
from random import Random

from games.engine.cards import shuffled_deck
from games.engine.moves import Illegal
from games.engine.record import read_record
from games.engine.replay import replay, step
from tests.harness.player import SHORT_MATCH, Player, match_page
from tests.harness.tables import archived_record, stacked_tables

CARD = re.compile(r"""(?<![\w-])[A2-9TJQK][SHDC](?![\w-])""")


def cards_in(value):
    return set(CARD.findall(json.dumps(value)))


def face_up(hand):
    return {*hand.nertz[-1:], *hand.waste, *hand.played, *(card for pile in hand.work for card in pile)}


def positions(record):
    """For each round, its positions after 0, 1, 2… changes: accepted moves, rotations and a stall."""
    for recorded, replayed in zip(record.rounds, replay(record), strict=True):
        states = [replayed.first]
        for event in recorded.events:
            if not isinstance(after := step(states[-1], event), Illegal):
                states.append(after)
        yield states


def known_stocks(states):
    """Each seat's stock in the last of these positions, with None for a card that was face up in none of them."""
    for seat, hand in enumerate(states[-1].hands):
        turned_up = set().union(*(face_up(state.hands[seat]) for state in states))
        yield [card if card in turned_up else None for card in hand.stock]


def give_aways(frames, record):
    """The frames of a socket that was open throughout, each with the cards that it had no right to name."""
    rounds = dict(enumerate(positions(record), 1))
    number, changes, in_play = 0, defaultdict(int), False
    for frame in frames:
        rest = dict(frame)
        table = dict(rest.pop("table", {}))
        number = table.get("round", number)
        in_play = table["phase"] in ("playing", "scores", "finished") if table else in_play
        changes[number] += frame["type"] == "move" or frame.get("cause") in ("moved", "rotated", "stalled")
        shown = [face_up(hand) for hand in rounds[number][changes[number]].hands] if in_play else defaultdict(set)

        secret = set()
        for seat, hand in enumerate(table.pop("hands", ())):
            secret |= cards_in(hand) - shown[seat]
        if in_play and table.get("stocks"):
            known = known_stocks(rounds[number][: changes[number] + 1])
            for sent, stock in zip(table.pop("stocks"), known, strict=True):
                secret |= {card for card, allowed in zip(sent, stock, strict=True) if card and card != allowed}
        for pile in table.pop("foundations", ()):
            secret |= cards_in(pile) - shown[pile["seat"]]
        secret |= cards_in(table) | cards_in(rest) - (shown[frame["seat"]] if "seat" in frame else set())
        if secret:
            yield frame, secret


async def test_no_frame_or_page_of_a_whole_match_gives_away_a_face_down_card(any_site):
    player, watcher = Player(any_site.urls[0]), Player(any_site.urls[-1])
    table = player.post("/play/", **SHORT_MATCH | {"max_rounds": 2})

    def cards_on_pages(*more):
        paths = (table, f"{table}result/", *more)
        return [card for visitor in (player, watcher) for path in paths for card in CARD.findall(visitor.get(path))]

    pictures = cards_on_pages()  # before the deal, so only illustrations

    async with watcher.at(table) as watching, player.at(table) as tab:
        await tab.phase("playing")
        assert await asyncio.to_thread(cards_on_pages) == pictures
        await tab.play_round()
        await tab.until(lambda: {"type": "news", "topic": "result"} in tab.frames)  # the first round is archived
        with_home = await asyncio.to_thread(cards_on_pages, "/")  # whose pictures change once a player has played
        await tab.send("ready")
        await tab.phase("countdown")
        await tab.send("pause")
        await tab.phase("paused")
        await tab.send("sync")
        assert await asyncio.to_thread(cards_on_pages, match_page(table)) == pictures
        assert await asyncio.to_thread(cards_on_pages, "/") == with_home
        assert len(read_record(player.record(table)).rounds) == 1
        await tab.send("resume")
        await tab.play_match()
        await watching.phase("finished")
        record = await archived_record(player, tab, table)

    for frames in (tab.frames, watching.frames):
        assert sum(frame["type"] == "move" for frame in frames) > 20
        assert list(give_aways(frames, record)) == []

    # The check can fail: the same frames, with the bottom card of a nertz pile slipped into one.
    first = next(frame for frame in tab.frames if frame.get("cause") == "go")
    bottom = record.rounds[0].piles[0][0]
    first["table"]["hands"][0]["next"] = bottom
    assert list(give_aways(tab.frames, record)) == [(first, {bottom})]

    # And with the card that the first flip will turn up, named in its place in the stock.
    del first["table"]["hands"][0]["next"]
    first["table"]["stocks"][0][-1] = top = next(replay(record)).first.hands[0].stock[-1]
    assert list(give_aways(tab.frames, record)) == [(first, {top})]


async def test_a_pair_is_shown_no_more_and_only_the_partner_hears_what_is_held(full_site):
    decks = [[shuffled_deck(Random(seat)) for seat in range(3)]]
    rules = {name: value for name, value in SHORT_MATCH.items() if name != "pace_ms"}
    (first, rival, second), [table] = stacked_tables(full_site, rules, decks, bots=1, pairs=1)
    assert first.url != second.url

    def held(tab):
        return [frame["card"] for frame in tab.frames if frame["type"] == "held"]

    async with AsyncExitStack() as stack:
        tabs = [await stack.enter_async_context(one.at(table)) for one in (Player(first.url), rival, first, second)]
        watching, against, one, other = tabs
        await asyncio.gather(*(tab.phase("playing") for tab in tabs))
        top = one.hand["top"]
        for tab in (watching, against, one):
            await tab.send("hold", card=top)
        await one.send("hold", card=None)
        await other.until(lambda: held(other) == [top, None])
        await asyncio.gather(*(tab.play_match() for tab in tabs[1:]), watching.phase("finished"))
        record = await archived_record(first, one, table)

    assert [held(tab) for tab in tabs] == [[], [], [], [top, None]]
    assert len(record.seats[0].players) == 2
    assert {event.by for event in record.rounds[0].events if event.seat == 0} == {0, 1}
    for tab in tabs:
        assert list(give_aways([frame for frame in tab.frames if frame["type"] != "held"], record)) == []
