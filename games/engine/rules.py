"""House rules and presets."""

from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import asdict, replace

from games.engine.words import ENGLISH, Translator, gettext_noop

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
    gettext_noop("Classic"): CLASSIC,
    gettext_noop("Sprint"): Rules(target=50),
    gettext_noop("Strict 150"): Rules(move_runs=False, target=150),
    gettext_noop("Twelve"): Rules(nertz_size=12),
    gettext_noop("Relaxed"): Rules(flip=1, call="auto", handicap=True),
    gettext_noop("Racing Demon"): Rules(penalty=1, call_bonus=10, king_bonus=5),
    gettext_noop("Long Distance"): Rules(dead_heat_ms=150),
}
HOUSE_RULES = gettext_noop("House rules")


def for_rounds(rules: Rules, rounds: int) -> Rules:
    """The rules under which the engine, and so a match record, plays this many rounds without a target ending it."""
    return replace(rules, target=RANGES["target"][1], max_rounds=rounds)


def without_end(rules: Rules) -> Rules:
    """The rules of play alone, with Classic's way of ending a match."""
    return replace(rules, target=CLASSIC.target, max_rounds=CLASSIC.max_rounds)


def name_of(rules: Rules, fixed_rounds: bool = False) -> str:
    """In English, since it is also the preset's key."""
    played = without_end(rules) if fixed_rounds else rules
    return next((name for name, preset in PRESETS.items() if preset == played), HOUSE_RULES)


def describe(rules: Rules, fixed_rounds: bool = False, words: Translator = ENGLISH) -> list[str]:
    """The target or the number of rounds, and a phrase for each rule that differs from Classic."""
    changes = {"target": rules.target} | rules.changes()
    phrases = {name: _phrase(name, value, words) % {"count": value} for name, value in changes.items()}
    if fixed_rounds:
        del phrases["max_rounds"]
        rounds = rules.max_rounds
        phrases["target"] = words.ngettext("One round", "%(count)s rounds", rounds) % {"count": rounds}
    return list(phrases.values())


def _phrase(rule: str, value: Any, words: Translator) -> str:
    count = value if isinstance(value, int) else 0
    return {
        "nertz_size": words.ngettext("%(count)s card in the nertz pile", "%(count)s cards in the nertz pile", count),
        "work_piles": words.ngettext("%(count)s work pile", "%(count)s work piles", count),
        "flip": words.gettext("Flip %(count)s at a time"),
        "move_runs": words.gettext("Only a work pile’s top card moves"),
        "fill": words.gettext("Only the nertz card fills a space"),
        "call": words.gettext("Nertz is called automatically"),
        "target": words.gettext("Play to %(count)s"),
        "max_rounds": words.gettext("Ends after round %(count)s"),
        "penalty": words.gettext("%(count)s off for each nertz card left"),
        "call_bonus": words.gettext("%(count)s extra for calling"),
        "king_bonus": words.gettext("%(count)s extra for each king"),
        "handicap": words.gettext("Each call adds a card to your nertz pile"),
        "dead_heat_ms": words.gettext("Cards within %(count)s ms both count"),
    }[rule]
