"""A recorded round, one event at a time, and the races in it."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from games.engine.cards import Card
from games.engine.foundations import latest_landing
from games.engine.moves import Illegal
from games.engine.record import Event
from games.engine.replay import step
from games.engine.round import Round


class Step(Struct, frozen=True):
    event: Event
    before: Round
    after: Round
    lost_race: bool


class Race(Struct, frozen=True):
    t: int  # when the winning card landed
    card: Card
    winner: int
    loser: int
    by_ms: int


def steps(round: Round, events: Iterable[Event]) -> Iterator[Step]:
    """What the table would have logged: every other refused event is left out."""
    for event in events:
        after = step(round, event)
        if after is Illegal.LOST_RACE:
            yield Step(event, round, round, lost_race=True)
        elif not isinstance(after, Illegal):
            yield Step(event, round, after, lost_race=False)
            round = after


def races(played: Iterable[Step]) -> list[Race]:
    """Trying again for a place that has gone is the same race."""
    found: dict[object, Race] = {}
    for one in played:
        if one.lost_race:
            card, loser = one.event.card, one.event.seat
            assert card and loser is not None
            twin = latest_landing(one.before.foundations, card)
            assert twin
            found.setdefault((twin, loser), Race(twin.t, card, twin.seat, loser, one.event.t - twin.t))
    return list(found.values())
