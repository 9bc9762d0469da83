"""The clubs' part in making, merging, deleting and downloading an account."""

from typing import Any

from allauth.account.signals import user_signed_up
from django.contrib.auth.signals import user_logged_in
from django.core.exceptions import ValidationError
from django.db.models import Q
from django.dispatch import receiver
from django.http import HttpRequest
from django.utils.translation import gettext as _

from accounts.merging import move
from accounts.models import User
from accounts.signals import account_deleted, collect_belongings, collect_data, guest_left_behind, guest_merged
from accounts.text import isolated
from clubs import evasion, members
from clubs.models import AuditEntry, Club, Invite, JoinRequest, Membership, Role, Sanction
from clubs.permissions import why_sanctioned
from clubs.scope import all_clubs


@receiver(user_logged_in)
def follow_bans(request: HttpRequest, user: User, **kwargs: Any) -> None:
    evasion.link_to_bans(request, user)


@receiver([account_deleted, guest_left_behind])
def leave_every_club(user: User, **kwargs: Any) -> None:
    with all_clubs():
        JoinRequest.objects.filter(user=user).delete()
        Invite.objects.filter(created_by=user).delete()
    for club in _clubs_of(user):
        with members.changing(club):
            owned = Membership.objects.filter(user=user, role=Role.OWNER).exists()
            members.drop(club, user)
            if owned:
                members.pass_on(club)


@receiver(user_signed_up)
def take_up_clubs(user: User, **kwargs: Any) -> None:
    for club in _clubs_of(user):
        members.take_up(club, user)


@receiver(guest_merged)
def merge_clubs(guest: User, user: User, **kwargs: Any) -> None:
    """Not into a club that bans the account."""
    joining = [club for club in _clubs_of(guest) if not why_sanctioned(user, club, Sanction.Kind.BAN)]
    if len({*joining, *_clubs_of(user)}) > members.CLUBS_A_PLAYER:
        problem = _("A player can be in at most %(most)d clubs. Leave some of yours first, and then answer again.")
        raise ValidationError(problem, "too_many_clubs", {"most": members.CLUBS_A_PLAYER})
    for club in joining:
        with members.changing(club):
            if not Membership.objects.filter(user=user).exists():
                Membership.objects.filter(user=guest).update(user=user)
                JoinRequest.objects.filter(user=user).delete()
            members.take_up(club, user)
    evasion.links_to_move(guest, user).update(user=user)
    move(AuditEntry, "target", guest, user)  # The entry is unchanged: it is about the same person.


@receiver(collect_belongings)
def name_clubs(guest: User, **kwargs: Any) -> list[str]:
    return [_("Membership in %(club)s") % {"club": isolated(club.name)} for club in _clubs_of(guest)]


@receiver(collect_data)
def club_data(user: User, **kwargs: Any) -> dict[str, Any]:
    with all_clubs():
        acts = AuditEntry.objects.filter(Q(actor=user) | Q(target=user))
        return {
            "clubs": list(Membership.objects.filter(user=user).values("club__name", "role", "joined")),
            "requests_to_join": list(JoinRequest.objects.filter(user=user).values("club__name", "created")),
            # Without the other person or the details: those are the moderators' own.
            "audit_log": [
                {"club": club, "action": action, "by_you": actor == user.pk, "when": created}
                for club, action, actor, created in acts.values_list("club__name", "action", "actor", "created")
            ],
        }


def _clubs_of(user: User) -> list[Club]:
    with all_clubs():
        return list(Club.objects.filter(pk__in=Membership.objects.filter(user=user).values("club")).order_by("pk"))
