"""Reaction times, measured from a match record. No clock and no database.

Only a play that answers something new counts, since anything else can be planned and played in a burst: the seat's
very next action after it turned up a card for the first time, or after a rival opened a foundation to that card.
"""

from collections.abc import Collection, Iterator, Sequence
from statistics import median

from msgspec import Struct

from games.bots.position import ABOVE
from games.engine.cards import Card
from games.engine.moves import FOUNDATIONS, Illegal
from games.engine.record import Event, Record
from games.engine.replay import replay, step
from games.engine.round import Round
from games.engine.view import hand_view

# People need about this long to press a button when a light comes on, with nothing to read, choose or aim at.
HUMAN_MS = 200
LEAST_REACTIONS = 10


class Figures(Struct, frozen=True):
    reactions: int
    median_ms: int
    too_quick: int

    @property
    def inhuman(self) -> bool:
        return self.reactions >= LEAST_REACTIONS and self.median_ms < HUMAN_MS


def measure(record: Record, by_bot: Sequence[Collection[int]]) -> list[Figures]:
    """For each seat. `by_bot` has, for each round, the seats to leave out because a bot moved for them."""
    times: list[list[int]] = [[] for _ in record.seats]
    for replayed, recorded, left_out in zip(replay(record), record.rounds, by_bot, strict=True):
        for seat, ms in reactions(replayed.first, recorded.events):
            if seat not in left_out:
                times[seat].append(ms)
    return [Figures(len(own), round(median(own or [0])), sum(ms < HUMAN_MS for ms in own)) for own in times]


def reactions(round: Round, events: Sequence[Event]) -> Iterator[tuple[int, int]]:
    seats = range(len(round.hands))
    seen = [showing(round, seat) for seat in seats]
    # Since each seat's last action, when it learned of a card of its own, and of a place for a card in the middle.
    turned_up: list[dict[Card, int]] = [{} for _ in seats]
    opened: list[dict[Card, int]] = [{} for _ in seats]
    for event in events:
        if isinstance(after := step(round, event), Illegal):
            continue
        if (seat := event.seat) is not None:
            cues = [turned_up[seat], opened[seat]] if event.to == FOUNDATIONS else [turned_up[seat]]
            if times := [cue[event.card] for cue in cues if event.card in cue]:
                yield seat, event.t - max(times)
            turned_up[seat] = dict.fromkeys(showing(after, seat) - seen[seat], event.t)
            seen[seat] |= turned_up[seat].keys()
            if event.to == FOUNDATIONS:
                places = dict.fromkeys(wanted(after) - wanted(round), event.t)
                opened = [cue | places for cue in opened]
            opened[seat] = {}
        round = after


def showing(round: Round, seat: int) -> set[Card]:
    hand = hand_view(round, seat)
    return {*hand.waste, *([hand.top] if hand.top else [])}


def wanted(round: Round) -> set[Card]:
    return {ABOVE[pile[-1].card] for pile in round.foundations if pile[-1].card in ABOVE}
