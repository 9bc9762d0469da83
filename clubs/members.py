"""Creating a club, and who is in it."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils.text import slugify
from django.utils.translation import gettext as _

from accounts.family import require_pin
from accounts.limits import allow
from accounts.models import User
from accounts.signals import announce_access_change, shut_out
from clubs.audit import Act, record
from clubs.models import Club, Invite, JoinRequest, Membership, Role, Sanction
from clubs.permissions import (
    NotAllowed,
    banned_users,
    has_power_over,
    require_may_type,
    require_open,
    require_owner,
    role_of,
    why_sanctioned,
)
from clubs.scope import all_clubs, club_scope
from clubs.signals import club_closed, membership_changed, owner_wanted

FOUNDINGS_A_DAY = 10
CLUBS_A_PLAYER = 50


@contextmanager
def changing(club: Club) -> Iterator[None]:
    """Changes to one club's people take turns, so that each is judged on what the last one left."""
    with transaction.atomic(), club_scope(club):
        club.refresh_from_db(from_queryset=Club.objects.select_for_update(no_key=True))
        yield


def found(club: Club, founder: User, pin: str = "") -> Club:
    """Saves a new club, with its founder as the owner."""
    if founder.is_guest:
        raise ValidationError(_("Sign up to create a club."), "guest")
    if club.description:
        require_may_type(founder, None)
    require_pin(founder, pin)
    require_unbanned(founder, None)
    if not allow("found-club", founder.pk, FOUNDINGS_A_DAY, 24 * 3600):
        raise ValidationError(
            _("You can create %(most)d clubs per day. Please try again tomorrow."),
            "too_many_new_clubs",
            {"most": FOUNDINGS_A_DAY},
        )
    with transaction.atomic():
        save_at_a_free_address(club)
        with club_scope(club):
            admit(club, founder, Role.OWNER)
    return club


def save_at_a_free_address(club: Club) -> None:
    """A private club's address cannot be guessed from its name, so founding a namesake does not give it away."""
    stem = slugify(club.name)[:30].strip("-_")
    if stem and club.listed:
        club.slug = stem
        with suppress(IntegrityError), transaction.atomic():
            club.save()
    if club.pk is None:
        club.slug = f"{stem or 'club'}-{secrets.token_hex(4)}"
        club.save()


def admit(club: Club, user: User, role: Role = Role.MEMBER) -> bool:
    """The one door into a club. False for somebody who was in already."""
    if role_of(user, club):
        return False
    if club.closed:
        raise ValidationError(_("This club is closed."), "club_closed")
    require_unbanned(user, club)
    with all_clubs():
        if Membership.objects.filter(user=user).count() >= CLUBS_A_PLAYER:
            raise ValidationError(
                _("A player can be in at most %(most)d clubs."), "too_many_clubs", {"most": CLUBS_A_PLAYER}
            )
    Membership.objects.create(club=club, user=user, role=role)
    JoinRequest.objects.filter(user=user).delete()
    if not user.is_guest and is_ownerless(club):
        _inherit(club, user)
    return True


def leave(club: Club, user: User) -> None:
    """Also takes back a request to join."""
    if club.is_default:
        raise ValidationError(_("Everybody belongs to this club."), "default_club")
    with changing(club):
        if role_of(user, club) == Role.OWNER and not club.closed:
            raise ValidationError(
                _("A club needs an owner. Hand it over to another member first, or close it."), "owner_must_stay"
            )
        drop(club, user)


def remove(club: Club, actor: User, user: User) -> None:
    with changing(club):
        if club.is_default or not has_power_over(actor, user, club):
            raise NotAllowed(_("You cannot remove this member."), "no_power")
        require_open(actor, club)
        require_member(club, user)
        drop(club, user)
        announce(club, actor, Act.REMOVED, user)


def drop(club: Club, user: User) -> None:
    """Takes somebody out of the club in scope, with the links by which they could walk back in.

    A club without an owner closes when its last player goes.
    """
    Membership.objects.filter(user=user).delete()
    JoinRequest.objects.filter(user=user).delete()
    Invite.objects.filter(created_by=user).delete()
    shut_out.send(User, user_id=user.pk, club_id=club.pk)
    announce_access_change(user.pk)
    if is_ownerless(club) and not players_besides_owner(club).exists():
        close(club, None)


