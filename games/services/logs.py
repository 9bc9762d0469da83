"""Reaching a table's log from outside a socket. These check no permission."""

from collections.abc import Callable

from games.live import decide, protocol, public
from games.live import table as live
from games.live.deadlines import MAX_ENTRIES
from games.live.entries import Opened
from games.live.fold import opened
from games.live.hub import Hub
from games.live.protocol import Refusal
from games.live.replica import due_time
from games.live.store import StoreUnavailable, to_row
from games.models import Table
from games.services import runtime


def start(table_id: str, first_entry: Callable[[int], Opened]) -> Opened:
    """Starts the table's log with the entry that is made for the store's present time."""

    async def now(hub: Hub) -> int:
        return hub.store.now()

    entry = first_entry(runtime.run(now))
    runtime.run(lambda hub: hub.store.create(table_id, to_row(entry), due_time(opened(entry), entry.at)))
    return entry


def state_of(table: Table) -> tuple[live.Table, int]:
    """The state, hidden cards and all, and the time. Raises LogGone or StoreUnavailable."""

    async def read(hub: Hub) -> tuple[live.Table, int]:
        async with hub.open(table.id) as room:
            await room.replica.poll()
            return room.replica.table, room.replica.now()

    return runtime.run(read)


def look(table: Table) -> protocol.TableView:
    """The public view as it is now. Raises LogGone or StoreUnavailable."""
    return public.table_view(*state_of(table))


def submit(table: Table, proposal: decide.Proposal) -> Refusal | None:
    """Puts one of `decide`'s proposals to the table. Raises LogGone or StoreUnavailable."""

    async def submit(hub: Hub) -> decide.Decision:
        async with hub.open(table.id) as room:
            await room.replica.poll()
            return await room.replica.submit(proposal)

    decision = runtime.run(submit)
    return decision if isinstance(decision, str) else None


def discard(table_id: str) -> None:
    """Drops the log of a match that is archived."""

    async def expire(hub: Hub) -> None:
        await hub.store.unmark(table_id, MAX_ENTRIES, expire_ms=0)
        await hub.store.marked()  # which is when a store drops what has expired

    runtime.run(expire)


def is_gone(table: Table) -> bool:
    """Whether the log has expired or was lost. During an outage it counts as there, and the page keeps trying."""
    try:
        return bool(runtime.run(lambda hub: hub.store.gone([table.id])))
    except StoreUnavailable:
        return False
