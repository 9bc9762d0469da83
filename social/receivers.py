"""Keeps invitations in step with their people. `accounts.friends` does the same for friends and requests."""

from typing import Any

from django.db.models import Q
from django.dispatch import receiver

from accounts import friends
from accounts.merging import move
from accounts.models import User
from accounts.signals import account_deleted, collect_data, guest_left_behind, guest_merged, player_blocked, shut_out
from clubs.scope import all_clubs
from games.models.inbox import Notice
from games.services import news
from social.models import Invitation
from social.services import friendships, inviting

ASKING_NOTICES = [friendships.ASKED.code, inviting.INVITED.code]


@receiver(player_blocked)
def forget_invitations_between(user: User, other: User, **kwargs: Any) -> None:
    """A no stays, or blocking and unblocking its sender would wipe it out."""
    with all_clubs():
        between = Invitation.objects.filter(sender__in=[user, other], receiver__in=[user, other])
        between.exclude(answer=Invitation.Answer.DECLINED).delete()
    friendships.refresh_pages(user, other)
    for each in (user, other):
        news.tell_user(each.pk, "invitations")


@receiver(shut_out)
def cancel_requests_of_the_banned(user_id: int, **kwargs: Any) -> None:
    friendships.cancel_requests_if_banned(User.objects.get(pk=user_id))


@receiver([account_deleted, guest_left_behind])
def forget_invitations(user: User, **kwargs: Any) -> None:
    with all_clubs():
        Invitation.objects.filter(Q(sender=user) | Q(receiver=user)).delete()
    Notice.objects.filter(actor=user, code__in=ASKING_NOTICES).delete()


@receiver(guest_merged)
def merge_invitations(guest: User, user: User, **kwargs: Any) -> None:
    move(Invitation, "sender", guest, user)
    move(Invitation, "receiver", guest, user)
    others = friends.within_reach_of(user).exclude(pk=guest.pk)
    with all_clubs():  # What the two sent each other goes, and what a block of either forbids.
        own = Invitation.objects.filter(Q(sender=user) | Q(receiver=user))
        own.exclude(sender__in=others).exclude(receiver__in=others).delete()
    notices = Notice.objects.filter(Q(user__in=[guest, user]) | Q(actor__in=[guest, user]), code__in=ASKING_NOTICES)
    notices.exclude(user__in=others).exclude(actor__in=others).delete()


@receiver(collect_data)
def invitation_data(user: User, **kwargs: Any) -> dict[str, Any]:
    with all_clubs():
        own = Invitation.objects.filter(Q(sender=user) | Q(receiver=user)).select_related("sender", "receiver")
        return {"invitations": [_as_data(invitation) for invitation in own.order_by("sent_at")]}


def _as_data(invitation: Invitation) -> dict[str, Any]:
    return {
        "from": str(invitation.sender),
        "to": str(invitation.receiver),
        "kind": "challenge" if invitation.challenge_id else "table",
        "when": invitation.sent_at,
        "answer": invitation.answer,
    }
