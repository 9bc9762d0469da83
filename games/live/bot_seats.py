"""The bots at one table. Time is passed in, so that the bot host and the simulator run the same code."""

from functools import partial

from games.bots.bot import Bot
from games.engine.round import Round
from games.engine.view import RoundView, hand_view, round_view
from games.live import decide
from games.live.table import Table


class BotSeats:
    def __init__(self) -> None:
        self._bots: dict[int, Bot] = {}
        self._seen: Table | None = None
        self._shown: tuple[Round, RoundView] | None = None

    def see(self, table: Table, now: int) -> None:
        """Shows the bots the public view, if it has changed."""
        seen, self._seen = self._seen, table
        if table is seen:
            return
        if table.stage != "playing" or table.policy.coached or not table.round:
            self._bots, self._shown = {}, None
            return
        if seen is None or seen.number != table.number or seen.seq >= table.seq:  # the last: a log that was cut
            self._bots, self._shown = {}, None
        if not self._bots or (seen and seen.seats is not table.seats):
            self._bots = {seat: self._bots.get(seat) or new_bot(table, seat) for seat in table.bots}
        view, t = view_after(*self._shown, table.round) if self._shown else round_view(table.round), table.clock(now)
        self._shown = table.round, view
        for seat, bot in self._bots.items():
            bot.rules = table.rules  # The host may have made this round the last.
            bot.see(view, t, table.actions[seat])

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


def view_after(before: Round, view: RoundView, round: Round) -> RoundView:
    """The public view of the round. Most moves change one hand and nothing else, so the rest is kept."""
    if round.foundations is not before.foundations:
        return round_view(round)
    hands = zip(round.hands, before.hands, view.hands, strict=True)
    shown = (old_view if new is old else hand_view(round, seat) for seat, (new, old, old_view) in enumerate(hands))
    return RoundView(tuple(shown), view.foundations)


def new_bot(table: Table, seat: int) -> Bot:
    profile = table.seats[seat].bot
    assert profile
    seed = f"{table.opened.seed}/{table.number}/{seat}"
    return Bot(profile, table.rules, seat, table.totals, seed, round_number=table.number)
