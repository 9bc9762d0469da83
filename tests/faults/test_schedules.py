"""Several real replicas of one table, under seeded delays, losses, repeats and crashes."""

import asyncio
import json
from collections import Counter
from functools import partial
from random import Random

import pytest
from msgspec.structs import replace

from games.live import decide, public
from games.live import entries as e
from games.live import protocol as p
from games.live.fold import apply
from games.live.replica import Replica, encode
from games.live.store import ID_LENGTH, Missed, Pulse, StoreUnavailable, rows_message, to_entry, to_row
from tests.games.live.tables import ANN, BEN, CAT, Driver, deck

pytestmark = pytest.mark.slow

PEOPLE = ANN, BEN, CAT
RACE = [deck("KS KH 4S 3S 2S AS")] * 3  # everybody wants the same spades on the same piles
SINGLES = Driver.playing(*PEOPLE, deal=RACE)
WITH_A_PAIR = Driver.playing(ANN, BEN, partners={ANN.id: CAT}, deal=RACE[:2])
COMMANDS = [p.Flip(1), p.Play(1, "AS", "f"), p.Play(1, "2S", "f"), p.Play(1, "2S", "f"), p.Play(1, "3S", "f")]


class Network:
    """A log behind a network that delays everything, loses requests and replies, and garbles deliveries."""

    def __init__(self, chance, start):
        self.chance, self.start = chance, start
        self.rows, self.replicas = [to_row(entry) for entry in start.log], []
        self.deliveries, self.faults = [], Counter()

    def now(self):
        return self.start.now

    async def travel(self, fault=None):
        for _ in range(self.chance.randrange(4)):
            await asyncio.sleep(0)
        if fault and self.chance.random() < 0.05:
            self.faults[fault] += 1
            raise StoreUnavailable

    def missed(self, head):
        if not head.seq or self.rows[head.seq - 1][:ID_LENGTH] != head.id:
            return Missed(list(self.rows), whole=True)
        return Missed(self.rows[head.seq :], whole=False) if len(self.rows) > head.seq else None

    async def append(self, table_id, head, rows, due, mark):
        await self.travel("lost request")
        if missed := self.missed(head):
            self.faults["conflict"] += 1
        else:
            self.rows += rows
            for replica in self.replicas:
                for _ in range(self.chance.choice([0, 1, 1, 2])):
                    self.deliveries.append(asyncio.create_task(self.deliver(replica, rows_message(head, rows))))
        await self.travel("lost reply")
        return missed

    async def poll(self, table_id, head, due, connections):
        await self.travel()
        missed = self.missed(head)
        await self.travel()
        return Pulse(missed, set(), True)

    async def deliver(self, replica, message):
        await self.travel()
        await self.travel()
        await replica.deliver(message)


class Screen:
    def __init__(self, replica):
        self.first_seq, self.events = replica.table.seq, []

    async def send(self, text):
        self.events.append(text)


async def play(network, person, screens, confirmed):
    """One process with one player, which may crash in the middle of a command and start again."""
    chance, replica = network.chance, None
    for n in range(1, 7):
        if replica is None:
            replica = Replica("t", network, on_marked=print)
            await replica.poll()
            replica.listeners.add(screen := Screen(replica))
            screens[replica] = screen
            network.replicas.append(replica)
        command = replace(chance.choice(COMMANDS), n=n)
        proposal = partial(decide.seat_command, user=person.id, connection=person.name, command=command)
        submitting = asyncio.create_task(replica.submit(proposal))
        if chance.random() < 0.05:
            await network.travel()
            submitting.cancel()
            network.replicas.remove(replica)
            network.faults["crash"] += 1
            replica = None
        elif isinstance(entry := await submitting, e.Moved):
            confirmed.append(entry)


async def run_schedule(seed, start):
    network, screens, confirmed = Network(Random(seed), start), {}, []
    await asyncio.gather(*(play(network, person, screens, confirmed) for person in PEOPLE))
    await asyncio.gather(*network.deliveries)
    for replica in network.replicas:
        await replica.poll()

    table, events = start.table, []
    for entry in (entries := [to_entry(row) for row in network.rows[len(start.log) :]]):
        before, table = table, apply(table, entry)  # which refuses an illegal move
        events.append(encode(public.event(before, entry, table)))
    moves = Counter((entry.seat, entry.by, entry.n) for entry in entries if isinstance(entry, e.Moved))
    assert set(moves.values()) <= {1}, seed
    assert all(entry in entries for entry in confirmed), seed
    assert all(replica.table == table for replica in network.replicas), seed
    for replica, screen in screens.items():
        owed = events[screen.first_seq - start.table.seq :]
        assert screen.events == (owed if replica in network.replicas else owed[: len(screen.events)]), seed
    return network.faults + Counter(json.loads(event)["type"] for event in events)


@pytest.mark.parametrize(("first_seed", "start"), [(0, SINGLES), (1000, SINGLES), (2000, WITH_A_PAIR)])
async def test_every_screen_agrees_with_the_log_and_each_confirmed_move_is_there_once(first_seed, start):
    met = Counter()
    for seed in range(first_seed, first_seed + 1000):
        met += await run_schedule(seed, start)
    assert all(met[what] > 20 for what in ("conflict", "lost request", "lost reply", "crash", "move", "lost")), met
