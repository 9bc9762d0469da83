"""House rules and presets."""

from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import asdict, replace

RANGES = {
    "nertz_size": (5, 20),
    "work_piles": (3, 6),
    "flip": (1, 3),
    "target": (10, 500),
    "max_rounds": (1, 100),
    "penalty": (0, 3),
    "call_bonus": (0, 50),
    "king_bonus": (0, 10),
    "dead_heat_ms": (0, 300),
}
MIN_SEATS, MAX_SEATS = 2, 8


class Rules(Struct, frozen=True, forbid_unknown_fields=True):
    nertz_size: int = 13
    work_piles: int = 4
    flip: int = 3
    move_runs: bool = True
    fill: Literal["any", "nertz"] = "any"
    call: Literal["manual", "auto"] = "manual"
    target: int = 100
    max_rounds: int = 100
    penalty: int = 2
    call_bonus: int = 0
    king_bonus: int = 0
    handicap: bool = False
    dead_heat_ms: int = 0

    def __post_init__(self) -> None:
        for name, (least, most) in RANGES.items():
            if not least <= getattr(self, name) <= most:
                raise ValueError(f"{name} must be from {least} to {most}, not {getattr(self, name)}")

    def changes(self) -> dict[str, Any]:
        """What differs from Classic: the form in which rules are stored."""
        return {name: value for name, value in asdict(self).items() if value != getattr(CLASSIC, name)}


CLASSIC = Rules()
PRESETS = {
    "Classic": CLASSIC,
    "Sprint": Rules(target=50),
    "Strict 150": Rules(move_runs=False, target=150),
    "Twelve": Rules(nertz_size=12),
    "Relaxed": Rules(flip=1, call="auto", handicap=True),
    "Racing Demon": Rules(penalty=1, call_bonus=10, king_bonus=5),
    "Long Distance": Rules(dead_heat_ms=150),
}
PHRASES = {
    "nertz_size": "{} cards in the nertz pile",
    "work_piles": "{} work piles",
    "flip": "Flip {} at a time",
    "move_runs": "Only a work pile’s top card moves",
    "fill": "Only the nertz card fills a space",
    "call": "Nertz is called automatically",
    "target": "Play to {}",
    "max_rounds": "Ends after round {}",
    "penalty": "{} off for each nertz card left",
    "call_bonus": "{} extra for calling",
    "king_bonus": "{} extra for each king",
    "handicap": "Each call adds a card to your nertz pile",
    "dead_heat_ms": "Cards within {} ms both count",
}


def for_rounds(rules: Rules, rounds: int) -> Rules:
    """The rules under which the engine, and so a match record, plays this many rounds without a target ending it."""
    return replace(rules, target=RANGES["target"][1], max_rounds=rounds)


def without_end(rules: Rules) -> Rules:
    """The rules of play alone, with Classic's way of ending a match."""
    return replace(rules, target=CLASSIC.target, max_rounds=CLASSIC.max_rounds)


def name_of(rules: Rules, fixed_rounds: bool = False) -> str:
    played = without_end(rules) if fixed_rounds else rules
    return next((name for name, preset in PRESETS.items() if preset == played), "House rules")


def describe(rules: Rules, fixed_rounds: bool = False) -> list[str]:
    """The target or the number of rounds, and a phrase for each rule that differs from Classic."""
    phrases = {
        name: PHRASES[name].format(value) for name, value in ({"target": rules.target} | rules.changes()).items()
    }
    if fixed_rounds:
        del phrases["max_rounds"]
        phrases["target"] = "One round" if rules.max_rounds == 1 else f"{rules.max_rounds} rounds"
    return list(phrases.values())
