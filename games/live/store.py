"""The seam between the two ways to run: where table logs are kept. tests/games/live/test_stores.py is its contract."""

import logging
import os
import time
from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import msgspec

from games.live.entries import Entry

logger = logging.getLogger(__name__)

ID_LENGTH = 16
PRESENCE_MS = 6000
LEASE_MS = 2000
NEVER = -1  # as a due time
LOG_FAILURES_EVERY_S = 30

Row = bytes  # an entry's random id, and then its JSON

_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder(Entry).decode


def to_row(entry: Entry) -> Row:
    return os.urandom(ID_LENGTH // 2).hex().encode() + _encode(entry)


def to_entry(row: Row) -> Entry:
    return _decode(row[ID_LENGTH:])


class Head(NamedTuple):
    """How far somebody has read. Only the id proves it: a log that lost its tail may grow to the same length again."""

    seq: int
    id: bytes

    def after(self, rows: Sequence[Row]) -> "Head":
        return Head(self.seq + len(rows), rows[-1][:ID_LENGTH]) if rows else self


START = Head(0, b"")


class Missed(NamedTuple):
    """The rows after the reader's head; or, if the log does not hold that head, the `whole` log, which may be gone."""

    rows: list[Row]
    whole: bool


class Pulse(NamedTuple):
    missed: Missed | None
    present: set[str]  # connections
    hosted: bool  # whether a bot host has the table


class StoreUnavailable(Exception):
    """The store did not answer. An append may or may not have happened."""


class LogGone(Exception):
    pass


def group_of(table_id: str) -> str:
    return f"table.{table_id}"


def rows_message(head: Head, rows: Sequence[Row]) -> dict[str, Any]:
    return {"type": "rows", "seq": head.seq, "after": head.id, "rows": list(rows)}


class Store(ABC):
    def __init__(self) -> None:
        self._offset = time.time() * 1000 - time.monotonic() * 1000
        self._quiet_until = 0.0

    def now(self) -> int:
        """The store's time in milliseconds, as well as this process knows it."""
        return int(time.monotonic() * 1000 + self._offset)

    def _set_time(self, now: float) -> None:
        self._offset = now - time.monotonic() * 1000

    def _unavailable(self, reason: str) -> StoreUnavailable:
        """Returns the error to raise, and logs it now and then: players are told only that the table is busy."""
        if time.monotonic() >= self._quiet_until:
            self._quiet_until = time.monotonic() + LOG_FAILURES_EVERY_S
            logger.error("Moves cannot be saved, and are refused. %s", reason)
        return StoreUnavailable(reason)

    @abstractmethod
    async def check(self) -> None:
        """Raises StoreUnavailable unless a write succeeds. One that is full or read-only still answers reads."""

    @abstractmethod
    async def create(self, table_id: str, row: Row, due: int) -> None: ...

    @abstractmethod
    async def read(self, table_id: str) -> list[Row]: ...

    @abstractmethod
    async def append(
        self, table_id: str, head: Head, rows: Sequence[Row], due: int | None, mark: bool
    ) -> Missed | None:
        """Appends only if the log ends at `head`. In the same step it publishes the rows to the rest of the table's
        group, sets when the table is `due` for a bot host (None leaves that), and may `mark` it for archiving."""

    @abstractmethod
    async def poll(self, table_id: str, head: Head, due: int | None, connections: Collection[str]) -> Pulse:
        """Renews the presence of these connections, and sets `due` if the log ends at `head`."""

    @abstractmethod
    async def lease(self, host: str, held: Collection[str], more: int) -> set[str]:
        """Renews the host's leases, and takes up to `more` due tables that no other host has. Gives all that it has."""

    @abstractmethod
    async def has_host(self) -> bool:
        """Whether any bot host is alive."""

    @abstractmethod
    async def marked(self) -> list[str]: ...

    @abstractmethod
    async def unmark(self, table_id: str, seq: int, expire_ms: int | None = None) -> None:
        """The first `seq` entries are archived; a later mark stays."""

    @abstractmethod
    async def gone(self, table_ids: Sequence[str]) -> list[str]:
        """Those that have no log."""

    @abstractmethod
    async def close(self) -> None: ...
