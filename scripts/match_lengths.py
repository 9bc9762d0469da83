"""Prints how long a match of four takes under each preset, from bots on the real table and a virtual clock."""

import sys
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from games.bots.profile import Profile
from games.engine.rules import CLASSIC, PRESETS, Rules, for_rounds
from games.live.simulation import cast_of, play_match

MATCHES = 21
# A newcomer's opponents, and the pace of a kitchen table.
BEGINNER, FAMILY = 2, 4


def minutes(rules: Rules, level: int) -> str:
    logs = [play_match(cast_of([Profile(level)] * 4), rules, str(seed)) for seed in range(MATCHES)]
    lengths = [log[-1].at / 60_000 for log in logs]
    return f"{median(lengths):.0f} minutes ({min(lengths):.0f} to {max(lengths):.0f})"


def main() -> None:
    for level in (BEGINNER, FAMILY):
        print(f"3 rounds at level {level}: {minutes(for_rounds(CLASSIC, 3), level)}", flush=True)
    for name, rules in PRESETS.items():
        print(f"{name} at level {FAMILY}: {minutes(rules, FAMILY)}", flush=True)


if __name__ == "__main__":
    main()
