"""Measures the bots, and prints their tables in docs/developers/measurements.md.

.venv/bin/python scripts/bot_targets.py [--rounds N] [--seed S] [levels] [strategy] [tables]
"""

import argparse
from collections.abc import Iterator, Sequence
from random import Random
from statistics import fmean, median, stdev
from unittest.mock import patch

from tqdm import trange

from games.bots import timing
from games.bots.levels import LEVELS, TOP_LEVEL
from games.bots.profile import Profile
from games.engine.cards import shuffled_deck
from games.live.simulation import play_round
from games.live.tally import Tally, standard_error

BEST = Profile(TOP_LEVEL)
WHATEVER_FITS = Profile(TOP_LEVEL, style="simple")


def with_error(samples: Sequence[float], unit: float = 1) -> str:
    return f"{fmean(samples) * unit:.2f} ± {(standard_error(samples) or 0) * unit:.2f}"


def duel(ours: Profile, theirs: Profile, rounds: int, seed: str) -> str:
    """Two against two. Each deal is played twice with the sides swapped, and the pair is one sample."""
    margins, actions, played_ms = [], [0, 0], 0
    for number in trange(rounds // 2, leave=False, disable=None):
        shuffler = Random(f"{seed}/{number}")
        deal = tuple(shuffled_deck(shuffler) for _ in range(4))
        margin = 0
        for sides in ((0, 1, 0, 1), (1, 0, 1, 0)):
            table = play_round([(ours, theirs)[side] for side in sides], seed=f"{seed}/{number}", deal=deal)
            played_ms += 2 * table.t
            for side, score, count in zip(sides, table.results[0].scores, table.actions, strict=True):
                margin += -score.points if side else score.points
                actions[side] += count
        margins.append(margin / 4)
    return f"{with_error(margins)} | {played_ms / actions[0]:.0f} and {played_ms / actions[1]:.0f}"


def levels(rounds: int, seed: str) -> Iterator[str]:
    yield "| level | points a round over the level below | ms an action, each side |\n| --- | --- | --- |"
    for level in list(LEVELS)[1:]:
        yield f"| {level} | {duel(Profile(level), Profile(level - 1), rounds, f'{seed}/{level}')} |"


def strategy(rounds: int, seed: str) -> Iterator[str]:
    yield "| timing | points a round over “whatever fits” | ms an action, each side |\n| --- | --- | --- |"
    yield f"| as in play | {duel(BEST, WHATEVER_FITS, rounds, seed)} |"
    with patch.multiple(timing, GLANCE=1, RIFFLE=1, THOUGHT=0, QUICKEST_MS=0):
        yield f"| every action equally long | {duel(BEST, WHATEVER_FITS, rounds, seed)} |"


def tables(rounds: int, seed: str) -> Iterator[str]:
    yield "| seats | level | median round, s | stalled, % |\n| --- | --- | --- | --- |"
    for seats, level in ((2, 1), (2, TOP_LEVEL), (4, 1), (4, TOP_LEVEL)):
        tally = Tally()
        for number in trange(rounds, leave=False, disable=None):
            table = play_round([Profile(level)] * seats, seed=f"{seed}/{number}")
            tally.add(table.results[0], table.t)
        resample = Random(0).choices
        error = stdev(median(resample(tally.durations_ms, k=rounds)) for _ in range(200)) / 1000
        stalls = with_error([result.end == "stalled" for result in tally.results], 100)
        yield f"| {seats} | {level} | {tally.median_round_s:.1f} ± {error:.1f} | {stalls} |"


def main() -> None:
    parts = {part.__name__: part for part in (levels, strategy, tables)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)} (default: all)")
    parser.add_argument("--rounds", type=int, default=2000)
    parser.add_argument("--seed", default="report", help="tune on any other")
    options = parser.parse_args()
    if options.rounds < 4 or not parts.keys() >= set(options.parts):
        parser.error(f"give at least 4 rounds, and parts among {', '.join(parts)}")
    for name in options.parts or parts:
        for line in parts[name](options.rounds, options.seed):
            print(line, flush=True)
        print()


if __name__ == "__main__":
    main()
