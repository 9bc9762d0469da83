"""Who may do what in a club. These name their club, so they work in any scope or none."""

from datetime import timedelta
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django_scopes import scopes_disabled

from accounts.models import User
from clubs.models import BanLink, Club, Membership, Role, Sanction

Visitor = User | AnonymousUser
RANKS = {None: 0, Role.MEMBER: 1, Role.MODERATOR: 2, Role.OWNER: 3}
ADDRESS_HELD = timedelta(days=1)


class NotAllowed(ValidationError, PermissionDenied):
    """A service's refusal of an actor who lacks the power. It has a code like any other, and a page answers 403."""

    def __str__(self) -> str:
        return self.messages[0]


def role_of(user: Visitor, club: Club) -> Role | None:
    """None for an outsider. Everybody belongs to the default club, and administrators own it and the closed clubs."""
    if not isinstance(user, User) or not user.is_active:
        return None
    if user.is_superuser and (club.is_default or club.closed):
        return Role.OWNER
    with scopes_disabled():  # By slug, which the stand-in for the default club has too.
        memberships = Membership.objects.filter(club__slug=club.slug, user=user)
    if role := memberships.values_list("role", flat=True).first():
        return Role(role)
    return Role.MEMBER if club.is_default else None


def is_member(user: Visitor, club: Club) -> bool:
    return user.is_active if club.is_default else role_of(user, club) is not None


def powers_of(user: Visitor, club: Club) -> Role | None:
    """The role of an owner or moderator, unless they are banned."""
    role = role_of(user, club)
    if role in (None, Role.MEMBER) or not isinstance(user, User):
        return None
    return None if banned_users(club).filter(user=user).exists() else role


def can_moderate(user: Visitor, club: Club) -> bool:
    return powers_of(user, club) is not None


def is_owner(user: Visitor, club: Club) -> bool:
    return powers_of(user, club) == Role.OWNER


def has_power_over(actor: Visitor, target: User, club: Club) -> bool:
    """Staff have power over those below them: never over themselves, their equals or their owner."""
    return RANKS[powers_of(actor, club)] > max(RANKS[role_of(target, club)], RANKS[Role.MEMBER])


def require_open(actor: User, club: Club | None) -> None:
    """A closed club is read-only, except for administrators."""
    if club and club.closed and not actor.is_superuser:
        raise NotAllowed(_("This club is closed, so nothing in it can be changed."), "club_closed")


def require_staff(actor: User, club: Club) -> None:
    """For a change. To ask who may look, use `can_moderate`."""
    if not can_moderate(actor, club):
        raise NotAllowed(_("Only this club’s owner and moderators can do that."), "not_staff")
    require_open(actor, club)


def require_owner(actor: User, club: Club) -> None:
    """For a change. To ask who may look, use `is_owner`."""
    if not is_owner(actor, club):
        raise NotAllowed(_("Only this club’s owner can do that."), "not_owner")
    require_open(actor, club)


def can_see(user: Visitor, club: Club) -> bool:
    """Anybody may look at a listed club. A private or closed one exists only for its members and administrators."""
    return (club.listed and not club.closed) or user.is_superuser or is_member(user, club)


def sees_typed_text(user: Visitor, club: Club | None) -> bool:
    """Whether they may be shown what other people have typed, and may type for others to read.

    Their own family mode forbids it everywhere, and a club's in that club. Filtered names are always shown.
    """
    return not (isinstance(user, User) and user.family_mode) and not (club and club.family_mode)


def sees_club_text(user: Visitor, club: Club) -> bool:
    """Whether they may be shown the club's description and notices. In family mode, only once they have joined."""
    return sees_typed_text(user, None) or is_member(user, club)


def require_may_type(user: Visitor, club: Club | None) -> None:
    if not sees_typed_text(user, club):
        raise ValidationError(_("In family mode, typed text is not sent to other players."), "family_mode")


