"""How often the fair-play check flags simulated players. Usage: measure_fair_play.py [MATCHES]"""

import sys
from statistics import median

from games.bots.profile import Profile
from games.engine.record import Record, SeatRecord
from games.engine.rules import PRESETS
from games.live.history import history
from games.live.simulation import cast_of, play_match
from moderation.fair_play import Figures, measure

PLAYERS = {
    "script, 100 ms a move": Profile(10, pace_ms=100, reaction_ms=100),
    "script that waits, 200 ms a move": Profile(10, pace_ms=200, reaction_ms=100),
    "beyond any person, 300 ms a move": Profile(10, pace_ms=300, reaction_ms=200),
    "level 10, 500 ms a move": Profile(10),
    "level 6, 1,300 ms a move": Profile(6),
}
RIVALS = [Profile(8), Profile(7)]


def figures_of(profile: Profile, seed: int) -> Figures:
    rules = PRESETS["Sprint"]
    rounds = history(play_match(cast_of([profile, *RIVALS]), rules, str(seed))).rounds
    record = Record((SeatRecord(),) * 3, tuple(round.record for round in rounds), rules)
    return measure(record, [round.by_bot for round in rounds])[0]


if __name__ == "__main__":
    matches = int(sys.argv[1]) if sys.argv[1:] else 100
    print("| player | reactions in a match | median reaction, lowest to highest | flagged |\n| --- | --- | --- | --- |")
    for name, profile in PLAYERS.items():
        found = [figures_of(profile, seed) for seed in range(matches)]
        medians, flagged = [each.median_ms for each in found], sum(each.inhuman for each in found)
        reactions = median(each.reactions for each in found)
        print(f"| {name} | {reactions:.0f} | {min(medians)} to {max(medians)} ms | {flagged} of {matches} |")
