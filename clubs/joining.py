"""The three ways into a club: walking in, asking, and an invitation link."""

from datetime import timedelta

from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import F
from django.utils import timezone

from accounts.limits import allow
from accounts.models import User
from clubs.audit import record
from clubs.members import admit, changing, require_unbanned
from clubs.models import Club, Invite, Joining, JoinRequest, Sanction
from clubs.permissions import can_moderate, is_member, why_sanctioned
from clubs.scope import club_scope

JOINS_AN_HOUR = 30
LINKS_A_CLUB = 20
DEAD_LINK = "This invitation has expired or was revoked."


def join(club: Club, user: User) -> bool:
    """Joins, or asks to. True when the player is now a member."""
    with changing(club):
        if is_member(user, club):
            return True
        if club.closed or not club.listed or club.joining == Joining.INVITE:
            raise ValidationError("This club takes new members only by invitation.")
        if user.is_guest:
            raise ValidationError("A guest needs an invitation link. Sign up to join by yourself.")
        require_unbanned(user, club)
        if not allow("join-club", user.pk, JOINS_AN_HOUR, 3600):
            raise ValidationError(f"You can join {JOINS_AN_HOUR} clubs an hour. Please try again later.")
        if club.joining == Joining.OPEN:
            return admit(club, user)
        JoinRequest.objects.get_or_create(club=club, user=user)
        return False


def answer(club: Club, actor: User, user_id: int, accept: bool) -> None:
    with changing(club):
        require_staff(club, actor)
        asked = JoinRequest.objects.filter(user_id=user_id).first()
        if asked is None:
            raise ValidationError("That request was already answered, or taken back.")
        asked.delete()
        if accept:
            if why_sanctioned(asked.user, club, Sanction.Kind.BAN):
                raise ValidationError(f"{asked.user} is banned.")
            admit(club, asked.user)
        record(club, actor, "admitted" if accept else "declined the request of", asked.user)


def create_invite(club: Club, actor: User, lasts: timedelta | None) -> Invite:
    with changing(club):
        require_staff(club, actor)
        if club.is_default or club.closed:
            raise ValidationError("This club takes no invitations.")
        Invite.objects.filter(expires__lte=timezone.now()).delete()
        if Invite.objects.count() >= LINKS_A_CLUB:
            raise ValidationError(f"A club can have {LINKS_A_CLUB} links at a time. Revoke one first.")
        record(club, actor, "made an invitation link")
        return Invite.objects.create(club=club, created_by=actor, expires=timezone.now() + lasts if lasts else None)


def revoke_invite(club: Club, actor: User, invite_id: int) -> None:
    with changing(club):
        require_staff(club, actor)
        deleted, _ = Invite.objects.filter(pk=invite_id).delete()
        if deleted:
            record(club, actor, "revoked an invitation link")


def find_invite(club: Club, token: str) -> Invite | None:
    with club_scope(club):
        invite = Invite.objects.filter(token=token).select_related("created_by").first()
    return invite if invite and not invite.expired and not club.closed else None


def accept_invite(club: Club, token: str, user: User) -> None:
    with changing(club):
        invite = find_invite(club, token)
        if invite is None:
            raise ValidationError(DEAD_LINK)
        if admit(club, user):
            Invite.objects.filter(pk=invite.pk).update(uses=F("uses") + 1)


def require_staff(club: Club, actor: User) -> None:
    if not can_moderate(actor, club):
        raise PermissionDenied("Only this club’s owner and moderators can do that.")
