"""What a bot has taken in from the public view: its own cards at once, and everything else a reaction time late."""

from collections import deque

from games.bots.position import ABOVE, ACES, Position
from games.engine.cards import Card
from games.engine.view import HandView, RoundView


class Senses:
    def __init__(self, seat: int, reaction_ms: int, view: RoundView, t: int) -> None:
        self.seat, self.reaction_ms = seat, reaction_ms
        self.view = view
        self.views = deque([(t, view)])
        self.stock: tuple[Card | None, ...] = (None,) * self.hand.stock  # next card first; None if never shown
        self.idle_turnovers = 0  # since any seat made progress

    @property
    def hand(self) -> HandView:
        return self.view.hands[self.seat]

    def see(self, view: RoundView, t: int, *, moved: bool) -> None:
        before, earlier, self.view = self.hand, self.view, view
        self.views.append((t, view))
        if view.foundations != earlier.foundations or self.hand.nertz != before.nertz:
            self.idle_turnovers = 0
        if self.hand.stock != before.stock:
            self._follow_stock(before, self.hand, moved)

    def noticed(self, t: int) -> RoundView:
        while len(self.views) > 1 and self.views[1][0] <= t - self.reaction_ms:
            self.views.popleft()
        return self.views[0][1]

    def position(self, t: int) -> Position:
        tops = {index: pile.top for index, pile in enumerate(self.noticed(t).foundations)}
        # It needs no time to notice what it played itself.
        tops |= {index: pile.top for index, pile in enumerate(self.view.foundations) if pile.seat == self.seat}
        wanted = ACES.union([ABOVE[top] for top in tops.values() if top in ABOVE])
        hand = self.hand
        return Position(hand.top, hand.nertz, hand.work, hand.waste, wanted)

    def rivals(self, t: int) -> list[Card]:
        return [hand.top for seat, hand in enumerate(self.noticed(t).hands) if hand.top and seat != self.seat]

    def _follow_stock(self, before: HandView, hand: HandView, moved: bool) -> None:
        if (turned := before.stock - hand.stock) > 0:
            # A rotation with no waste does not show until the cards come out wrong.
            as_expected = all(
                known in (None, card) for known, card in zip(self.stock, hand.waste[-turned:], strict=False)
            )
            stock = self.stock[turned:] if as_expected else ()
        else:
            stock = before.waste + self.stock
            if moved:
                self.idle_turnovers += 1
            else:
                stock = stock[1:] + stock[:1]
        self.stock = stock if len(stock) == hand.stock else (None,) * hand.stock
