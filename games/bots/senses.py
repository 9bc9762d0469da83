"""What a bot has taken in from the public view: its own cards at once, and everything else a reaction time late."""

from collections import deque

from msgspec import Struct

from games.bots.position import ABOVE, ACES, Position
from games.engine.cards import DECK, Card
from games.engine.view import HandView, RoundView

ALL_CARDS = frozenset(DECK)
PATIENCE_MS = 25_000


class Knowledge(Struct, frozen=True):
    """What it knows beyond its face-up cards and the foundations."""

    stock: tuple[Card | None, ...] | None  # next card first, if it remembers the order
    stocked: frozenset[Card | None]  # known to be in its stock or waste
    unseen: frozenset[Card]  # of its own deck
    nertz_share: float  # the chance that an unseen card is in the nertz pile
    rivals: frozenset[Card]  # the other seats' nertz cards, if it watches them


class Senses:
    def __init__(self, seat: int, reaction_ms: int, view: RoundView, t: int) -> None:
        self.seat, self.reaction_ms = seat, reaction_ms
        self.view = view
        self.views = deque([(t, view)])
        self.stock: tuple[Card | None, ...] = (None,) * self.hand.stock  # next card first; None if never shown
        self.shown = _face_up(self.hand)
        self.progress_at, self.idle_turnovers = t, 0  # the last progress that it saw, and its turnovers since

    @property
    def hand(self) -> HandView:
        return self.view.hands[self.seat]

    def see(self, view: RoundView, t: int, *, moved: bool) -> None:
        before, earlier, self.view = self.hand, self.view, view
        self.views.append((t, view))
        if view.foundations != earlier.foundations or self.hand.nertz != before.nertz:
            self.progress_at, self.idle_turnovers = t, 0
        if (hand := self.hand) is not before:
            self.shown |= _face_up(hand)
            if hand.stock != before.stock:
                self._follow_stock(before, hand, moved)

    def is_stuck(self, t: int) -> bool:
        """Whether nothing has moved for a long time, or for a whole pass through its stock."""
        return self.idle_turnovers >= 2 or t - self.progress_at >= PATIENCE_MS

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

    def knowledge(self, t: int, *, remembers: bool, watches: bool) -> Knowledge:
        hand, hands = self.hand, self.noticed(t).hands if watches else ()
        unseen = ALL_CARDS - (self.shown if remembers else _face_up(hand))
        return Knowledge(
            stock=self.stock if remembers else None,
            stocked=frozenset(hand.waste + self.stock if remembers else hand.waste),
            unseen=unseen,
            nertz_share=max(hand.nertz - 1, 0) / max(len(unseen), 1),
            rivals=frozenset(other.top for seat, other in enumerate(hands) if other.top and seat != self.seat),
        )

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


def _face_up(hand: HandView) -> set[Card]:
    return set(hand.waste).union(*hand.work, [hand.top] if hand.top else ())
