"""A match of two people and a bot who keep moving through any fault, and the check that nothing was lost."""

import asyncio
import time
from collections import Counter
from contextlib import asynccontextmanager, suppress

import msgspec
from websockets import ConnectionClosed, InvalidHandshake

from games.engine.moves import Illegal
from games.engine.replay import replay, step
from games.engine.view import hand_view
from tests.harness.tables import archived_record, deck, stacked_tables
from tests.harness.waiting import eventually

ROUNDS = 2
RULES = {"nertz_size": 5, "flip": 1, "max_rounds": ROUNDS}
# A person can go out at will, and the bot never can: so a round ends when the test says.
PERSON = deck("2S", "AC", "AD", "AH", "AS")
BOT = deck("2S", "2H", "2D", "2C", "KS", "QS", "QH", "QD", "QC")
PAUSE_SECONDS = 0.1
RATED_MATCHES = """
    from clubs.scope import all_clubs
    from games.models.ranked import Rating

    with all_clubs():
        print(*Rating.objects.filter(user__in={users}).values_list("matches", flat=True))
"""


class Person:
    """Flips cards for ever, and reconnects as a browser does."""

    def __init__(self, player, table):
        self.player, self.table = player, table
        self.tabs = []
        self.goes_out_in = 0  # the round

    @property
    def tab(self):
        return self.tabs[-1]

    @property
    def frames(self):
        return [frame for tab in self.tabs for frame in tab.frames]

    async def play(self):
        while True:
            with suppress(ConnectionClosed, InvalidHandshake, ConnectionError):
                async with self.player.at(self.table) as tab:
                    self.tabs.append(tab)
                    while not tab.reader.done():
                        await asyncio.gather(self.act(tab), asyncio.sleep(PAUSE_SECONDS))
            await asyncio.sleep(PAUSE_SECONDS)

    async def act(self, tab):
        if tab.table["phase"] in ("waiting", "scores"):
            await tab.send("ready")
        elif tab.table["phase"] == "playing":
            await tab.move(**tab.choose() if tab.table["round"] == self.goes_out_in else {"type": "flip"})


class LiveMatch:
    """Ranked; or casual, with a third person as Ann's partner."""

    def __init__(self, site, paired):
        self.site, self.paired = site, paired
        options = {"pairs": 1} if paired else {"kind": "ranked"}
        players, [self.table] = stacked_tables(site, RULES, [[PERSON, PERSON, BOT]] * ROUNDS, bots=1, **options)
        self.people = [Person(player, self.table) for player in players]
        self.ann, self.bob = self.people[:2]

    async def flowing(self, seats=frozenset({0, 1, 2})):
        """Waits until everybody has seen a new move from each player of these seats. Returns the seconds it took."""
        started = time.monotonic()
        movers = {(seat, 0) for seat in seats} | ({(0, 1)} if self.paired and 0 in seats else set())
        for person, seen in [(person, len(person.frames)) for person in self.people]:

            def all_moved(person=person, seen=seen):
                moves = (frame for frame in person.frames[seen:] if frame["type"] == "move")
                return {(frame["seat"], frame.get("by", 0)) for frame in moves} >= movers

            await eventually(all_moved, 60, f"seats {set(seats)} to move")
        return time.monotonic() - started

    async def end_round(self):
        self.ann.goes_out_in = number = len(self.ann.tab.table["results"]) + 1
        await eventually(lambda: all(len(person.tab.table["results"]) == number for person in self.people), 60)

    async def rated_matches(self):
        code = RATED_MATCHES.format(users=[person.tab.user for person in self.people])
        return [int(count) for count in (await asyncio.to_thread(self.site.shell, code)).split()]

    async def finish(self):
        """Plays to the end, and returns the confirmed moves that the record lacks."""
        while self.ann.tab.table["phase"] != "finished":
            await self.end_round()
        record = await archived_record(self.ann.player, self.ann.tab, self.table)
        assert len(record.rounds) == ROUNDS
        assert all(person.tab.cards == self.ann.tab.cards for person in self.people)
        assert await self.rated_matches() == ([] if self.paired else [1, 1])
        assert "Exception inside application" not in self.site.log

        recorded = Counter(recorded_moves(record))
        assert max(recorded.values()) == 1
        return {move for person in self.people for move in confirmed_moves(person.frames)} - set(recorded)


def recorded_moves(record):
    """Each move as its round, time, seat and player, with the hand that it left."""
    for number, (recorded, replayed) in enumerate(zip(record.rounds, replay(record), strict=True), 1):
        state = replayed.first
        for event in recorded.events:
            if not isinstance(after := step(state, event), Illegal):
                state = after
                if event.seat is not None:
                    yield number, event.t, event.seat, event.by or 0, msgspec.json.encode(hand_view(state, event.seat))


def confirmed_moves(frames):
    number = None
    for frame in frames:
        if "table" in frame:
            number = frame["table"]["round"]
        elif frame["type"] == "move":
            yield number, frame["t"], frame["seat"], frame.get("by", 0), msgspec.json.encode(frame["hand"])


@asynccontextmanager
async def live_match(site, paired=False):
    match = LiveMatch(site, paired)
    playing = [asyncio.create_task(person.play()) for person in match.people]
    try:
        await match.flowing()
        yield match
    finally:
        for task in playing:
            task.cancel()
        await asyncio.wait(playing)
        for task in playing:
            with suppress(asyncio.CancelledError):
                task.result()
