"""Friends, by request and consent. Friendship is site-wide, like a block.

A sender is never told of a no. A request that was declined, or sent to somebody who blocks them, looks to them like one
that is still waiting, and asking again reaches nobody for as long as its row is kept.
"""

from datetime import timedelta
from enum import Enum, auto
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.dispatch import receiver
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext_lazy

from accounts.family import require_pin
from accounts.limits import allow
from accounts.merging import counted, move
from accounts.models import Block, FriendRequest, Friendship, SeenBy, User
from accounts.signals import (
    account_deleted,
    collect_belongings,
    collect_data,
    guest_left_behind,
    guest_merged,
    player_blocked,
)

MAX_FRIENDS = 200
MAX_WAITING_REQUESTS = 50  # that one player has sent
REQUESTS_A_DAY = 30
REQUEST_KEPT = timedelta(days=90)  # after it was sent or declined


class Outcome(Enum):
    ASKED = auto()  # the other player has a new request
    BEFRIENDED = auto()
    NO_NEWS = auto()  # there is nothing to tell the other player


def friends_of(user: User) -> QuerySet[User]:
    return User.objects.filter(pk__in=friend_ids(user), is_active=True)


def friend_ids(user: User) -> "QuerySet[Friendship, int]":
    """Also a subquery."""
    return Friendship.objects.filter(user=user).values_list("friend", flat=True)


def are_friends(user: User, other: User) -> bool:
    return Friendship.objects.filter(user=user, friend=other).exists()


def requests_to(user: User) -> QuerySet[FriendRequest]:
    """Those that wait for this player's answer."""
    return FriendRequest.objects.filter(receiver=user, canceled=False, declined=False, sender__is_active=True)


def requests_from(user: User) -> QuerySet[FriendRequest]:
    """Those that are waiting, as far as their sender knows."""
    return FriendRequest.objects.filter(sender=user, canceled=False, receiver__is_active=True)


def ask(user: User, other: User, pin: str = "") -> Outcome:
    """Sends a request. If the other player has asked too, the two are friends."""
    if user == other:
        raise ValidationError(_("You can’t add yourself as a friend."), "own_friend")
    require_pin(user, pin)
    with transaction.atomic():
        _lock_both(user, other)
        if are_friends(user, other):
            return Outcome.NO_NEWS
        if user.blocks.filter(blocked=other).exists():
            raise ValidationError(_("You blocked %(name)s. Unblock them first."), "blocked", {"name": other.shown_name})
        _require_room_for_a_friend(user)
        if requests_from(other).filter(receiver=user).exists():
            _befriend(user, other)
            return Outcome.BEFRIENDED
        return _send(user, other)


def accept(user: User, sender: User, pin: str = "") -> Outcome:
    require_pin(user, pin)
    with transaction.atomic():
        _lock_both(user, sender)
        if are_friends(user, sender):
            return Outcome.NO_NEWS
        if not requests_to(user).filter(sender=sender).exists():
            raise ValidationError(_("That friend request is no longer open."), "no_request")
        _require_room_for_a_friend(user)
        _befriend(user, sender)
        return Outcome.BEFRIENDED


def decline(user: User, sender: User) -> None:
    requests_to(user).filter(sender=sender).update(declined=True, changed_at=timezone.now())


def cancel(user: User, other: User) -> None:
    """The row stays, so that canceling and asking again is no way to get a player's attention twice."""
    FriendRequest.objects.filter(sender=user, receiver=other).update(canceled=True)


def remove(user: User, other: User) -> None:
    _friendship_between(user, other).delete()


def set_seen_by(user: User, seen_by: SeenBy) -> None:
    user.seen_by = seen_by
    user.save(update_fields=["seen_by"])


def shown_online_to(viewer: User) -> QuerySet[User]:
    """The other players who let this one see that they are online. Family mode never shows it beyond friends."""
    as_friends = Q(pk__in=friend_ids(viewer)) & ~Q(seen_by=SeenBy.NOBODY)
    to_anybody = Q(seen_by=SeenBy.EVERYBODY, family_mode=False)
    return within_reach_of(viewer).filter(as_friends | to_anybody)


def within_reach_of(user: User) -> QuerySet[User]:
    """Every other open account, but for those that a block in either direction keeps apart from this player."""
    return User.objects.filter(is_active=True).exclude(pk=user.pk).exclude(_apart_from(user))


def forget_old_requests() -> None:
    FriendRequest.objects.filter(changed_at__lt=timezone.now() - REQUEST_KEPT).delete()


def _apart_from(user: User) -> Q:
    return Q(pk__in=user.blocks.values("blocked")) | Q(pk__in=Block.objects.filter(blocked=user).values("blocker"))


def _lock_both(user: User, other: User) -> None:
    """So that crossing requests take turns. Always in the same order, or two could wait for each other."""
    both = User.objects.filter(pk__in=[user.pk, other.pk], is_active=True).order_by("pk")
    if len(both.select_for_update(no_key=True).values_list("pk")) < len({user.pk, other.pk}):
        raise ValidationError(_("That player is no longer here."), "player_gone")