def reaches_player(sanction: Sanction, author_id: int | None) -> bool:
    """Whether its player is shown what somebody typed about it. Not in family mode, nor from anybody they block."""
    blocked = {block.blocked_id for block in sanction.user.blocks.all()}  # which a list of sanctions can prefetch
    return sees_typed_text(sanction.user, sanction.club) and author_id not in blocked


def reason_told(sanction: Sanction) -> str:
    """The reason as its player is given it: the fixed one, and what was typed if that reaches them."""
    typed = sanction.reason if sanction.reason and reaches_player(sanction, sanction.by_id) else ""
    return sanction.reason_with(typed)


def sanctions_in(club: Club | None) -> QuerySet[Sanction]:
    """Those in force in this club, the site-wide ones included. With no club, only the site-wide ones."""
    here = Q(club__slug=club.slug) if club else Q()
    with scopes_disabled():
        return Sanction.objects.filter(Sanction.still_in_force(), Q(club=None) | here)


def banned_users(club: Club) -> "QuerySet[Sanction, Any]":
    """A subquery of ids, for `.exclude(user__in=...)`."""
    return sanctions_in(club).filter(kind=Sanction.Kind.BAN).order_by().values("user_id")


def why_sanctioned(user: User, club: Club | None, *kinds: Sanction.Kind) -> str | None:
    """What, why and for how long, for the longest sanction among these kinds. A ban may have followed their browser."""
    followed = BanLink.objects.filter(user=user, through=BanLink.Through.BROWSER).values("ban")
    held = sanctions_in(club).filter(Q(user=user) | Q(pk__in=followed), kind__in=kinds).select_related("club", "user")
    for sanction in held.order_by(F("expires").desc(nulls_first=True)):
        if sanction.user != user:
            message = _("A player who used this browser is banned %(where)s %(term)s.")
            return message % {"where": sanction.where, "term": sanction.term}
        if not sanction.is_outgrown:
            return _("%(headline)s Reason: %(reason)s") % {
                "headline": sanction.headline,
                "reason": reason_told(sanction),
            }
    return None


def why_kept_from_strangers(user: User, club: Club) -> str | None:
    """A sentence for a new guest from the address of somebody who has just been banned. It is about public tables."""
    bans = sanctions_in(club).filter(created__gt=timezone.now() - ADDRESS_HELD)
    if user.is_guest and BanLink.objects.filter(user=user, ban__in=bans).exists():
        return _("New guests from your network can’t play at public tables today. Log in, or play at a private table.")
    return None


def why_cannot_play(user: User, club: Club) -> str | None:
    """A sentence for somebody who may not sit at this club's tables; None for one who may."""
    return why_stopped(user, club, Sanction.Kind.BAN)


def why_cannot_chat(user: User, club: Club) -> str | None:
    return why_stopped(user, club, Sanction.Kind.BAN, Sanction.Kind.MUTE)


def why_cannot_play_ranked(user: User, club: Club) -> str | None:
    return why_stopped(user, club, Sanction.Kind.BAN, Sanction.Kind.BAR)


def why_stopped(user: User, club: Club, *by: Sanction.Kind) -> str | None:
    if not user.is_active:
        return _("This account is closed.")
    if club.closed:
        return _("This club is closed.")
    if not is_member(user, club):
        return _("Only members play at %(club)s. Join the club first.") % {"club": club.name}
    return why_sanctioned(user, club, *by, Sanction.Kind.REFUSAL) or why_misnamed(user, club)


def why_misnamed(user: User, club: Club) -> str | None:
    """Staff are exempt, or a moderator could shut their owner out with the word list."""
    word = club.extra_words and club.bad_word_in(user.username)
    if word and not (user.is_superuser or can_moderate(user, club)):
        message = _("Your name has a word that %(club)s does not allow: “%(word)s”. Change it to play here.")
        return message % {"club": club.name, "word": word}
    return None
