"""A card is its rank and its suit, such as "TH" for the ten of hearts."""

from random import Random

Card = str
Pile = tuple[Card, ...]

RANKS = "A23456789TJQK"
SUITS = "SHDC"
DECK: Pile = tuple(rank + suit for suit in SUITS for rank in RANKS)
RANK = {card: RANKS.index(card[0]) + 1 for card in DECK}
ACE, KING = 1, 13


def is_red(card: Card) -> bool:
    return card[1] in "HD"


def follows(card: Card, top: Card) -> bool:
    """Whether a foundation with this top takes the card."""
    return card[1] == top[1] and RANK[card] == RANK[top] + 1


def builds_on(card: Card, top: Card) -> bool:
    """Whether a work pile with this top takes the card."""
    return RANK[card] == RANK[top] - 1 and is_red(card) != is_red(top)


def parse_card(text: str) -> Card | None:
    """Reads a card as people write it: in either case, and with 10 for T."""
    card = text.upper().replace("10", "T")
    return card if text.isascii() and card in RANK else None


def shuffled_deck(chance: Random) -> Pile:
    return tuple(chance.sample(DECK, len(DECK)))
