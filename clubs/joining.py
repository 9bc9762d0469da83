"""The three ways into a club: walking in, asking, and an invitation link."""

from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.family import require_pin
from accounts.limits import allow
from accounts.models import User
from clubs.audit import Act, record
from clubs.members import admit, announce, changing, is_ownerless, require_unbanned
from clubs.models import Club, Invite, Joining, JoinRequest, Sanction
from clubs.permissions import is_member, require_staff, why_sanctioned
from clubs.scope import club_scope
from clubs.signals import join_requested

JOINS_AN_HOUR = 30
LINKS_A_CLUB = 20


def join(club: Club, user: User, pin: str = "") -> bool:
    """Joins, or asks to. True when the player is now a member."""
    require_pin(user, pin)
    with changing(club):
        if is_member(user, club):
            return True
        if club.closed or not club.listed or club.joining == Joining.INVITE:
            raise ValidationError(_("This club takes new members only by invitation."), "by_invitation")
        if user.is_guest:
            raise ValidationError(_("A guest needs an invitation link. Sign up to join by yourself."), "guest")
        require_unbanned(user, club)
        if not allow("join-club", user.pk, JOINS_AN_HOUR, 3600):
            raise ValidationError(
                _("You can join %(most)d clubs per hour. Please try again later."),
                "too_many_joins",
                {"most": JOINS_AN_HOUR},
            )
        if club.joining == Joining.OPEN:
            return admit(club, user)
        if is_ownerless(club):  # Letting them in would hand a club of guests to a stranger whom nobody has approved.
            raise ValidationError(_("This club has no owner at the moment, so nobody can let you in."), "no_owner")
        _request, is_new = JoinRequest.objects.get_or_create(club=club, user=user)
        if is_new:
            join_requested.send(Club, club=club, user=user)
        return False


def answer(club: Club, actor: User, user_id: int, accept: bool) -> None:
    with changing(club):
        require_staff(actor, club)
        asked = JoinRequest.objects.filter(user_id=user_id).first()
        if asked is None:
            raise ValidationError(_("That request was already answered or canceled."), "no_request")
        asked.delete()
        if accept:
            if why_sanctioned(asked.user, club, Sanction.Kind.BAN):
                raise ValidationError(_("%(name)s is banned."), "player_banned", {"name": asked.user.shown_name})
            admit(club, asked.user)
        announce(club, actor, Act.ADMITTED if accept else Act.DECLINED, asked.user)


def create_invite(club: Club, actor: User, lasts: timedelta | None) -> Invite:
    with changing(club):
        require_staff(actor, club)
        if club.is_default or club.closed:
            raise ValidationError(_("This club doesn’t use invitations."), "no_invitations")
        Invite.objects.filter(expires__lte=timezone.now()).delete()
        if Invite.objects.count() >= LINKS_A_CLUB:
            raise ValidationError(
                _("A club can have %(most)d links at a time. Revoke one first."),
                "too_many_links",
                {"most": LINKS_A_CLUB},
            )
        record(club, actor, Act.MADE_INVITE)
        return Invite.objects.create(club=club, created_by=actor, expires=timezone.now() + lasts if lasts else None)


def revoke_invite(club: Club, actor: User, invite_id: int) -> None:
    with changing(club):
        require_staff(actor, club)
        deleted, _by_model = Invite.objects.filter(pk=invite_id).delete()
        if deleted:
            record(club, actor, Act.REVOKED_INVITE)


def find_invite(club: Club, token: str) -> Invite | None:
    with club_scope(club):
        invite = Invite.objects.filter(token=token).select_related("created_by").first()
    return invite if invite and not invite.expired and not club.closed else None


def accept_invite(club: Club, token: str, user: User, pin: str = "") -> None:
    require_pin(user, pin)
    with changing(club):
        invite = find_invite(club, token)
        if invite is None:
            raise ValidationError(_("This invitation has expired or was revoked."), "dead_invitation")
        if admit(club, user):
            Invite.objects.filter(pk=invite.pk).update(uses=F("uses") + 1)
