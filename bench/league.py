"""How soon ratings find the true order: 40 bots that differ only in pace, grouped by the queue, at real tables."""

import argparse
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from random import Random
from statistics import correlation, mean

from games.bots.levels import LEVELS
from games.bots.profile import Profile
from games.engine.rules import PRESETS, Rules
from games.live.simulation import cast_of, steps
from games.live.verdict import Conduct, MatchFacts, judge
from games.ranked import grouping
from games.ranked.skill import NEWCOMER, rate

PACES_MS = [level.pace_ms for level in LEVELS.values()] * 4
LEVEL = 6  # for everything but the pace
MATCHES = 15


def league(seed: int, rules: Rules = PRESETS["Sprint"]) -> Iterator[float]:
    """After each match that everybody has played, the rank correlation of rating with speed."""
    chance = Random(seed)
    paces = chance.sample(PACES_MS, len(PACES_MS))
    skills = [NEWCOMER] * len(paces)
    for _ in range(MATCHES):
        for bots in _tables([skill.mu for skill in skills], chance):
            cast = cast_of([Profile(LEVEL, pace_ms=paces[bot]) for bot in bots])
            *_, (_, table) = steps(cast, rules, str(chance.random()))
            people = tuple(Conduct(bot, seat, rounds_played=table.number) for seat, bot in enumerate(bots))
            places = judge(MatchFacts("people", "played", table.number, table.totals, people)).places
            for bot, skill in zip(bots, rate([skills[bot] for bot in bots], places, [False] * len(bots)), strict=True):
                skills[bot] = skill
        yield correlation(_ranks([skill.mu for skill in skills]), _ranks([-pace for pace in paces]))


def _tables(ratings: Sequence[float], chance: Random) -> Iterator[list[int]]:
    """Everybody joins the queue within half a minute, and it runs until all are seated."""
    joins_at = {bot: chance.uniform(0, 30) for bot in range(len(ratings))}
    now = 0
    while len(joins_at) > 1:
        now += 1
        waiters = [grouping.Waiter(bot, ratings[bot], now - at) for bot, at in joins_at.items() if at <= now]
        for group in grouping.groups(waiters):
            yield [waiter.user for waiter in group]
            for waiter in group:
                del joins_at[waiter.user]


def _ranks(values: Sequence[float]) -> list[float]:
    ordered = sorted(values)
    return [(bisect_left(ordered, value) + bisect_right(ordered, value)) / 2 for value in values]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--leagues", type=int, default=3)
    leagues = [list(league(seed)) for seed in range(parser.parse_args().leagues)]
    print("matches   mean  worst")
    for matches, figures in enumerate(zip(*leagues, strict=True), 1):
        print(f"{matches:7}  {mean(figures):.3f}  {min(figures):.3f}")


if __name__ == "__main__":
    main()
