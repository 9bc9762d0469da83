"""Founding a club, and who is in it. A refusal is a ValidationError, worded for the player."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import IntegrityError, transaction
from django.utils.text import slugify

from accounts.limits import allow
from accounts.models import User
from accounts.signals import announce_access_change, shut_out
from clubs.audit import record
from clubs.models import Club, Invite, JoinRequest, Membership, Role, Sanction
from clubs.permissions import banned_users, has_power_over, is_owner, role_of, why_sanctioned
from clubs.scope import all_clubs, club_scope
from clubs.signals import club_closed

FOUNDINGS_A_DAY = 10
CLUBS_A_PLAYER = 50


@contextmanager
def changing(club: Club) -> Iterator[None]:
    """Changes to one club's people take turns, so that each is judged on what the last one left."""
    with transaction.atomic(), club_scope(club):
        club.refresh_from_db(from_queryset=Club.objects.select_for_update(no_key=True))
        yield


def found(club: Club, founder: User) -> Club:
    """Saves a new club, with its founder as the owner."""
    if founder.is_guest:
        raise ValidationError("Sign up to found a club.")
    require_unbanned(founder, None)
    if not allow("found-club", founder.pk, FOUNDINGS_A_DAY, 24 * 3600):
        raise ValidationError(f"You can found {FOUNDINGS_A_DAY} clubs a day. Please try again tomorrow.")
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
        raise ValidationError("This club is closed.")
    require_unbanned(user, club)
    with all_clubs():
        if Membership.objects.filter(user=user).count() >= CLUBS_A_PLAYER:
            raise ValidationError(f"A player can be in at most {CLUBS_A_PLAYER} clubs.")
    Membership.objects.create(club=club, user=user, role=role)
    JoinRequest.objects.filter(user=user).delete()
    return True


def leave(club: Club, user: User) -> None:
    """Also takes back a request to join."""
    if club.is_default:
        raise ValidationError("Everybody belongs to this club.")
    with changing(club):
        if role_of(user, club) == Role.OWNER and not club.closed:
            raise ValidationError("A club needs an owner. Hand it over to another member first, or close it.")
        drop(club, user)


def remove(club: Club, actor: User, user: User) -> None:
    with changing(club):
        if club.is_default or not has_power_over(actor, user, club):
            raise PermissionDenied("You cannot remove this member.")
        require_member(club, user)
        drop(club, user)
        record(club, actor, "removed", user)


def drop(club: Club, user: User) -> None:
    """Takes somebody out of the club in scope, with the links by which they could walk back in."""
    Membership.objects.filter(user=user).delete()
    JoinRequest.objects.filter(user=user).delete()
    Invite.objects.filter(created_by=user).delete()
    shut_out.send(User, user_id=user.pk, club_id=club.pk)
    announce_access_change(user.pk)


def set_moderator(club: Club, actor: User, user: User, moderator: bool) -> None:
    with changing(club):
        if not is_owner(actor, club) or not has_power_over(actor, user, club):
            raise PermissionDenied("Only the owner chooses moderators, from among the other members.")
        require_member(club, user, registered=True)
        role = Role.MODERATOR if moderator else Role.MEMBER
        if role_of(user, club) != role:
            give_role(club, user, role)
            record(club, actor, "made a moderator of" if moderator else "took the moderator’s role from", user)


def hand_over(club: Club, actor: User, heir: User) -> None:
    """The former owner stays, as a moderator."""
    with changing(club):
        if club.is_default or not is_owner(actor, club) or heir == actor:
            raise PermissionDenied("Only the owner hands a club over, to another member.")
        require_member(club, heir, registered=True)
        if why_sanctioned(heir, club, Sanction.Kind.BAN):
            raise ValidationError(f"{heir} is banned, and cannot own the club.")
        Membership.objects.filter(role=Role.OWNER).update(role=Role.MODERATOR)
        announce_access_change(actor.pk)
        give_role(club, heir, Role.OWNER)
        record(club, actor, "handed the club over to", heir)


def give_role(club: Club, user: User, role: Role) -> None:
    if club.is_default and role == Role.MEMBER:
        Membership.objects.filter(user=user).delete()
    else:
        Membership.objects.update_or_create(club=club, user=user, defaults={"role": role})
    announce_access_change(user.pk)


def require_member(club: Club, user: User, registered: bool = False) -> None:
    if not role_of(user, club):
        raise ValidationError("That player is not a member any more.")
    if registered and user.is_guest:
        raise ValidationError(f"{user} is a guest, and has to sign up first.")


def require_unbanned(user: User, club: Club | None) -> None:
    if reason := why_sanctioned(user, club, Sanction.Kind.BAN):
        raise ValidationError(reason)


def close(club: Club, actor: User | None, reason: str = "") -> None:
    """Ends play and joining. Members keep the history. The caller has checked that `actor` may."""
    if club.is_default:
        raise ValidationError("The site’s own club cannot be closed.")
    with changing(club):
        if club.closed:
            return
        club.closed = True
        club.save(update_fields=["closed"])
        Invite.objects.all().delete()
        JoinRequest.objects.all().delete()
        for user_id in Membership.objects.values_list("user_id", flat=True):
            announce_access_change(user_id)
        record(club, actor, "closed the club", detail=reason)
        club_closed.send(Club, club=club)


def pass_on(club: Club) -> None:
    """Finds a new owner: the longest-standing moderator, else registered member. With neither, the club closes."""
    heirs = Membership.objects.filter(user__is_guest=False, user__is_active=True)
    heirs = heirs.exclude(user__in=banned_users(club)).order_by("joined", "pk")
    if heir := heirs.filter(role=Role.MODERATOR).first() or heirs.first():
        give_role(club, heir.user, Role.OWNER)
        record(club, None, "handed the club over to", heir.user, "The owner’s account was deleted.")
    else:
        close(club, None)
