"""What a planning bot cares about. The balanced weights are tuned by simulation, and only their ratios matter."""

from msgspec import Struct
from msgspec.structs import replace


class Weights(Struct, frozen=True):
    # For a move
    action: float = 0.45  # the cost of the time that it takes
    foundation: float = 1.1
    nertz: float = 7.4
    stirring: float = 0.55  # taking a card out of the waste, which changes what the next pass shows
    gift: float = 2.2  # the cost of opening a foundation for another seat's nertz card
    block: float = 2.0  # taking the place that another seat's nertz card needs
    # For each move by which it comes sooner
    race_haste: float = 0.3  # a foundation may be taken
    nertz_haste: float = 0.2  # the next nertz card is worth seeing early
    # For the cards as they lie
    space: float = 4.0  # an empty work pile
    ripe: float = 1.7  # a work pile's card, by the chance that it will get to a foundation
    clutter: float = 0.22  # the cost of each card in the work piles
    room: float = 0.13  # each card that the work piles would take
    nertz_room: float = 0.5  # and more, by the chance that it is in the nertz pile
    bridge: float = 0.5  # each stock card that would join the nertz card, or a whole pile, to another pile
    prospect: float = 0.15  # a card for the foundations that the next pass will show
    bridge_prospect: float = 0.6  # a bridge that it will show

    plans: bool = True  # else it weighs nothing, and plays whatever fits
    lingers: bool = False  # plays what fits the foundations before it calls


BALANCED = Weights()
STYLES = {
    "balanced": BALANCED,
    "racer": replace(BALANCED, foundation=0.3, ripe=0.9, race_haste=0.15, nertz_haste=0.4, gift=0, block=0),
    "hoarder": replace(BALANCED, foundation=5.0, ripe=5.0, nertz=2.0, space=1.0, bridge=0.1, gift=0, lingers=True),
    "blocker": replace(BALANCED, gift=12.0, block=8.0),
    "simple": replace(BALANCED, plans=False),
}
