"""States a position in a few lines of cards. Piles read from bottom to top."""

from games.engine.cards import RANK, RANKS
from games.engine.foundations import Landing
from games.engine.hand import Hand
from games.engine.moves import Illegal, Play
from games.engine.round import Round, make_move
from games.engine.rules import Rules

LONG_AGO = -10_000


def hand(nertz="KC", work="|||", stock="", waste=""):
    """Work piles are separated by bars."""
    piles = tuple(tuple(pile.split()) for pile in work.split("|"))
    return Hand(tuple(nertz.split()), piles, tuple(stock.split()), tuple(waste.split()))


def position(*hands, tops="", **rules):
    hands = (*hands, hand()) if len(hands) == 1 else hands
    piles = tuple(tuple(Landing(rank + top[1], 1, LONG_AGO) for rank in RANKS[: RANK[top]]) for top in tops.split())
    return Round(Rules(**rules), hands, piles)


def play(round, card, to, pile=None, *, seat=0, t=0):
    assert not isinstance(round, Illegal), round
    return make_move(round, seat, Play(card, to, pile), t)


def work(round, seat=0):
    return "|".join(" ".join(pile) for pile in round.hands[seat].work)


def tops(round):
    return " ".join(pile[-1].card for pile in round.foundations)
