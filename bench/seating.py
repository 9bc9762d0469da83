"""What seating a Swiss costs, and how many repeated meetings it avoids."""

import json
import time
from collections.abc import Callable, Iterator
from random import Random
from statistics import mean

from events.seating import Meetings, Tables, by_lot, by_standings, count_meetings, repeats
from events.standings import Result, standings, table_points

Seater = Callable[[dict[int, int], int, str, Meetings], Tables]
ROUNDS = 3


def by_standings_alone(places: dict[int, int], size: int, seed: str, meetings: Meetings) -> Tables:
    return by_standings(places, size, seed, count_meetings([]))


def swiss(entrants: int, stages: int, size: int, seed: int, seat: Seater) -> Iterator[tuple[int, float]]:
    """Each later stage's repeated meetings and CPU seconds. A score is an entrant's strength, plus as much luck."""
    chance = Random(seed)
    strengths = [chance.gauss(10, 15) for _ in range(entrants)]
    tables = by_lot(range(entrants), size, f"{seed}", count_meetings([]))
    played: Tables = []
    results: list[Result] = []
    for stage in range(1, stages):
        scores = [round(chance.gauss(strength, 15)) for strength in strengths]
        for table in tables:
            points = table_points({one: 1 + sum(scores[other] > scores[one] for other in table) for one in table})
            results += [Result(one, points[one], scores[one], ROUNDS) for one in table]
        played += tables
        started = time.process_time()
        meetings = count_meetings(played)
        places = {row.entrant: row.place for row in standings(range(entrants), results)}
        tables = seat(places, size, f"{seed}:{stage}", meetings)
        yield repeats(tables, meetings), time.process_time() - started


def mean_repeats(seat: Seater, events: int) -> float:
    """In a three-stage Swiss of 24, at tables of four."""
    return mean(sum(repeated for repeated, _ in swiss(24, 3, 4, seed, seat)) for seed in range(events))


def measure() -> dict[str, object]:
    slowest = {size: max(cpu for _, cpu in swiss(128, 12, size, 0, by_standings)) for size in (2, 4, 8)}
    ours, alone = mean_repeats(by_standings, 500), mean_repeats(by_standings_alone, 500)
    return {
        "slowest_stage_of_128_cpu_ms_by_table_size": {size: round(cpu * 1000) for size, cpu in slowest.items()},
        "repeats_in_a_swiss_of_24": {"seated": ours, "by_standings_alone": alone, "ratio": round(ours / alone, 3)},
    }


if __name__ == "__main__":
    print(json.dumps(measure()))
