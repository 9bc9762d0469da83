"""The piles that everybody shares, in the order in which they were started."""

from msgspec import Struct

from games.engine.cards import ACE, RANK, Card, follows
from games.engine.tuples import replaced


class Landing(Struct, frozen=True, gc=False):
    card: Card
    seat: int
    t: int


Foundations = tuple[tuple[Landing, ...], ...]


def pile_for(foundations: Foundations, card: Card, aimed: int | None = None) -> int | None:
    """The pile that takes the card: a new one for an ace, else the one aimed at, else the oldest."""
    if RANK[card] == ACE:
        return len(foundations)
    below = RANK[card] - 1
    takers = [index for index, pile in enumerate(foundations) if len(pile) == below and follows(card, pile[-1].card)]
    return aimed if aimed in takers else min(takers, default=None)


def land(foundations: Foundations, index: int, landing: Landing) -> Foundations:
    pile = foundations[index] if index < len(foundations) else ()
    return replaced(foundations, index, (*pile, landing))


def latest_landing(foundations: Foundations, card: Card) -> Landing | None:
    """When this card last landed from any deck, even if it has been covered since."""
    depth = RANK[card] - 1
    landings = (pile[depth] for pile in foundations if len(pile) > depth and pile[depth].card == card)
    return max(landings, key=lambda landing: landing.t, default=None)
