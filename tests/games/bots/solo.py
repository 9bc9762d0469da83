"""Lets one bot play a stated position while the other seats sit still."""

from itertools import pairwise

from games.bots.bot import Bot
from games.bots.profile import Profile
from games.engine.moves import Call, Flip, Illegal
from games.engine.round import make_move
from games.engine.view import round_view

BEST = Profile(10)


class Solo:
    def __init__(self, round, profile=BEST, totals=(0, 0), seed="seed", **options):
        self.round, self.actions, self.t, self.times = round, 0, 0, []
        self.bot = Bot(profile, round.rules, 0, totals, seed, **options)
        self.show(round)

    @property
    def gaps(self):
        return [later - earlier for earlier, later in pairwise([0, *self.times])]

    def show(self, round):
        self.round = round
        self.bot.see(round_view(round), self.t, self.actions)

    def choose(self):
        for _ in range(200):
            self.t = self.bot.due
            if move := self.bot.act(self.t):
                self.times.append(self.t)
                return move
        return None

    def move(self):
        """Makes the bot's next move, and gives it in words."""
        if (move := self.choose()) is None:
            return None
        after = make_move(self.round, 0, move, self.t)
        assert after is Illegal.LOST_RACE or not isinstance(after, Illegal), (move, after)
        self.actions += 1
        self.show(self.round if after is Illegal.LOST_RACE else after)
        if isinstance(move, Flip | Call):
            return type(move).__name__.lower()
        return f"{move.card} {'lost' if after is Illegal.LOST_RACE else move.to}"

    def moves(self, count):
        return [self.move() for _ in range(count)]
