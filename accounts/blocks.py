"""A block hides a player's chat from the blocker, and keeps the two apart."""

from collections.abc import Collection

from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import ValidationError

from accounts.limits import allow
from accounts.models import Block, User
from accounts.signals import announce_access_change, player_blocked, shut_out

MAX_BLOCKS = 1000
BLOCKS_AN_HOUR = 60


def blocked_ids(user: User | AnonymousUser) -> set[int]:
    """Whom this player blocks."""
    return set(user.blocks.values_list("blocked_id", flat=True)) if isinstance(user, User) else set()


def kept_apart(user_ids: Collection[int]) -> set[frozenset[int]]:
    """The pairs among these players in which either blocks the other."""
    blocks = Block.objects.filter(blocker__in=user_ids, blocked__in=user_ids)
    return set(map(frozenset, blocks.values_list("blocker_id", "blocked_id")))


def block(user: User, other: User) -> None:
    if user == other:
        raise ValidationError("You cannot block yourself.")
    if user.blocks.exclude(blocked=other).count() >= MAX_BLOCKS:
        raise ValidationError(f"You can block at most {MAX_BLOCKS:,} players. Unblock somebody first.")
    if not allow("block", user.pk, BLOCKS_AN_HOUR, 3600):
        raise ValidationError(f"You can block {BLOCKS_AN_HOUR} players an hour. At a table, you can still mute them.")
    user.blocks.get_or_create(blocked=other)
    player_blocked.send(User, user=user, other=other)
    shut_out.send(User, user_id=user.pk, club_id=None)
    announce_access_change(user.pk)


def unblock(user: User, other: User) -> None:
    user.blocks.filter(blocked=other).delete()
    announce_access_change(user.pk)
