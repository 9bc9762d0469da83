"""One socket's side of a table: its frames, its limits and its heartbeat."""

import secrets
from collections import deque
from collections.abc import Awaitable, Callable
from functools import partial
from typing import get_args

import msgspec

from games.engine.moves import Illegal
from games.live import decide, lines, public
from games.live import protocol as p
from games.live.entries import LostRace
from games.live.protocol import CloseCode, Denied
from games.live.replica import Replica, encode

SILENT_MS = 10_000
FLOOD = 100  # frames in a row that are too fast

_decode = msgspec.json.Decoder(p.Incoming).decode
_OF_A_SEAT = p.MoveCommand | p.SeatCommand
_TYPES = {message.__struct_config__.tag for message in get_args(p.Incoming)}


class Envelope(msgspec.Struct):
    """As much of a bad frame as its refusal needs."""

    type: str
    n: p.Number | None = None


class Allowance:
    """So many frames a second, after a first burst."""

    def __init__(self, now: int) -> None:
        self._left, self._counted_at = float(p.COMMAND_BURST), now
        self.refused = 0  # in a row

    def take(self, now: int) -> bool:
        earned = max(now - self._counted_at, 0) * p.COMMANDS_A_SECOND / 1000
        self._left, self._counted_at = min(self._left + earned, p.COMMAND_BURST), now
        if self._left < 1:
            self.refused += 1
            return False
        self._left, self.refused = self._left - 1, 0
        return True


class Client:
    def __init__(
        self,
        replica: Replica,
        send: Callable[[str], Awaitable[None]],
        close: Callable[[CloseCode], Awaitable[None]],
        user: int | None = None,
        name: str = "",
        pass_on: Callable[[str, str], Awaitable[None]] | None = None,
    ) -> None:
        """`user` is the one whose seat this socket may play; None only watches. `pass_on` reaches another socket."""
        self.replica, self.send, self.close = replica, send, close
        self.user, self.name, self._pass_on = user, name, pass_on
        self.connection = secrets.token_urlsafe(6)
        # Picking cards up has an allowance of its own, so that it never costs a move.
        self._commands, self._holds = Allowance(replica.store.now()), Allowance(replica.store.now())
        self._unanswered: tuple[int, int] | None = None  # a heartbeat's number, and when it was first sent
        self._round_trips: deque[int] = deque(maxlen=lines.BEATS_TIMED)

    @property
    def owes_ack(self) -> bool:
        return self._unanswered is not None

    async def send_snapshot(self) -> None:
        table = self.replica.table
        view = public.table_view(table, self.replica.now())
        await self.send(encode(p.Snapshot(table.seq, self.user, self.connection, view)))

    async def send_beat(self, bots_paused: bool) -> None:
        """The server gets no back-pressure, so a socket proves that it reads by echoing a number."""
        now = self.replica.store.now()
        self._unanswered = number, since = self._unanswered or (secrets.randbelow(2**30), now)
        if now - since >= SILENT_MS:
            await self.close(CloseCode.SILENT)
        else:
            round_trip_ms = min(self._round_trips, default=None)
            await self.send(encode(p.Beat(self.replica.table.seq, number, bots_paused, round_trip_ms)))

    def claim(self, *, if_vacant: bool) -> decide.Proposal:
        return partial(decide.connect, user=self.user, name=self.name, connection=self.connection, if_vacant=if_vacant)

    async def receive(self, text: str | None) -> None:
        """Takes one frame; None stands for a binary one."""
        message, n = _parse(text)
        if isinstance(message, p.Ack) and self._unanswered and message.beat == self._unanswered[0]:
            await self._answered(beat_sent_at=self._unanswered[1])
        elif isinstance(message, p.Hold):
            await self._hold(message.card)
        elif not self._commands.take(self.replica.store.now()):
            flooding = self._commands.refused >= FLOOD
            await (self.close(CloseCode.FLOODING) if flooding else self._refuse(n, Denied.TOO_FAST))
        elif isinstance(message, Denied):
            await self._refuse(n, message)
        elif isinstance(message, p.Sync):
            await self.send_snapshot()
        elif not isinstance(message, p.Ack):
            decision = await self.replica.submit(self._proposal(message))
            if isinstance(decision, str):
                await self._refuse(n, decision)
            elif isinstance(decision, LostRace):
                await self._refuse(n, Illegal.LOST_RACE)

    async def _answered(self, beat_sent_at: int) -> None:
        self._unanswered = None
        self._round_trips.append(max(self.replica.store.now() - beat_sent_at, 0))
        timing = partial(decide.time_line, connection=self.connection, round_trip_ms=min(self._round_trips))
        if timing(self.replica.table, 0):  # seldom, so most beats never wait for the log
            await self.replica.submit(timing)

    async def _hold(self, card: str | None) -> None:
        if not self._holds.take(self.replica.store.now()):
            if self._holds.refused >= FLOOD:
                await self.close(CloseCode.FLOODING)
        elif self._pass_on and (partner := self.replica.table.partner_connection(self.connection)):
            await self._pass_on(partner, encode(p.Held(card)))

    def _proposal(self, command: p.MoveCommand | p.SeatCommand | p.HostCommand | p.Leave | p.Claim) -> decide.Proposal:
        if isinstance(command, _OF_A_SEAT):
            return partial(decide.seat_command, user=self.user, connection=self.connection, command=command)
        if isinstance(command, p.HostCommand):
            return partial(decide.host_command, user=self.user, command=command)
        return partial(decide.leave, user=self.user) if isinstance(command, p.Leave) else self.claim(if_vacant=False)

    async def _refuse(self, n: int | None, reason: p.Refusal) -> None:
        await self.send(encode(p.Refused(n, reason)))


def _parse(text: str | None) -> tuple[p.Incoming | Denied, int | None]:
    if text is None:
        return Denied.MALFORMED, None
    frame = text.encode(errors="replace")
    if len(frame) > p.MAX_FRAME_BYTES:
        return Denied.TOO_LARGE, None
    try:
        message = _decode(frame)
        return message, getattr(message, "n", None)
    except (msgspec.MsgspecError, RecursionError, UnicodeError):
        pass
    try:
        envelope = msgspec.json.decode(frame, type=Envelope)
    except (msgspec.MsgspecError, RecursionError, UnicodeError):
        return Denied.MALFORMED, None
    return Denied.MALFORMED if envelope.type in _TYPES else Denied.UNKNOWN_COMMAND, envelope.n
