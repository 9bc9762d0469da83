"""One seat's own cards."""

from msgspec import Struct
from msgspec.structs import replace

from games.engine.cards import Card, Pile, builds_on
from games.engine.moves import Illegal
from games.engine.rules import Rules
from games.engine.tuples import replaced


class Hand(Struct, frozen=True, gc=False):
    nertz: Pile
    work: tuple[Pile, ...]
    stock: Pile
    waste: Pile = ()
    fan: int = 0  # how many cards of the last flip are still on the waste
    played: Pile = ()  # to the foundations, dead heats included
    seen: Pile = ()  # the cards that had been turned up when the waste last went back to the stock

    @classmethod
    def deal(cls, deck: Pile, nertz_size: int, work_piles: int) -> "Hand":
        stock_start = nertz_size + work_piles
        work = tuple((card,) for card in deck[nertz_size:stock_start])
        return cls(nertz=deck[:nertz_size], work=work, stock=deck[stock_start:][::-1])

    @property
    def can_flip(self) -> bool:
        return bool(self.stock or self.waste)

    def flip(self, count: int) -> "Hand":
        if not self.stock:
            return replace(self, stock=self.waste[::-1], waste=(), fan=0, seen=self.waste)
        turned = self.stock[-count:][::-1]
        return replace(self, stock=self.stock[:-count], waste=self.waste + turned, fan=len(turned))

    def rotate(self) -> "Hand":
        stock = self.stock + self.waste[::-1]
        seen = tuple(card for card in self.stock if card in self.seen) + self.waste
        return replace(self, stock=stock[-1:] + stock[:-1], waste=(), fan=0, seen=seen)

    def lift(self, card: Card) -> tuple[Pile, "Hand"] | None:
        """The card with any run on it, and the hand without them; None unless the card is free to play."""
        if self.nertz[-1:] == (card,):
            return (card,), replace(self, nertz=self.nertz[:-1])
        if self.waste[-1:] == (card,):
            return (card,), replace(self, waste=self.waste[:-1], fan=max(self.fan - 1, 0))
        for index, pile in enumerate(self.work):
            if card in pile:
                depth = pile.index(card)
                return pile[depth:], replace(self, work=replaced(self.work, index, pile[:depth]))
        return None

    def build(self, card: Card, index: int, rules: Rules) -> "Hand | Illegal":
        """Moves the card, with any run on it, to a work pile."""
        if not (lifted := self.lift(card)):
            return Illegal.NOT_YOURS_TO_PLAY
        run, rest = lifted
        if index >= len(self.work):
            return Illegal.NO_SUCH_PILE
        if len(run) > 1 and not rules.move_runs:
            return Illegal.ONE_CARD_ONLY
        pile = self.work[index]
        if pile and (card in pile or not builds_on(card, pile[-1])):
            return Illegal.DOES_NOT_FIT
        if not pile and rules.fill == "nertz" and self.nertz and card != self.nertz[-1]:
            return Illegal.NERTZ_CARD_ONLY
        return replace(rest, work=replaced(rest.work, index, pile + run))
