"""How a bot is configured."""

from typing import Annotated

from msgspec import Meta, Struct

DEFAULT_LEVEL = 3


class Profile(Struct, frozen=True, omit_defaults=True):
    level: Annotated[int, Meta(ge=1, le=10)] = DEFAULT_LEVEL

    @property
    def name(self) -> str:
        return f"Level {self.level}"
