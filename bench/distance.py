"""What a slow line costs: two equal level-8 bots at the real table, each behind a simulated browser and line."""

import argparse
from statistics import fmean
from typing import NamedTuple

from tqdm import trange

from games.bots.profile import Profile
from games.live.remote_seats import Line
from games.live.simulation import Distance, play_round
from games.live.tally import standard_error

BOT = Profile(8)
NEAR, FAR = Line(20), Line(170)


class Duel(NamedTuple):
    name: str
    first: Line
    second: Line
    evened: bool


DUELS = {
    "ranked": Duel("ranked: 20 ms over 170 ms", NEAR, FAR, evened=True),
    "faked": Duel("ranked, both at 20 ms: one that fakes 170 ms", Line(20, stalling_ms=150), NEAR, evened=True),
    "casual": Duel("casual: 20 ms over 170 ms", NEAR, FAR, evened=False),
    "waiting": Duel(
        "casual, if every flip waited", Line(20, keeps_faces=False), Line(170, keeps_faces=False), evened=False
    ),
}


def lead(duel: Duel, seed: str) -> float:
    """The first line's lead in points a round, over one deal that is played twice with the lines swapped."""

    def lead_of_seat_0(*lines: Line) -> int:
        scores = play_round([BOT, BOT], seed=seed, distance=Distance(lines, duel.evened)).results[0].scores
        return scores[0].points - scores[1].points

    return (lead_of_seat_0(duel.first, duel.second) - lead_of_seat_0(duel.second, duel.first)) / 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=DUELS, default=list(DUELS))
    parser.add_argument("--rounds", type=int, default=2000)
    parser.add_argument("--seed", default="report")
    options = parser.parse_args()
    if options.rounds < 4:
        parser.error("give at least 4 rounds")
    print("| table | lead, in points per round |\n| --- | --- |")
    for duel in map(DUELS.__getitem__, options.only):
        leads = [
            lead(duel, f"{options.seed}/{deal}") for deal in trange(options.rounds // 2, leave=False, disable=None)
        ]
        print(f"| {duel.name} | {fmean(leads):.2f} ± {standard_error(leads):.2f} |", flush=True)


if __name__ == "__main__":
    main()
