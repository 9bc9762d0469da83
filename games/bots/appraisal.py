"""What a bot's cards promise as they lie."""

from msgspec import Struct

from games.bots.position import BELOW, CHILDREN, PARENTS, Position
from games.bots.senses import Knowledge
from games.bots.styles import Weights
from games.engine.cards import Card, Pile
from games.engine.rules import Rules

# The chance that a card gets to a foundation in time: when one wants it, and less for each card that must come first.
IN_TIME, EACH_MISSING = 0.4, 0.72


class Appraiser(Struct, frozen=True):
    rules: Rules
    weights: Weights
    known: Knowledge

    def worth(self, position: Position) -> float:
        weights, known, wanted = self.weights, self.known, position.wanted
        space = weights.space if position.nertz else 0.0
        worth = 0.0
        takes: set[Card] = set()  # what the work piles take
        needs = set(PARENTS[position.top]) if position.top else set()  # what would take the nertz card or a pile
        for pile in position.work:
            worth += self._pile_worth(pile, wanted, space)
            if pile:
                takes |= CHILDREN[pile[-1]]
                if self.rules.move_runs or len(pile) == 1:
                    needs |= PARENTS[pile[0]]
        worth += weights.room * len(takes) + weights.nertz_room * known.nertz_share * len(takes & known.unseen)
        bridges = takes & needs
        in_stock = len(bridges & known.stocked) + (1 - known.nertz_share) * len(bridges & known.unseen)
        worth += weights.bridge * in_stock
        if known.stock is not None:
            next_pass = (position.waste + known.stock)[self.rules.flip - 1 :: self.rules.flip]
            worth += weights.prospect * len(wanted.intersection(next_pass))
            worth += weights.bridge_prospect * len(bridges.intersection(next_pass))
        return worth

    def _pile_worth(self, pile: Pile, wanted: frozenset[Card], space: float) -> float:
        """Its cards, and at last its space, each by the chance that the foundations take the pile that far."""
        worth, chance = -self.weights.clutter * len(pile), 1.0
        for card in reversed(pile):
            chance *= IN_TIME
            while card not in wanted:
                card = BELOW[card]
                chance *= EACH_MISSING
            worth += chance * self.weights.ripe
            if chance < 0.01:
                return worth
        return worth + chance * space
