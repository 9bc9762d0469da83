from dataclasses import dataclass, field
from datetime import datetime
from random import Random

from django.utils import timezone

from accounts.models import User
from clubs.models import Club

DAYS = 80


@dataclass
class Sample:
    """What has been made so far."""

    size: int  # how many matches
    chance: Random = field(default_factory=lambda: Random(0))
    now: datetime = field(default_factory=timezone.now)
    levels: dict[User, int] = field(default_factory=dict)  # of the bot that plays for each sample player
    members: dict[Club, list[User]] = field(default_factory=dict)  # the default club first; in the others, the owner

    def seed(self) -> str:
        return str(self.chance.getrandbits(64))
