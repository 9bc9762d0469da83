"""Who may do what in a club. These name their club, so they work in any scope or none."""

from django.contrib.auth.models import AnonymousUser
from django_scopes import scopes_disabled

from accounts.models import User
from clubs.models import Club, Membership, Role

Visitor = User | AnonymousUser
RANKS = {None: 0, Role.MEMBER: 1, Role.MODERATOR: 2, Role.OWNER: 3}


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


def can_moderate(user: Visitor, club: Club) -> bool:
    return role_of(user, club) in (Role.OWNER, Role.MODERATOR)


def is_owner(user: Visitor, club: Club) -> bool:
    return role_of(user, club) == Role.OWNER


def has_power_over(actor: Visitor, target: User, club: Club) -> bool:
    """Staff have power over those below them: never over themselves, their equals or their owner."""
    return RANKS[role_of(actor, club)] > max(RANKS[role_of(target, club)], RANKS[Role.MEMBER])


def can_see(user: Visitor, club: Club) -> bool:
    """Anybody may look at a listed club. A private or closed one exists only for its members and administrators."""
    return (club.listed and not club.closed) or user.is_superuser or is_member(user, club)


def why_cannot_play(user: User, club: Club) -> str | None:
    """A sentence for somebody who may not sit at this club's tables; None for one who may."""
    if not user.is_active:
        return "This account is closed."
    if club.closed:
        return "This club is closed."
    if not is_member(user, club):
        return f"Only members play at {club.name}. Join the club first."
    return None