def _require_room_for_a_friend(user: User) -> None:
    if friend_ids(user).count() >= MAX_FRIENDS:
        message = _("You can have up to %(limit)d friends. Remove one first.")
        raise ValidationError(message, "too_many_friends", {"limit": MAX_FRIENDS})


def _send(user: User, other: User) -> Outcome:
    if requests_from(user).filter(receiver=other).exists():
        return Outcome.NO_NEWS
    if requests_from(user).count() >= MAX_WAITING_REQUESTS:
        message = _("You have %(limit)d friend requests waiting. Cancel one first.")
        raise ValidationError(message, "too_many_waiting", {"limit": MAX_WAITING_REQUESTS})
    if not allow("friend-request", user.pk, REQUESTS_A_DAY, 86400):
        message = _("You can send %(limit)d friend requests a day. Please try again tomorrow.")
        raise ValidationError(message, "too_many_requests", {"limit": REQUESTS_A_DAY})
    unwelcome = other.blocks.filter(blocked=user).exists()
    changes = {"canceled": False, "changed_at": timezone.now()} | ({"declined": True} if unwelcome else {})
    _request, is_new = FriendRequest.objects.update_or_create(sender=user, receiver=other, defaults=changes)
    return Outcome.ASKED if is_new and not unwelcome else Outcome.NO_NEWS


def _befriend(user: User, sender: User) -> None:
    if friend_ids(sender).count() >= MAX_FRIENDS:
        message = _("%(name)s has no room for more friends.")
        raise ValidationError(message, "their_list_is_full", {"name": sender.shown_name})
    _requests_between(user, sender).delete()
    Friendship.objects.bulk_create([Friendship(user=user, friend=sender), Friendship(user=sender, friend=user)])


def _friendship_between(user: User, other: User) -> QuerySet[Friendship]:
    return Friendship.objects.filter(user__in=[user, other], friend__in=[user, other])


def _requests_between(user: User, other: User) -> QuerySet[FriendRequest]:
    return FriendRequest.objects.filter(sender__in=[user, other], receiver__in=[user, other])


@receiver(player_blocked)
@transaction.atomic
def end_friendship(user: User, other: User, **kwargs: Any) -> None:
    """The requests' rows stay, or blocking and unblocking somebody would wipe out their no."""
    list(User.objects.filter(pk__in=[user.pk, other.pk]).order_by("pk").select_for_update(no_key=True))
    remove(user, other)
    _requests_between(user, other).update(canceled=True)


@receiver([account_deleted, guest_left_behind])
def forget_friends(user: User, **kwargs: Any) -> None:
    Friendship.objects.filter(Q(user=user) | Q(friend=user)).delete()
    FriendRequest.objects.filter(Q(sender=user) | Q(receiver=user)).delete()


@receiver(guest_merged)
def merge_friends(guest: User, user: User, **kwargs: Any) -> None:
    """The account gets the guest's friends and requests, as far as its blocks and its limit allow."""
    _friendship_between(guest, user).delete()
    _requests_between(guest, user).delete()
    apart = User.objects.filter(_apart_from(user))  # The guest's blocks are the account's by now.
    Friendship.objects.filter(Q(user=user, friend__in=apart) | Q(friend=user, user__in=apart)).delete()
    newcomers = friends_of(guest).exclude(pk__in=apart).exclude(pk__in=friend_ids(user))
    kept = list(newcomers.order_by("pk")[: max(MAX_FRIENDS - friend_ids(user).count(), 0)])
    Friendship.objects.filter(user=guest, friend__in=kept).update(user=user)
    Friendship.objects.filter(friend=guest, user__in=kept).update(friend=user)
    move(FriendRequest, "sender", guest, user, unique_with=["receiver"])
    move(FriendRequest, "receiver", guest, user, unique_with=["sender"])
    own_requests = FriendRequest.objects.filter(Q(sender=user) | Q(receiver=user))
    own_requests.filter(Q(sender__in=friend_ids(user)) | Q(receiver__in=friend_ids(user))).delete()
    own_requests.filter(Q(sender__in=apart) | Q(receiver__in=apart)).update(canceled=True)
    if guest.seen_by == SeenBy.NOBODY:
        set_seen_by(user, SeenBy.NOBODY)


@receiver(collect_belongings)
def count_friends(guest: User, **kwargs: Any) -> list[str]:
    return counted(friend_ids(guest).count(), ngettext_lazy("%d friend", "%d friends"))


@receiver(collect_data)
def friend_data(user: User, **kwargs: Any) -> dict[str, Any]:
    friendships = Friendship.objects.filter(user=user).select_related("friend")
    sent = FriendRequest.objects.filter(sender=user).select_related("receiver")
    received = FriendRequest.objects.filter(Q(canceled=False) | Q(declined=True), receiver=user)
    shown = received.filter(sender__in=within_reach_of(user)).select_related("sender")
    return {
        "friends": [{"name": str(row.friend), "since": row.since} for row in friendships],
        "friend_requests_sent": [{"to": str(row.receiver), "canceled": row.canceled} for row in sent],
        "friend_requests_received": [{"from": str(row.sender), "declined": row.declined} for row in shown],
        "seen_online_by": user.seen_by,
    }
