"""Table logs in an SQLite file of their own, for one process. Presence and leases die with that process."""

import asyncio
import sqlite3
import time
from collections import deque
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from channels.layers import BaseChannelLayer

from games.live.store import (
    ID_LENGTH,
    LEASE_MS,
    NEVER,
    PRESENCE_MS,
    Head,
    Missed,
    Pulse,
    Row,
    Store,
    group_of,
    rows_message,
)

T = TypeVar("T")

# On macOS, only `fullfsync` empties the drive's own cache.
FSYNC = "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;"
# This loses nothing when the process is killed, but a power cut costs the last moments.
NO_FSYNC = "PRAGMA synchronous = NORMAL;"
SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA foreign_keys = ON;
CREATE TABLE IF NOT EXISTS logs (id TEXT PRIMARY KEY, due INTEGER, marked INTEGER, expires INTEGER);
CREATE TABLE IF NOT EXISTS entries (
    log TEXT REFERENCES logs ON DELETE CASCADE, seq INTEGER, row BLOB, PRIMARY KEY (log, seq)
) WITHOUT ROWID;
"""


class SqliteStore(Store):
    def __init__(self, path: Path, layer: BaseChannelLayer, *, fsync: bool = True) -> None:
        super().__init__()
        self._path, self._layer, self._fsync = path, layer, fsync
        self._writer = ThreadPoolExecutor(1, thread_name_prefix="table-log")
        self._queued: deque[tuple[Callable[[], Any], Future[Any]]] = deque()
        self._presence: dict[tuple[str, str], int] = {}  # (table, connection): until when
        self._leases: dict[str, tuple[str, int]] = {}  # table: (host, until when)
        self._host_until = 0

    async def check(self) -> None:
        await self._transact(lambda: self._db.execute("PRAGMA user_version = 0").fetchall())  # which rewrites a page

    async def create(self, table_id: str, row: Row, due: int) -> None:
        def create() -> None:
            self._db.execute("INSERT INTO logs (id, due) VALUES (?, ?)", (table_id, due))
            self._db.execute("INSERT INTO entries VALUES (?, 1, ?)", (table_id, row))

        await self._transact(create)

    async def read(self, table_id: str) -> list[Row]:
        return await self._transact(lambda: self._rows(table_id))

    async def append(
        self, table_id: str, head: Head, rows: Sequence[Row], due: int | None, mark: bool
    ) -> Missed | None:
        def append() -> Missed | None:
            if missed := self._missed_or_set_due(table_id, head, due):
                return missed
            numbered = [(table_id, seq, row) for seq, row in enumerate(rows, head.seq + 1)]
            self._db.executemany("INSERT INTO entries VALUES (?, ?, ?)", numbered)
            if mark:
                self._db.execute("UPDATE logs SET marked = ? WHERE id = ?", (head.seq + len(rows), table_id))
            return None

        if missed := await self._transact(append):
            return missed
        await self._layer.group_send(group_of(table_id), rows_message(head, rows))
        return None

    async def poll(self, table_id: str, head: Head, due: int | None, connections: Collection[str]) -> Pulse:
        missed = await self._transact(lambda: self._missed_or_set_due(table_id, head, due))
        self._set_time(time.time() * 1000)  # the monotonic clock stands still while a laptop sleeps
        now = self.now()
        self._presence = {key: until for key, until in self._presence.items() if until > now}
        self._presence |= {(table_id, connection): now + PRESENCE_MS for connection in connections}
        present = {connection for table, connection in self._presence if table == table_id}
        return Pulse(missed, present, hosted=self._leases.get(table_id, ("", 0))[1] > now)

    async def lease(self, host: str, held: Collection[str], more: int) -> set[str]:
        query = f"SELECT id FROM logs WHERE due != {NEVER} AND due <= ? ORDER BY due"
        due = await self._transact(lambda: self._column(query, self.now()))
        now = self.now()
        self._leases = {table: lease for table, lease in self._leases.items() if lease[1] > now}
        free = {table for table in (*held, *due) if self._leases.get(table, (host, 0))[0] == host}
        leased = free.intersection(held).union([table for table in due if table in free and table not in held][:more])
        self._host_until = now + LEASE_MS
        self._leases |= dict.fromkeys(leased, (host, self._host_until))
        return leased

    async def has_host(self) -> bool:
        return self._host_until > self.now()

    async def marked(self) -> list[str]:
        def marked() -> list[str]:
            # Every sweep asks this, which makes it the place to drop what has expired.
            self._db.execute("DELETE FROM logs WHERE expires <= ?", (self.now(),))
            return self._column("SELECT id FROM logs WHERE marked")

        return await self._transact(marked)

    async def unmark(self, table_id: str, seq: int, expire_ms: int | None = None) -> None:
        def unmark() -> None:
            self._db.execute("UPDATE logs SET marked = NULL WHERE id = ? AND marked <= ?", (table_id, seq))
            if expire_ms is not None:
                self._db.execute("UPDATE logs SET expires = ? WHERE id = ?", (self.now() + expire_ms, table_id))

        await self._transact(unmark)

    async def gone(self, table_ids: Sequence[str]) -> list[str]:
        kept = set(await self._transact(lambda: self._column("SELECT id FROM logs")))
        return [table_id for table_id in table_ids if table_id not in kept]

    async def close(self) -> None:
        await asyncio.get_running_loop().run_in_executor(self._writer, lambda: self._db.close())
        self._writer.shutdown()

    async def _transact(self, work: Callable[[], T]) -> T:
        done: Future[T] = Future()
        self._queued.append((work, done))
        self._writer.submit(self._commit_queued)
        try:
            return await asyncio.wrap_future(done)
        except sqlite3.Error as error:
            raise self._unavailable(f"{self._path.name}: {error}") from error

    # The rest runs in the writer thread.

    def _commit_queued(self) -> None:
        """All that is waiting shares one transaction, so that a slow disk delays moves without limiting their rate."""
        queued = [self._queued.popleft() for _ in range(len(self._queued))]
        batch = [(work, done) for work, done in queued if done.set_running_or_notify_cancel()]
        if not batch:
            return
        try:
            with self._db:
                results = [work() for work, _ in batch]
        except Exception as error:
            for _, done in batch:
                done.set_exception(error)
        else:
            for (_, done), result in zip(batch, results, strict=True):
                done.set_result(result)

    @cached_property
    def _db(self) -> sqlite3.Connection:
        db = sqlite3.connect(self._path)
        db.executescript((FSYNC if self._fsync else NO_FSYNC) + SCHEMA)
        return db

    def _column(self, query: str, *values: object) -> list[Any]:
        return [value for (value,) in self._db.execute(query, values)]

    def _rows(self, table_id: str, first: int = 1) -> list[Row]:
        return self._column("SELECT row FROM entries WHERE log = ? AND seq >= ? ORDER BY seq", table_id, first)

    def _missed_or_set_due(self, table_id: str, head: Head, due: int | None) -> Missed | None:
        rows = self._rows(table_id, head.seq)
        if not rows or rows[0][:ID_LENGTH] != head.id:
            return Missed(self._rows(table_id), whole=True)
        if len(rows) > 1:
            return Missed(rows[1:], whole=False)
        if due is not None:
            self._db.execute("UPDATE logs SET due = ? WHERE id = ?", (due, table_id))
        return None
