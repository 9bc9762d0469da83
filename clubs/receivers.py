"""The clubs' part in making, deleting and downloading an account."""

from typing import Any

from django.contrib.auth.signals import user_logged_in
from django.db.models import Q
from django.dispatch import receiver
from django.http import HttpRequest

from accounts.models import User
from accounts.signals import account_deleted, collect_data
from clubs import evasion, members
from clubs.models import AuditEntry, Club, Invite, JoinRequest, Membership, Role
from clubs.scope import all_clubs


@receiver(user_logged_in)
def follow_bans(request: HttpRequest, user: User, **kwargs: Any) -> None:
    evasion.link_to_bans(request, user)


@receiver(account_deleted)
def leave_every_club(user: User, **kwargs: Any) -> None:
    with all_clubs():
        JoinRequest.objects.filter(user=user).delete()
        Invite.objects.filter(created_by=user).delete()
        clubs = list(Club.objects.filter(pk__in=Membership.objects.filter(user=user).values("club")).order_by("pk"))
    for club in clubs:
        with members.changing(club):
            owned = Membership.objects.filter(user=user, role=Role.OWNER).exists()
            members.drop(club, user)
            if owned:
                members.pass_on(club)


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
