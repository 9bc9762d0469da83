"""Who may do what in a club."""

from accounts.models import User
from clubs.models import Club


def why_cannot_play(user: User, club: Club) -> str | None:
    """A sentence for somebody who may not sit at this club's tables; None for one who may."""
    return None if user.is_active else "This account is closed."
