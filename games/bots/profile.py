"""How a bot is configured: a level, and whatever differs from it. This goes on the wire and into logs."""

from collections.abc import Collection

from msgspec import Struct
from msgspec.structs import replace

from games.bots.levels import LEVELS, TOP_LEVEL, Level
from games.bots.styles import STYLES

DEFAULT_LEVEL = 3
GIVEN_NAMES = ("Pip", "Mo", "Zed", "Lulu", "Kit", "Dot", "Fizz", "Roo", "Taj")
RANGES = {"level": (1, TOP_LEVEL), "pace_ms": (100, 10_000), "reaction_ms": (100, 5000), "attention": (30, 100)}


class Profile(Struct, frozen=True, forbid_unknown_fields=True):
    level: int = DEFAULT_LEVEL
    pace_ms: int | None = None
    reaction_ms: int | None = None
    attention: int | None = None
    style: str = "balanced"

    def __post_init__(self) -> None:
        for name, (least, most) in RANGES.items():
            if (value := getattr(self, name)) is not None and not least <= value <= most:
                raise ValueError(f"{name} must be from {least} to {most}, not {value}")
        if self.style not in STYLES:
            raise ValueError(f"style must be one of {', '.join(STYLES)}")

    @property
    def name(self) -> str:
        return LEVELS[self.level].name

    @property
    def is_custom(self) -> bool:
        return self != Profile(self.level)

    @property
    def traits(self) -> Level:
        """The level, with what is custom in place of its own."""
        level = LEVELS[self.level]
        return replace(
            level,
            pace_ms=self.pace_ms or level.pace_ms,
            reaction_ms=self.reaction_ms or level.reaction_ms,
            attention=self.attention or level.attention,
            foresight=level.foresight if STYLES[self.style].plans else 0,
            shrewd=level.shrewd or self.style == "blocker",
        )


def name_for(profile: Profile, taken_names: Collection[str]) -> str:
    """Such as "Pip the Panda". A phone shows only the start of a name, so nobody else's starts the same."""
    taken = {name.partition(" ")[0].casefold() for name in taken_names}
    given = next((name for name in GIVEN_NAMES if name.casefold() not in taken), GIVEN_NAMES[-1])
    return LEVELS[profile.level].title % {"name": given}
