"""Chooses plays: by looking a few moves ahead, and weighing what they score against the cards that they leave."""

from collections.abc import Sequence

from msgspec import Struct

from games.bots.position import ABOVE, BELOW, PARENTS, Position, after, plays, splits_a_run
from games.bots.styles import Weights
from games.engine.cards import Card, Pile
from games.engine.moves import FOUNDATIONS, Play
from games.engine.rules import Rules

Plan = tuple[Play, ...]

# Of two orders of the same moves, prefer the one that wins the race, and then the one that shows a new nertz card.
RACE_HASTE, NERTZ_HASTE = 0.06, 0.03


def whatever_fits(position: Position, options: Sequence[Play]) -> Plan:
    """A beginner's strategy: the first thing that fits, the nertz card first."""
    return next(((play,) for play in options if not splits_a_run(position, play)), ())


class Planner(Struct):
    """Makes one choice."""

    rules: Rules
    weights: Weights
    rivals: Sequence[Card]  # the other seats' nertz cards, if it watches them
    stock: Sequence[Card | None] | None  # in the order in which they will come, if it remembers them
    restless: bool  # nothing is moving, so any change is welcome
    _best: dict[tuple[Position, int], tuple[float, Plan]] = {}

    def plan(self, position: Position, options: Sequence[Play], foresight: int) -> Plan:
        """The best few plays that start with one of the options; none if flipping is better."""
        return self._search(position, options, foresight)[1]

    def _search(self, position: Position, options: Sequence[Play], foresight: int) -> tuple[float, Plan]:
        best, plan = self._worth(position), Plan()
        for play in options:
            key = (following := after(position, play), foresight - 1)
            if key not in self._best:
                further = list(plays(following, self.rules)) if foresight > 1 else ()
                self._best[key] = self._search(following, further, foresight - 1)
            value, rest = self._best[key]
            if not rest and splits_a_run(position, play):
                continue
            value += self._gain(position, play, foresight)
            if value > best:
                best, plan = value, (play, *rest)
        return best, plan

    def _gain(self, position: Position, play: Play, earliness: int) -> float:
        weights, card = self.weights, play.card
        gain = -weights.action
        if card == position.top:
            gain += weights.nertz + NERTZ_HASTE * earliness
        elif position.waste[-1:] == (card,):
            gain += weights.space if self.restless else weights.stirring
        if play.to == FOUNDATIONS:
            gain += weights.foundation + RACE_HASTE * earliness
            if card in self.rivals:
                gain += weights.block
            if (opened := ABOVE.get(card)) in self.rivals and opened not in position.wanted and not self.restless:
                gain -= weights.gift
        return gain

    def _worth(self, position: Position) -> float:
        """What the cards promise as they lie."""
        weights, wanted = self.weights, position.wanted
        space = weights.space if position.nertz else 0
        worth = sum(self._pile_worth(pile, wanted, space) for pile in position.work)
        bridges = self._bridges(position)
        worth += weights.bridge * len(bridges) / 2
        if self.stock is not None:
            flip = self.rules.flip
            shown = (*position.waste, *self.stock)[flip - 1 :: flip]
            worth += weights.prospect * (len(wanted.intersection(shown)) + 2 * len(bridges.intersection(shown)))
        return worth

    def _pile_worth(self, pile: Pile, wanted: frozenset[Card], space: float) -> float:
        """The points and the space that the pile gives up, each by the chance that the foundations get that far."""
        weights = self.weights
        worth, chance = 0.0, 1.0
        for card in reversed(pile):
            chance *= 0.85
            while card not in wanted:
                card = BELOW[card]
                chance *= weights.nearness
            worth += chance * (weights.foundation - weights.action)
            if chance < 0.02:
                return worth
        return worth + chance * space

    def _bridges(self, position: Position) -> set[Card]:
        """The cards that would join the nertz card, or a whole work pile, to another pile."""
        ends = {pile[-1] for pile in position.work if pile}
        movers = [pile[0] for pile in position.work if pile and (self.rules.move_runs or len(pile) == 1)]
        if position.top:
            movers.append(position.top)
        return {card for mover in movers for card in PARENTS[mover] if not ends.isdisjoint(PARENTS[card])}
