"""A pad laid out for one viewer."""

from dataclasses import dataclass
from typing import Any

from msgspec.structs import asdict

from accounts.models import User
from clubs.permissions import Visitor
from games.engine.scoring import Score
from pads.counting import Counted, caller_matters
from pads.forms import NOBODY, SAT_OUT
from pads.models import UNSAVED_KEPT, Pad
from pads.services.access import may_write, names_for
from pads.services.scores import Scores, scores_of


@dataclass(frozen=True)
class Cell:
    score: Score | None  # None if they sat out
    called: bool


@dataclass(frozen=True)
class Row:
    seat: int
    name: str
    member: User | None
    place: int | None
    total: int
    cells: list[Cell]  # the latest round first


def sheet_for(pad: Pad, viewer: Visitor) -> dict[str, Any]:
    """The context of pads/sheet.html."""
    scores = scores_of(pad)
    names, places = names_for(pad, scores.seats, viewer), scores.places
    rows = [
        Row(
            seat=seat.index,
            name=names[seat.index],
            member=seat.user if seat.member_id else None,
            place=places.get(seat),
            total=scores.totals[seat.index],
            cells=[
                Cell(None if seat.index in result.absent else result.scores[seat.index], result.caller == seat.index)
                for result in reversed(scores.results)
            ],
        )
        for seat in scores.seats
    ]
    is_keeper, played = may_write(pad, viewer), len(scores.results)
    may_end = played and (max(scores.totals) >= pad.rules.target or played >= pad.rules.max_rounds)
    return {
        "pad": pad,
        "scores": scores,
        "rows": rows,
        "standings": sorted(rows, key=lambda row: row.place or len(rows) + 1),
        "leaders": [row for row in rows if row.place == 1],
        "numbers": range(played, 0, -1),
        "is_tied_at_the_end": may_end and not scores.is_over,
        "is_keeper": is_keeper,
        "event_page": pad.steward.page(pad) if pad.steward else None,
        "is_named": any(row.member == viewer for row in rows),
        "days_kept": UNSAVED_KEPT.days,
        "state": _state(pad, scores, names) if is_keeper else None,
    }


def _state(pad: Pad, scores: Scores, names: list[str]) -> dict[str, Any]:
    """What the keeper's page needs in order to take rounds with no signal. types.d.ts describes it."""
    rounds = [
        _boxes(round, len(names)) | {"points": [score.points for score in result.scores]}
        for round, result in zip(pad.rounds, scores.results, strict=True)
    ]
    return {
        "names": names,
        "rules": asdict(pad.rules),
        "asksCaller": caller_matters(pad.rules),
        "rounds": rounds,
    }


def _boxes(round: Counted, seats: int) -> dict[str, Any]:
    counts = round.counts + (None,) * (seats - len(round.counts))
    return {
        "key": round.key,
        "caller": NOBODY if round.stalled else "" if round.caller is None else str(round.caller),
        "played": [str(count.played) if count else SAT_OUT for count in counts],
        "left": [str(count.left) if count else SAT_OUT for count in counts],
        "kings": [("" if count.kings is None else str(count.kings)) if count else SAT_OUT for count in counts],
    }
