"""Where a line chart's parts go, in percent of its plot from the top left. A template draws them."""

from collections.abc import Callable, Sequence
from itertools import count

from msgspec import Struct

MOST_TICKS = 6
Point = tuple[float, float]
Label = Callable[[int], str]


class Series(Struct, frozen=True):
    name: str
    colour: int
    points: Sequence[Point]
    bold: bool = False
    dotted: bool = False  # marks every point, and not just the last


class Line(Struct, frozen=True):
    series: Series
    path: str
    end_x: float
    end_y: float
    dots: list[Point]


class Tick(Struct, frozen=True):
    at: float
    label: str


class Chart(Struct, frozen=True):
    lines: list[Line]
    across: list[Tick]
    up: list[Tick]
    goal: float | None


def round_steps(low: float, high: float) -> range:
    """A few round numbers that cover the span."""
    sizes = (digit * 10**power for power in count() for digit in (1, 2, 5))
    size = next(size for size in sizes if high - low <= size * (MOST_TICKS - 1))
    first = int(low // size * size)
    return range(first, max(int(-(-high // size) * size), first + size) + 1, size)


def chart(series: Sequence[Series], label: Label = str, goal: int | None = None, label_up: Label = str) -> Chart:
    xs = [x for one in series for x, _ in one.points]
    ys = [y for one in series for _, y in one.points] + ([] if goal is None else [goal])
    left, right, levels = min(xs), max(xs), round_steps(min(ys), max(ys))

    def across(x: float) -> float:
        return round(100 * (x - left) / (right - left or 1), 2)

    def down(y: float) -> float:
        return round(100 * (levels[-1] - y) / (levels[-1] - levels[0]), 2)

    def line(one: Series) -> Line:
        placed = [(across(x), down(y)) for x, y in one.points]
        return Line(one, " ".join(f"{x:g},{y:g}" for x, y in placed), *placed[-1], placed if one.dotted else [])

    return Chart(
        lines=[line(one) for one in series],
        across=[Tick(across(x), label(x)) for x in round_steps(left, right) if left <= x <= right],
        up=[Tick(down(y), label_up(y)) for y in levels],
        goal=None if goal is None else down(goal),
    )


def stairs(changes: Sequence[Point], until: float) -> list[Point]:
    """For a value that holds until it changes."""
    ends = [x for x, _ in changes[1:]] + [until]
    return [point for (x, y), end in zip(changes, ends, strict=True) for point in ((x, y), (end, y))]
