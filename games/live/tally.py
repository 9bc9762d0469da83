"""Figures from simulated rounds."""

from collections.abc import Sequence
from statistics import fmean, median, stdev

from msgspec import Struct, field

from games.engine.scoring import Result


def standard_error(samples: Sequence[float]) -> float | None:
    return stdev(samples) / len(samples) ** 0.5 if len(samples) > 1 else None


class Tally(Struct):
    results: list[Result] = field(default_factory=list)
    durations_ms: list[int] = field(default_factory=list)

    def add(self, result: Result, duration_ms: int) -> None:
        self.results.append(result)
        self.durations_ms.append(duration_ms)

    def points(self, seat: int) -> list[int]:
        return [result.scores[seat].points for result in self.results]

    def calls(self, seat: int) -> float:
        return fmean(result.caller == seat for result in self.results)

    @property
    def mean_scores(self) -> list[float]:
        return [fmean(self.points(seat)) for seat in range(len(self.results[0].scores))]

    @property
    def median_round_s(self) -> float:
        return median(self.durations_ms) / 1000

    @property
    def stalled(self) -> float:
        return fmean(result.end == "stalled" for result in self.results)
