"""A bot's own face-up cards as it imagines moving them, and the moves worth imagining."""

from collections.abc import Iterator

from msgspec import Struct

from games.engine.cards import ACE, DECK, RANK, Card, Pile, builds_on, follows
from games.engine.moves import FOUNDATIONS, Play
from games.engine.rules import Rules
from games.engine.tuples import replaced

ACES = frozenset(card for card in DECK if RANK[card] == ACE)
ABOVE = {top: card for top in DECK for card in DECK if follows(card, top)}
BELOW = {card: top for top, card in ABOVE.items()}
PARENTS = {card: frozenset(top for top in DECK if builds_on(card, top)) for card in DECK}
CHILDREN = {top: frozenset(card for card in DECK if builds_on(card, top)) for top in DECK}


class Position(Struct, frozen=True):
    top: Card | None  # of the nertz pile; None once it is played, since the next one is face down
    nertz: int
    work: tuple[Pile, ...]
    waste: Pile
    wanted: frozenset[Card]  # by the foundations


def plays(position: Position, rules: Rules) -> Iterator[Play]:
    """The legal plays that can do some good, the nertz card's first and the waste's to a work pile last."""
    top, work, wanted = position.top, position.work, position.wanted
    ends = {pile[-1]: index for index, pile in enumerate(work) if pile}
    space = work.index(()) if len(ends) < len(work) else None
    free_space = None if rules.fill == "nertz" and position.nertz else space

    def builds(card: Card, space: int | None) -> list[Play]:
        onto = [index for end, index in ends.items() if end in PARENTS[card]]
        return [Play(card, f"w{index}") for index in (onto if space is None else (*onto, space))]

    if top:
        if top in wanted:
            yield Play(top, FOUNDATIONS)
        yield from builds(top, space)
    for card in (*ends, *position.waste[-1:]):
        if card in wanted:
            yield Play(card, FOUNDATIONS)
    for pile in work:
        if pile and (rules.move_runs or len(pile) == 1):
            yield from builds(pile[0], None)
    if position.waste:
        yield from builds(position.waste[-1], free_space)
    for pile in work:
        # A run is split only to free a card for the foundations.
        for depth in range(1 if rules.move_runs else max(len(pile) - 1, 1), len(pile)):
            if pile[depth - 1] in wanted:
                yield from builds(pile[depth], free_space)


def splits_a_run(position: Position, play: Play) -> bool:
    return play.to != FOUNDATIONS and any(play.card in pile[1:] for pile in position.work)


def after(position: Position, play: Play) -> Position:
    top, nertz, work, waste, wanted = position.top, position.nertz, position.work, position.waste, position.wanted
    card = play.card
    run: Pile = (card,)
    if card == top:
        top, nertz = None, nertz - 1
    elif waste[-1:] == run:
        waste = waste[:-1]
    else:
        index, pile = next((index, pile) for index, pile in enumerate(work) if card in pile)
        depth = pile.index(card)
        run, work = pile[depth:], replaced(work, index, pile[:depth])
    if play.to != FOUNDATIONS:
        index = int(play.to[1:])
        work = replaced(work, index, work[index] + run)
    elif card in ABOVE:
        wanted |= {ABOVE[card]}
    return Position(top, nertz, work, waste, wanted)
