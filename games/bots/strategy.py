"""Chooses plays: by looking a few moves ahead, and weighing what they gain against the cards that they leave."""

from collections.abc import Sequence

from games.bots.appraisal import Appraiser
from games.bots.position import ABOVE, Position, after, plays, splits_a_run
from games.bots.senses import Knowledge
from games.bots.styles import Weights
from games.engine.moves import FOUNDATIONS, Play
from games.engine.rules import Rules

Plan = tuple[Play, ...]

HORIZON = 3  # the move at which haste counts for nothing


def whatever_fits(position: Position, options: Sequence[Play]) -> Plan:
    """The simple style: the first thing that fits, the nertz card first."""
    return next(((play,) for play in options if not splits_a_run(position, play)), ())


class Planner:
    """Makes one choice. A `restless` one has seen nothing move for a while, and welcomes any change."""

    def __init__(self, rules: Rules, weights: Weights, known: Knowledge, foresight: int, restless: bool) -> None:
        self.rules, self.weights, self.foresight, self.restless = rules, weights, foresight, restless
        self.rivals = known.rivals
        self._worth = Appraiser(rules, weights, known).worth
        self._best: dict[tuple[Position, int], tuple[float, Plan]] = {}

    def plan(self, position: Position, options: Sequence[Play]) -> Plan:
        """The best few plays that start with one of the options; none if it is better to flip."""
        return self._search(position, options, 0)[1]

    def _search(self, position: Position, options: Sequence[Play], depth: int) -> tuple[float, Plan]:
        best, plan = self._worth(position), Plan()
        for play in options:
            key = (following := after(position, play), depth + 1)
            if key not in self._best:
                further = list(plays(following, self.rules)) if depth + 1 < self.foresight else ()
                self._best[key] = self._search(following, further, depth + 1)
            value, rest = self._best[key]
            if not rest and splits_a_run(position, play):
                continue
            value += self._gain(position, play, HORIZON - depth)
            if value > best:
                best, plan = value, (play, *rest)
        return best, plan

    def _gain(self, position: Position, play: Play, earliness: int) -> float:
        weights, card = self.weights, play.card
        gain = -weights.action
        if card == position.top:
            gain += weights.nertz + weights.nertz_haste * earliness
        elif position.waste[-1:] == (card,):
            gain += weights.stirring + self.restless * weights.space
        if play.to == FOUNDATIONS:
            gain += weights.foundation + weights.race_haste * earliness + self.restless * weights.space
            if card in self.rivals:
                gain += weights.block * earliness / HORIZON
            if (opened := ABOVE.get(card)) in self.rivals and opened not in position.wanted and not self.restless:
                gain -= weights.gift
        return gain
