"""For the simulator: bots that play as people do, each through a browser at the end of a line."""

from collections import deque
from collections.abc import Sequence
from functools import partial
from random import Random

from msgspec import Struct

from games.engine.moves import Flip, Move
from games.engine.round import Round, make_move
from games.engine.view import round_view, stock_view
from games.live import decide, lines
from games.live.bot_seats import new_bot, view_after
from games.live.table import Table

JITTER = 0.1  # each trip is longer by a random share of itself, which has this mean
MOVES_TIMED = 10  # as in line.js


class Line(Struct, frozen=True):
    round_trip_ms: int
    stalling_ms: int = 0  # added to its answers to heartbeats, to seem farther away
    keeps_faces: bool = True  # without, the browser waits even for cards that it has shown before

    def one_way(self, chance: Random) -> int:
        return round(self.round_trip_ms / 2 * (1 + chance.expovariate(1 / JITTER)))

    def timed_by_server(self, table: Table, seat: int) -> int:
        chance = Random(f"{table.opened.seed}/{seat}/beats")
        beats = (self.one_way(chance) + self.stalling_ms + self.one_way(chance) for _ in range(lines.BEATS_TIMED))
        return min(beats)


class Sent(Struct, frozen=True):
    move: Move
    made_at: int
    left_at: int  # after any hold
    arrives_at: int


class Heard(Struct, frozen=True):
    arrives_at: int
    round: Round
    answers: bool  # the oldest unanswered move


class Browser:
    """Does as store.js and line.js do: shows its own moves at once, holds them back, and waits for new faces."""

    def __init__(self, table: Table, seat: int, line: Line) -> None:
        assert table.round
        self.seat, self.line, self.t_zero, self.even_ms = seat, line, table.t_zero, table.even_ms
        self.chance = Random(f"{table.opened.seed}/{table.number}/{seat}/line")
        self.bot, self.confirmed = new_bot(table, seat), table.round
        self.timed_by_server = line.timed_by_server(table, seat)
        self.round_trips: deque[int] = deque(maxlen=MOVES_TIMED)
        self.inbox: deque[Heard] = deque()
        self.outbox: deque[Sent] = deque()
        self.unanswered: deque[Sent] = deque()
        self.actions = 0
        self.shown, self.view = table.round, round_view(table.round)
        self.has_heard_go = False
        self.awaited: Sent | None = None  # the move that turns up a face which the bot is waiting for

    def due(self) -> int:
        times = [box[0].arrives_at for box in (self.inbox, self.outbox) if box]
        return min([*times, self.t_zero + self.bot.due] if self._can_act else times)

    def tell(self, round: Round, now: int, *, answers: bool = False) -> None:
        """Sends the round down the line, which keeps things in order."""
        arrives_at = max(now + self.line.one_way(self.chance), self.inbox[-1].arrives_at if self.inbox else 0)
        self.inbox.append(Heard(arrives_at, round, answers))

    def run(self, now: int) -> Move | None:
        """Does what is due, and returns a move that reaches the table now."""
        while self.inbox and self.inbox[0].arrives_at <= now:
            self._hear(self.inbox.popleft(), now)
        t = now - self.t_zero
        if self._can_act and self.bot.due <= t and (move := self.bot.act(t)):
            self._send(move, now)
        return self.outbox.popleft().move if self.outbox and self.outbox[0].arrives_at <= now else None

    @property
    def _can_act(self) -> bool:
        return self.has_heard_go and self.awaited is None

    def _hear(self, heard: Heard, now: int) -> None:
        self.confirmed, self.has_heard_go = heard.round, True
        if heard.answers:
            sent = self.unanswered.popleft()
            self.round_trips.append(now - sent.left_at)
            if sent is self.awaited:  # its look at the card begins only now
                self.bot.due += now - sent.made_at
                self.awaited = None
        self._show(now)

    def _send(self, move: Move, now: int) -> None:
        left_at = now + max(self.even_ms - min([self.timed_by_server, *self.round_trips]), 0)
        arrives_at = max(left_at + self.line.one_way(self.chance), self.outbox[-1].arrives_at if self.outbox else 0)
        sent = Sent(move, now, left_at, arrives_at)
        self.outbox.append(sent)
        self.unanswered.append(sent)
        self.actions += 1
        before = self.shown
        self._show(now)
        if self._turns_up_new_face(before, move, self.shown):
            self.awaited = sent

    def _show(self, now: int) -> None:
        round, t = self.confirmed, now - self.t_zero
        for sent in self.unanswered:
            if isinstance(after := make_move(round, self.seat, sent.move, t), Round):
                round = after
        self.shown, self.view = round, view_after(self.shown, self.view, round)
        self.bot.see(self.view, t, self.actions)

    def _turns_up_new_face(self, before: Round, move: Move, after: Round) -> bool:
        old, new = before.hands[self.seat], after.hands[self.seat]
        if not isinstance(move, Flip):
            return 0 < len(new.nertz) < len(old.nertz)
        return bool(old.stock) and (not self.line.keeps_faces or None in stock_view(old)[-new.fan :])


class RemoteSeats:
    """Takes the place of `BotSeats`, for one round."""

    def __init__(self, table: Table, seat_lines: Sequence[Line]) -> None:
        self._browsers = [Browser(table, seat, line) for seat, line in enumerate(seat_lines)]
        self._movers: list[Browser] = []  # whose moves the table has taken since it was last seen

    def see(self, table: Table, now: int) -> None:
        assert table.round
        for browser in self._browsers:
            browser.tell(table.round, now, answers=browser in self._movers)
        self._movers.clear()

    def due(self) -> int:
        return min(browser.due() for browser in self._browsers)

    def act(self, now: int) -> list[decide.Proposal]:
        arrived = [(browser, browser.run(now)) for browser in self._browsers]
        return [partial(self._judge, browser=browser, move=move) for browser, move in arrived if move]

    def _judge(self, table: Table, at: int, *, browser: Browser, move: Move) -> decide.Decision:
        seat = browser.seat
        decision = decide.bot_move(table, at, seat=seat, round=table.number, action=table.actions[seat], move=move)
        if isinstance(decision, str):
            assert table.round
            browser.tell(table.round, at, answers=True)
        else:
            self._movers.append(browser)
        return decision
