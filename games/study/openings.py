"""Each play that was open to a seat: from when, until when, and what became of it.

A play is a free card that fits a foundation, or a nertz card that fits a work pile: the moves that make progress.
"""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from games.engine.cards import Card
from games.engine.foundations import pile_for
from games.engine.moves import FOUNDATIONS, Illegal
from games.engine.round import Round
from games.study.steps import Step

Source = Literal["nertz", "work", "waste"]
Target = Literal["foundation", "work"]
Fate = Literal["played", "raced", "taken", "flipped", "blocked", "rotated", "ended"]


class Opening(Struct):
    card: Card
    source: Source
    target: Target
    since: int
    fitted_at_once: bool  # from the moment that it was turned up
    until: int = 0
    fate: Fate = "ended"
    flips: int = 0  # that the player made meanwhile

    @property
    def ms(self) -> int:
        return self.until - self.since


def open_plays(round: Round, seat: int) -> dict[Card, tuple[Source, Target]]:
    hand = round.hands[seat]
    plays: dict[Card, tuple[Source, Target]] = {}
    for card in hand.nertz[-1:]:
        if any(not isinstance(hand.build(card, pile, round.rules), Illegal) for pile in range(len(hand.work))):
            plays[card] = ("nertz", "work")
    piles: list[tuple[Source, tuple[Card, ...]]] = [("nertz", hand.nertz), ("waste", hand.waste)]
    piles += [("work", pile) for pile in hand.work]
    for source, pile in piles:
        if pile and pile_for(round.foundations, pile[-1]) is not None:
            plays[pile[-1]] = (source, "foundation")
    return plays


def openings(first: Round, played: Iterable[Step], seat: int) -> list[Opening]:
    current = {card: Opening(card, *way, 0, True) for card, way in open_plays(first, seat).items()}
    found, t = list(current.values()), 0
    for step in played:
        event, t, own = step.event, step.event.t, step.event.seat == seat
        if not own and event.do != "rotate" and step.after.foundations is step.before.foundations:
            continue  # Another seat moved its own cards, which opens and closes nothing here.
        if own and event.to == FOUNDATIONS and event.card not in current:
            _mark_raced(found, event.card)
        plays = open_plays(step.after, seat)
        for card, opening in list(current.items()):
            made = own and event.card == card and (event.to == FOUNDATIONS or opening.source == "nertz")
            if (made and not step.lost_race) or card not in plays:
                opening.until, opening.fate = t, "played" if made else _fate(step, own)
                del current[card]
            elif own and event.do == "flip":
                opening.flips += 1
        for card, way in plays.items():
            if card not in current and step.after.end == "open":
                current[card] = Opening(card, *way, t, fitted_at_once=own and event.do == "flip")
                found.append(current[card])
    for opening in current.values():
        opening.until = t
    return found


def _fate(step: Step, own: bool) -> Fate:
    if step.event.do == "rotate":
        return "rotated"
    if not own:
        return "taken"
    return "flipped" if step.event.do == "flip" else "blocked"


def _mark_raced(found: list[Opening], card: Card | None) -> None:
    """The player went for a place that had just gone, so they had seen it."""
    latest = next((opening for opening in reversed(found) if opening.card == card), None)
    if latest and latest.fate == "taken":
        latest.fate = "raced"
