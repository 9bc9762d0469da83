"""The bots at one table. Time is passed in, so that the bot host and the simulator run the same code."""

from functools import partial

from games.bots.bot import Bot
from games.engine.view import round_view
from games.live import decide
from games.live.table import Table


class BotSeats:
    def __init__(self) -> None:
        self._bots: dict[int, Bot] = {}
        self._seen: Table | None = None

    def see(self, table: Table, now: int) -> None:
        """Shows the bots the public view, if it has changed."""
        seen, self._seen = self._seen, table
        if table is seen:
            return
        if table.stage != "playing" or table.policy.coached or not table.round:
            self._bots = {}
            return
        if seen is None or seen.number != table.number or seen.seq >= table.seq:  # the last: a log that was cut
            self._bots = {}
        if not self._bots or (seen and seen.seats is not table.seats):
            self._bots = {seat: self._bots.get(seat) or _new_bot(table, seat) for seat in table.bots}
        view = round_view(table.round)
        for seat, bot in self._bots.items():
            bot.see(view, table.clock(now), table.actions[seat])

    def due(self) -> int | None:
        """The store's time at which a bot next wants to act."""
        return self._seen.t_zero + min(bot.due for bot in self._bots.values()) if self._seen and self._bots else None

    def act(self, now: int) -> list[decide.Proposal]:
        """Submit these, and call `see`, before acting again."""
        if not (table := self._seen):
            return []
        t = table.clock(now)
        return [
            partial(decide.bot_move, seat=seat, round=table.number, action=table.actions[seat], move=move)
            for seat, bot in sorted(self._bots.items(), key=lambda item: item[1].due)
            if bot.due <= t and (move := bot.act(t))
        ]


def _new_bot(table: Table, seat: int) -> Bot:
    profile = table.seats[seat].bot
    assert profile
    seed = f"{table.opened.seed}/{table.number}/{seat}"
    return Bot(profile, table.rules, seat, table.totals, seed, round_number=table.number)
