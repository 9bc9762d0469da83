"""This process's copy of one table. It decides commands, and believes only what the store has taken."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import msgspec

from games.live import metrics, public
from games.live import protocol as p
from games.live.deadlines import next_deadline
from games.live.decide import Decision, Proposal
from games.live.entries import Entry
from games.live.fold import apply, fold
from games.live.store import (
    NEVER,
    START,
    LogGone,
    Missed,
    Pulse,
    Row,
    Store,
    StoreUnavailable,
    to_entry,
    to_row,
)
from games.live.table import Table

logger = logging.getLogger(__name__)

MAX_WAIT_MS = 1000
UNATTENDED_MS = 10_000  # a table whose people's processes have been silent for this long goes to a bot host


class Listener(Protocol):
    def send(self, text: str, /) -> Awaitable[None]: ...

    async def send_snapshot(self) -> None: ...


@dataclass(eq=False)
class Request:
    proposal: Proposal
    since: int
    decision: Decision = p.Denied.BUSY


class Step(NamedTuple):
    row: Row
    entry: Entry
    after: Table


def encode(message: p.Outgoing) -> str:
    return msgspec.json.encode(message).decode()


def due_time(table: Table, now: int) -> int:
    """When a bot host should take the table. While people are connected, their replicas keep putting that off."""
    if table.needs_bots:
        return 0
    if table.people and table.stage != "finished":
        return now + UNATTENDED_MS
    deadline = next_deadline(table)
    return NEVER if deadline is None else deadline


class Replica:
    table: Table  # from the first poll on

    def __init__(self, table_id: str, store: Store, on_marked: Callable[[str], object]) -> None:
        self.id, self.store = table_id, store
        self.head = START
        self.listeners: set[Listener] = set()
        self.changed = asyncio.Event()  # by any entry
        self.stirred = asyncio.Event()  # by one that may bring a deadline closer, or free a seat
        self._on_marked = on_marked
        self._waiting: list[Request] = []
        self._lock = asyncio.Lock()

    def now(self) -> int:
        return max(self.store.now(), self.table.at)

    async def submit(self, proposal: Proposal) -> Decision:
        """Returns once any entry is in the log and sent to the listeners."""
        request = Request(proposal, self.store.now())
        self._waiting.append(request)
        async with self._lock:
            # Whoever gets the lock commits for all who wait, so a busy table makes fewer round trips.
            if request in self._waiting:
                batch, self._waiting = self._waiting, []
                with suppress(StoreUnavailable):
                    await (self._commit(batch) if len(batch) == 1 else _to_the_end(self._commit(batch)))
        metrics.MOVE_DELAY.observe((self.store.now() - request.since) / 1000)
        return request.decision

    async def poll(self, connections: Collection[str] = ()) -> Pulse:
        """Catches up with the log."""
        async with self._lock:
            due = None if self.head == START else self._due(self.table, self.table)
            pulse = await self.store.poll(self.id, self.head, due, connections)
            if pulse.missed:
                await self._catch_up(pulse.missed)
            return pulse

    async def deliver(self, message: dict[str, Any]) -> None:
        """Takes a message from the table's group, which may lose, repeat or reorder them."""
        if message["type"] == "rows" and message["seq"] >= self.head.seq:
            async with self._lock:
                if message["after"] == self.head.id:
                    await self._catch_up(Missed(message["rows"], whole=False))
                gap = message["seq"] >= self.head.seq
            if gap:
                with suppress(StoreUnavailable, LogGone):  # the next heartbeat meets the same, and deals with it
                    await self.poll()

    async def _commit(self, batch: list[Request]) -> None:
        while batch := [request for request in batch if self.store.now() - request.since < MAX_WAIT_MS]:
            decisions, steps = self._decide(batch)
            if steps:
                after, rows = steps[-1].after, [step.row for step in steps]
                # Mid-round, nothing changes for the archive, and heartbeats keep putting the bot host off.
                quiet = self.table.stage == after.stage == "playing" and self.table.seats is after.seats
                due, mark = None, False
                if not quiet:
                    due, mark = self._due(self.table, after), _archived_fields(self.table) != _archived_fields(after)
                if missed := await self.store.append(self.id, self.head, rows, due, mark):
                    metrics.CONFLICTS.inc()
                    await self._catch_up(missed)
                    continue
                if mark:
                    self._on_marked(self.id)
            for request, decision in zip(batch, decisions, strict=True):
                request.decision = decision
            for step in steps:
                await self._advance(step)
            return

    def _decide(self, batch: list[Request]) -> tuple[list[Decision], list[Step]]:
        table, at = self.table, self.now()
        decisions: list[Decision] = []
        steps = []
        for request in batch:
            decisions.append(decision := request.proposal(table, at))
            if decision is not None and not isinstance(decision, str):
                table = apply(table, decision)
                steps.append(Step(to_row(decision), decision, table))
        return decisions, steps

    def _due(self, before: Table, after: Table) -> int | None:
        # While bots play, their host's lease sets the time.
        return None if before.needs_bots and after.needs_bots else due_time(after, self.store.now())

    async def _catch_up(self, missed: Missed) -> None:
        if not missed.whole:
            for row in missed.rows:
                entry = to_entry(row)
                await self._advance(Step(row, entry, apply(self.table, entry)))
            return
        if not missed.rows:
            raise LogGone(self.id)
        rewound = self.head != START
        self.table, self.head = fold(map(to_entry, missed.rows)), START.after(missed.rows)
        self.changed.set()
        self.stirred.set()
        if rewound:
            logger.warning("The log of table %s lost its tail; going on from entry %d", self.id, self.head.seq)
            for listener in tuple(self.listeners):
                await listener.send_snapshot()
            await self._broadcast(p.News("rewound"))

    async def _advance(self, step: Step) -> None:
        event = public.event(self.table, step.entry, step.after)
        self.table, self.head = step.after, self.head.after([step.row])
        self.changed.set()
        # A move can hasten a jam only if it leaves somebody stuck.
        if not isinstance(event, p.Moved) or (event.jam and event.jam.may_vote):
            self.stirred.set()
        await self._broadcast(event)

    async def _broadcast(self, message: p.Outgoing) -> None:
        if self.listeners:
            text = encode(message)
            for listener in tuple(self.listeners):
                await listener.send(text)


async def _to_the_end(work: Awaitable[None]) -> None:
    """Puts a cancellation off until the work is done, since others wait for it."""
    task = asyncio.ensure_future(work)
    try:
        await asyncio.shield(task)
    finally:
        await asyncio.wait([task])


def _archived_fields(table: Table) -> object:
    """What the database keeps, or keeps a copy of."""
    players = [(seat.occupants or seat.bot, [sitter.left for sitter in seat.sitters]) for seat in table.seats]
    progress = table.number > 0, len(table.results), table.ending
    head_starts = table.even_out, [seat.nertz_size for seat in table.seats]
    return players, table.host, table.barred, table.rules, table.size, progress, head_starts
