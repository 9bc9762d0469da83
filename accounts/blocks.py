"""A block hides a player's chat from the blocker, and keeps the two apart."""

from collections.abc import Collection

from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import ValidationError
from django.utils.formats import number_format
from django.utils.translation import gettext as _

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
        raise ValidationError(_("You can’t block yourself."), "self")
    if user.blocks.exclude(blocked=other).count() >= MAX_BLOCKS:
        message = _("You can block at most %(limit)s players. Unblock somebody first.")
        raise ValidationError(message, "too_many_blocked", {"limit": number_format(MAX_BLOCKS, force_grouping=True)})
    if not allow("block", user.pk, BLOCKS_AN_HOUR, 3600):
        message = _("You can block %(limit)d players per hour. At a table, you can still mute them.")
        raise ValidationError(message, "too_many_blocks", {"limit": BLOCKS_AN_HOUR})
    user.blocks.get_or_create(blocked=other)
    player_blocked.send(User, user=user, other=other)
    shut_out.send(User, user_id=user.pk, club_id=None)
    announce_access_change(user.pk)


def unblock(user: User, other: User) -> None:
    user.blocks.filter(blocked=other).delete()
    announce_access_change(user.pk)
