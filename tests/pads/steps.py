"""Pads that are filled in through the services, as a keeper would."""

from clubs.scope import club_scope
from games.engine.rules import CLASSIC, Rules
from pads.counting import Count, Counted
from pads.services import keeping, saving

NAMES = ["Ann", "Bob", "Cy"]


def counted(number, counts, **more):
    """Each count is (played, left), (played, left, kings), or None for somebody who sat out."""
    return Counted(f"round-{number}", tuple(count and Count(*count) for count in counts), **more)


def pad_with(club, keeper, *rounds, names=None, rules=CLASSIC):
    with club_scope(club):
        pad = keeping.open_pad(club, keeper, names or NAMES[: len(rounds[0]) if rounds else 2], rules)
        for number, counts in enumerate(rounds, 1):
            keeping.enter_round(pad, keeper, number, counted(number, counts))
    return pad


def saved_pad(club, keeper, other, names=NAMES):
    """The keeper has 30 and wins, the other member has 10, and the third name, which is nobody's, has −4."""
    pad = pad_with(club, keeper, [(30, 0), (14, 2), (6, 5)], names=names, rules=Rules(target=25))
    with club_scope(club):
        saving.save_to_history(pad, keeper, {0: keeper, 1: other})
    return pad
