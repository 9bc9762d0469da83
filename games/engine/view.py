"""All that may be shown of a round. Players, spectators and bots get nothing else."""

from msgspec import Struct

from games.engine.cards import Card, Pile
from games.engine.hand import Hand
from games.engine.round import Round
from games.engine.scoring import score


class HandView(Struct, frozen=True):
    nertz: int  # how many cards
    top: Card | None  # of the nertz pile
    work: tuple[Pile, ...]
    stock: int
    waste: Pile
    fan: int
    points: int  # in this round so far


class FoundationView(Struct, frozen=True):
    top: Card
    seat: int  # whose deck the top came from


class RoundView(Struct, frozen=True):
    hands: tuple[HandView, ...]
    foundations: tuple[FoundationView, ...]


def hand_view(round: Round, seat: int) -> HandView:
    hand = round.hands[seat]
    top = hand.nertz[-1] if hand.nertz else None
    return HandView(len(hand.nertz), top, hand.work, len(hand.stock), hand.waste, hand.fan, score(round, seat).points)


def stock_view(hand: Hand) -> tuple[Card | None, ...]:
    """The stock as somebody who has watched the whole round knows it: None for a card that was never turned up."""
    return tuple(card if card in hand.seen else None for card in hand.stock)


def round_view(round: Round) -> RoundView:
    return RoundView(
        tuple(hand_view(round, seat) for seat in range(len(round.hands))),
        tuple(FoundationView(pile[-1].card, pile[-1].seat) for pile in round.foundations),
    )


def covered_view(round: Round) -> RoundView:
    """For the countdown and for a pause: how many cards, and no faces."""
    hands = tuple(
        HandView(len(hand.nertz), None, ((),) * len(hand.work), len(hand.stock), (), 0, score(round, seat).points)
        for seat, hand in enumerate(round.hands)
    )
    return RoundView(hands, ())