def set_moderator(club: Club, actor: User, user: User, moderator: bool) -> None:
    with changing(club):
        require_owner(actor, club)
        if not has_power_over(actor, user, club):
            raise NotAllowed(_("The owner chooses moderators from among the other members."), "no_power")
        require_member(club, user, registered=True)
        role = Role.MODERATOR if moderator else Role.MEMBER
        if role_of(user, club) != role:
            give_role(club, user, role)
            announce(club, actor, Act.PROMOTED if moderator else Act.DEMOTED, user)


def hand_over(club: Club, actor: User, heir: User) -> None:
    """The former owner stays, as a moderator."""
    with changing(club):
        require_owner(actor, club)
        if club.is_default or heir == actor:
            raise NotAllowed(_("A club can be handed over only to another of its members."), "no_power")
        require_member(club, heir, registered=True)
        if why_sanctioned(heir, club, Sanction.Kind.BAN):
            raise ValidationError(
                _("%(name)s is banned, and cannot own the club."), "player_banned", {"name": heir.shown_name}
            )
        Membership.objects.filter(role=Role.OWNER).update(role=Role.MODERATOR)
        announce_access_change(actor.pk)
        give_role(club, heir, Role.OWNER)
        announce(club, actor, Act.HANDED_OVER, heir)


def announce(club: Club, actor: User | None, act: Act, user: User, detail: str = "") -> None:
    """Logs a change to somebody's place in the club, and has them told."""
    record(club, actor, act, user, detail)
    membership_changed.send(Club, club=club, actor=actor, act=act, user=user)


def give_role(club: Club, user: User, role: Role) -> None:
    if club.is_default and role == Role.MEMBER:
        Membership.objects.filter(user=user).delete()
    else:
        Membership.objects.update_or_create(club=club, user=user, defaults={"role": role})
    announce_access_change(user.pk)


def require_member(club: Club, user: User, registered: bool = False) -> None:
    if not role_of(user, club):
        raise ValidationError(_("That player is not a member anymore."), "not_a_member")
    if registered and user.is_guest:
        raise ValidationError(_("%(name)s is a guest, and has to sign up first."), "guest", {"name": user.shown_name})


def require_unbanned(user: User, club: Club | None) -> None:
    if reason := why_sanctioned(user, club, Sanction.Kind.BAN):
        raise ValidationError(reason, "banned")


def close(club: Club, actor: User | None, reason: str = "") -> None:
    """Ends play and joining. Members keep the history. No actor means the site."""
    if club.is_default:
        raise ValidationError(_("The site’s own club cannot be closed."), "default_club")
    with changing(club):
        if club.closed:
            return
        if actor and not actor.is_superuser:
            require_owner(actor, club)
        club.closed = True
        club.save(update_fields=["closed"])
        Invite.objects.all().delete()
        JoinRequest.objects.all().delete()
        for user_id in Membership.objects.values_list("user_id", flat=True):
            announce_access_change(user_id)
        record(club, actor, Act.CLOSED_CLUB, detail=reason)
        club_closed.send(Club, club=club)


def pass_on(club: Club) -> None:
    """Finds a new owner. A club of guests waits for one of them to sign up, with nobody to answer requests."""
    if heir := heir_of(club):
        _inherit(club, heir)
    elif not club.closed:
        for asked in JoinRequest.objects.select_related("user"):
            asked.delete()
            announce(club, None, Act.DECLINED, asked.user, "The club has no owner.")
        owner_wanted.send(Club, club=club)


def heir_of(club: Club) -> User | None:
    """The longest-standing moderator, else registered member."""
    heirs = players_besides_owner(club).filter(user__is_guest=False).order_by("joined", "pk")
    heir = heirs.filter(role=Role.MODERATOR).first() or heirs.first()
    return heir.user if heir else None


def players_besides_owner(club: Club) -> QuerySet[Membership]:
    others = Membership.objects.filter(club=club, user__is_active=True).exclude(role=Role.OWNER)
    return others.exclude(user__in=banned_users(club))


def is_ownerless(club: Club) -> bool:
    return not (club.is_default or club.closed or Membership.objects.filter(club=club, role=Role.OWNER).exists())


def take_up(club: Club, user: User) -> None:
    """Gives a club that has no owner to a member who was a guest until now."""
    with changing(club):
        if is_ownerless(club) and players_besides_owner(club).filter(user=user).exists():
            _inherit(club, user)


def _inherit(club: Club, heir: User) -> None:
    give_role(club, heir, Role.OWNER)
    announce(club, None, Act.HANDED_OVER, heir, "The owner’s account was deleted.")
