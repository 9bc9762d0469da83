"""What a planning bot cares about, in points. The balanced weights are tuned by simulation."""

from msgspec import Struct
from msgspec.structs import replace


class Weights(Struct, frozen=True):
    action: float = 0.4  # the cost of the time that a move takes
    foundation: float = 1.3
    nertz: float = 3.0
    space: float = 2.4  # an empty work pile, which is nearly a nertz card played
    nearness: float = 0.6  # the chance that a foundation comes one card closer in time
    bridge: float = 0.6  # being one card short of a place for the nertz card or for a whole pile
    stirring: float = 0.1  # taking a card out of the waste, which changes what the next pass shows
    prospect: float = 0.2  # a useful card that the next pass will show
    gift: float = 0.8  # opening a foundation for another seat's nertz card
    block: float = 0.8  # taking the place that another seat's nertz card needs
    lingers: bool = False  # plays what fits the foundations before it calls


BALANCED = Weights()
STYLES = {
    "balanced": BALANCED,
    "racer": replace(BALANCED, foundation=0.7, nertz=4.5, space=3.8, bridge=1.2, gift=0, block=0),
    "hoarder": replace(BALANCED, foundation=2.5, nertz=1.5, space=1.0, bridge=0.2, gift=0, lingers=True),
    "blocker": replace(BALANCED, gift=5.0, block=3.0),
}
