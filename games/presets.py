"""What each preset is for, and about how long a match takes. scripts/match_lengths.py measures the minutes."""

from typing import NamedTuple

from games.engine.rules import PRESETS, describe


class Preset(NamedTuple):
    name: str
    purpose: str
    minutes: int

    @property
    def label(self) -> str:
        return f"{self.name} ({self.minutes} min): {self.purpose}"

    @property
    def phrases(self) -> list[str]:
        return describe(PRESETS[self.name])


DESCRIBED_PRESETS = (
    Preset("Classic", "The standard game", 25),
    Preset("Sprint", "A match in a coffee break", 10),
    Preset("Strict 150", "Tighter play, for longer", 30),
    Preset("Twelve", "One card fewer to get rid of", 30),
    Preset("Relaxed", "For children and beginners", 25),
    Preset("Racing Demon", "The British way of scoring", 15),
    Preset("Long Distance", "For slow connections", 25),
)
