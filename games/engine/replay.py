"""Plays a match record through, to its outcome."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from games.engine import scoring
from games.engine.hand import Hand
from games.engine.moves import Illegal
from games.engine.record import Event, Record, RecordError
from games.engine.round import Round, deal, make_move, nertz_sizes, rotate, stall
from games.engine.words import gettext_noop


class ReplayedRound(Struct, frozen=True):
    first: Round  # as dealt
    last: Round
    refused: tuple[int, ...]  # positions in the round's events


def step(round: Round, event: Event) -> Round | Illegal:
    if move := event.move:
        assert event.seat is not None
        return make_move(round, event.seat, move, event.t)
    if round.end != "open":
        return Illegal.ROUND_OVER
    return rotate(round, event.t) if event.do == "rotate" else stall(round)


def replay(record: Record) -> Iterator[ReplayedRound]:
    results: list[scoring.Result] = []
    callers: list[int | None] = []
    for number, recorded in enumerate(record.rounds):
        if results and results[-1].end == "open":
            raise RecordError(f"rounds[{number}]", gettext_noop("comes after a round that has not ended"))
        if scoring.winner(record.rules, results) is not None:
            raise RecordError(f"rounds[{number}]", gettext_noop("comes after the match was won"))
        sizes = recorded.nertz_sizes or nertz_sizes(record.rules, len(record.seats), callers)
        first = round = deal(record.rules, recorded.piles, sizes)
        refused = []
        for position, event in enumerate(recorded.events):
            if isinstance(after := step(round, event), Illegal):
                refused.append(position)
            else:
                round = after
        results.append(scoring.result(round))
        callers.append(round.caller)
        yield ReplayedRound(first, round, tuple(refused))


def outcome(record: Record) -> dict[str, Any]:
    """What `nertz replay --json` prints."""
    rounds = list(replay(record))
    ended = [scoring.result(round.last) for round in rounds if round.last.end != "open"]
    return {
        "rounds": [_round_outcome(round.last, round.refused) for round in rounds],
        "totals": list(scoring.totals(ended, len(record.seats))),
        "winner": scoring.winner(record.rules, ended),
    }


def _round_outcome(round: Round, refused: tuple[int, ...]) -> dict[str, Any]:
    return {
        "end": round.end,
        "caller": round.caller,
        "scores": [score.points for score in scoring.result(round).scores],
        "refused": list(refused),
        "foundations": [pile[-1].card for pile in round.foundations],
        "hands": [None if seat in round.absent else _hand_outcome(hand) for seat, hand in enumerate(round.hands)],
    }


def _hand_outcome(hand: Hand) -> dict[str, Any]:
    return {
        "nertz": " ".join(hand.nertz),
        "work": [" ".join(pile) for pile in hand.work],
        "stock": " ".join(hand.stock),
        "waste": " ".join(hand.waste),
    }
