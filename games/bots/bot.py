"""One bot, at one seat, for one round."""

from collections.abc import Sequence
from random import Random

from games.bots import timing
from games.bots.calling import would_lose_match
from games.bots.position import Position, after, plays
from games.bots.profile import Profile
from games.bots.senses import Senses
from games.bots.strategy import Plan, Planner, whatever_fits
from games.bots.styles import STYLES
from games.engine.cards import Pile
from games.engine.moves import FOUNDATIONS, Call, Flip, Move, Play
from games.engine.rules import Rules
from games.engine.view import HandView, RoundView

STUCK_FORESIGHT = 3  # at a stuck table any bot misses nothing, and thinks


class Bot:
    """Show it the round with `see`, at Go and after every change, and call `act` when the time reaches `due`.

    Every time is in milliseconds since Go. It may start in mid-round, and any of its moves may be refused.
    """

    senses: Senses

    def __init__(
        self, profile: Profile, rules: Rules, seat: int, totals: Sequence[int], seed: str, round_number: int = 1
    ) -> None:
        self.rules, self.seat, self.totals, self.seed, self.round_number = rules, seat, totals, seed, round_number
        self.traits, self.weights = profile.traits, STYLES[profile.style]
        self.due = 0
        self._actions: int | None = None
        self._looks = 0  # since its last logged action
        self._sent = False  # a move, at its last look
        self._plan: Plan = ()
        self._reaching: Play | None = None  # chosen, and not yet played
        self._played_from: HandView | None = None  # the hand before its last action, if that was a play
        self._layouts: set[frozenset[Pile]] = set()  # of the work piles, since a card last came or went

    def see(self, view: RoundView, t: int, actions: int) -> None:
        if self._actions is None:
            self.senses, self._actions = Senses(self.seat, self.traits.reaction_ms, view, t), actions
            self._wait(t, timing.RIFFLE, self._chance())
            self.due = max(self.due, t + self.traits.reaction_ms)
            return
        self.senses.see(view, t, moved=actions != self._actions)
        if actions != self._actions:
            self._actions, self._looks = actions, 0
            if not self._sent:  # another host plays this seat too, for a moment; together they keep one pace
                self._reaching = None
                self._wait(t, timing.GLANCE, self._chance())
            self._sent = False

    def act(self, t: int) -> Move | None:
        chance, position = self._chance(), self.senses.position(t)
        reaching, came_back = self._reaching, self._played_from == self.senses.hand
        self._reaching, self._played_from, self._sent = None, None, False
        if came_back or (reaching and reaching not in plays(position, self.rules)):
            self._plan = ()
            self._wait(t, timing.SURPRISE, chance)
            if came_back:  # long enough to see why
                self.due = max(self.due, t + self.traits.reaction_ms)
            return None
        move = reaching or self._choose(position, t, chance)
        riffles = isinstance(move, Flip) and self.senses.is_stuck(t)
        self._wait(t, timing.THOUGHT if self._reaching else timing.RIFFLE if riffles else timing.GLANCE, chance)
        self._sent = move is not None
        if isinstance(move, Play):
            self._note(position, move)
        return move

    def _choose(self, position: Position, t: int, chance: Random) -> Move | None:
        """The move to make at once. A play that it had not planned takes a moment more, as `_reaching`."""
        options = [play for play in plays(position, self.rules) if not self._goes_back(position, play)]
        if not position.nertz and self._calls(options, t):
            return Call()
        expected = self._plan[1:2]
        attentive = expected or self.senses.is_stuck(t) or chance.random() * 100 < self.traits.attention
        self._plan = self._think(position, options, t) if options and attentive else ()
        if not self._plan:
            return Flip() if self.senses.hand.stock or position.waste else None
        if self._plan[0] in expected:
            return self._plan[0]
        self._reaching = self._plan[0]
        return None

    def _think(self, position: Position, options: Sequence[Play], t: int) -> Plan:
        traits, senses, stuck = self.traits, self.senses, self.senses.is_stuck(t)
        foresight = max(traits.foresight, STUCK_FORESIGHT) if stuck else traits.foresight
        if not foresight:
            return whatever_fits(position, options)
        known = senses.knowledge(t, remembers=traits.remembers, watches=traits.shrewd)
        return Planner(self.rules, self.weights, known, foresight, restless=stuck).plan(position, options)

    def _calls(self, options: Sequence[Play], t: int) -> bool:
        can_score = any(play.to == FOUNDATIONS for play in options)
        if self.weights.lingers and can_score:
            return False
        if not self.traits.shrewd or (self.senses.is_stuck(t) and not can_score):
            return True
        points = [hand.points for hand in self.senses.noticed(t).hands]
        points[self.seat] = self.senses.hand.points
        totals = [total + more for total, more in zip(self.totals, points, strict=True)]
        return not would_lose_match(self.rules, self.seat, totals, self.round_number)

    def _goes_back(self, position: Position, play: Play) -> bool:
        return bool(self._layouts) and _rearranges(position, play) and _layout(after(position, play)) in self._layouts

    def _note(self, position: Position, play: Play) -> None:
        self._played_from = self.senses.hand
        self._layouts = self._layouts | {_layout(position)} if _rearranges(position, play) else set()

    def _chance(self) -> Random:
        self._looks += 1
        return Random(f"{self.seed}/{self._actions}/{self._looks}")

    def _wait(self, t: int, share: float, chance: Random) -> None:
        self.due = t + timing.delay(share, self.traits.pace_ms, chance)


def _rearranges(position: Position, play: Play) -> bool:
    return play.to != FOUNDATIONS and any(play.card in pile for pile in position.work)


def _layout(position: Position) -> frozenset[Pile]:
    return frozenset(position.work)
