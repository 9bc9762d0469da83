"""Who wins five-round matches with Even it out, at the real table with bots of unequal levels."""

import argparse
import json
import sys
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from games.bots.profile import Profile
from games.engine.rules import CLASSIC, for_rounds
from games.live import entries as e
from games.live.policy import UNATTENDED
from games.live.simulation import cast_of, steps_from
from games.live.tally import standard_error

LEVELS, MATCHES, ROUNDS = (1, 3, 5, 7), 200, 5


def play(levels: Sequence[int], seed: str) -> tuple[int, ...]:
    """The totals of one match, in which any tie is played off. Its first round has no head starts."""
    profiles = [Profile(level) for level in levels]
    people = tuple(actor.person for actor in cast_of(profiles))
    rules = for_rounds(CLASSIC, ROUNDS)
    first = e.Opened(
        0,
        e.LOG_VERSION,
        "simulation",
        rules,
        len(people),
        people,
        seed,
        auto_start=True,
        policy=UNATTENDED,
        even_out=True,
    )
    return next(table for _, table in steps_from(first, profiles) if table.ending).totals


def measure(levels: Sequence[int], matches: int) -> list[dict[str, Any]]:
    played = []
    for number in range(matches):
        played.append(play(levels, f"evening-{number}"))
        print(*played[-1], file=sys.stderr)
    figures = []
    for seat, level in enumerate(levels):
        wins = [100 * (totals[seat] == max(totals)) for totals in played]
        points = [totals[seat] / ROUNDS for totals in played]
        figures.append({"level": level, "wins_percent": _estimate(wins), "points_a_round": _estimate(points)})
    return figures


def _estimate(samples: Sequence[float]) -> str:
    return f"{fmean(samples):.1f} +- {standard_error(samples) or 0:.1f}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--levels", type=int, nargs="+", default=LEVELS)
    parser.add_argument("--matches", type=int, default=MATCHES)
    print(json.dumps(measure(**vars(parser.parse_args()))))
