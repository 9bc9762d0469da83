"""Live tables under load, beside the reference servers. docs/operators/performance.md has the method."""

import sys

from bench.servers import Figures, running

TABLES = 40
# Longer than a round at this pace, so that a round's end, its archiving and a deal are paid for.
WHOLE_ROUND_S = 40
LIMIT_MS = 50
STEPS = (4, 7, 10, 15, 25, 40, 60, 80, 100, 130, 160, 200, 250, 300, 375, 450, 550, 650, 800)
FIRST_STEP = {"textbook": 4, "boardgameio": 40, "nertz": 60, "nertz-uvicorn": 100}


def measure(name: str, tables: int, seconds: int, **options: int) -> Figures:
    with running(name) as server:
        figures = server.load(tables, seconds, **options)
    print(name, options or "", figures, file=sys.stderr)
    return figures


def cpu_per_move(quick: bool) -> dict[str, Figures]:
    names = "nertz", "nertz-uvicorn", "relay", "boardgameio", "colyseus"
    return {name: measure(name, TABLES, 8 if quick else WHOLE_ROUND_S) for name in names}


def holds(figures: Figures) -> bool:
    return figures["delivered"] >= 0.99 and figures["p99_ms"] < LIMIT_MS


def capacity() -> dict[str, list[Figures]]:
    """Each server at more and more tables, until it has failed twice running."""
    curves: dict[str, list[Figures]] = {}
    for name, first in FIRST_STEP.items():
        curve = curves[name] = []
        for tables in STEPS[STEPS.index(first) :]:
            curve.append(measure(name, tables, 8))
            if len(curve) > 1 and not any(map(holds, curve[-2:])):
                break
    return curves


def most_tables(curve: list[Figures]) -> int:
    return max((figures["tables"] for figures in curve if holds(figures)), default=0)


def growth() -> dict[str, int]:
    """CPU per move with twice the seats, and in a match's twenty-first round."""
    return {
        "four_seats": measure("nertz", TABLES, WHOLE_ROUND_S)["cpu_us_per_move"],
        "eight_seats": measure("nertz", TABLES // 2, WHOLE_ROUND_S, seats=8)["cpu_us_per_move"],
        "round_21": measure("nertz", TABLES, WHOLE_ROUND_S, rounds_played=20)["cpu_us_per_move"],
    }


def pairs() -> Figures:
    """CPU per move at eight seats with eight sockets and with sixteen, while each deck is played as quickly."""
    eight = measure("nertz", TABLES // 2, WHOLE_ROUND_S, seats=8)["cpu_us_per_move"]
    sixteen = measure("nertz", TABLES // 2, WHOLE_ROUND_S, seats=8, per_seat=2, pace_ms=1000)["cpu_us_per_move"]
    return {"eight_sockets": eight, "sixteen_sockets": sixteen, "ratio": round(sixteen / eight, 2)}
