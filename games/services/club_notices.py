"""Telling people what has happened to their place in a club, and its staff that somebody is asking to join."""

from typing import Any

from django.dispatch import receiver
from django.urls import reverse
from django.utils.translation import gettext_noop

from accounts.models import User
from clubs.audit import Act
from clubs.members import players_besides_owner
from clubs.models import Club, Membership, Role
from clubs.permissions import banned_users
from clubs.signals import join_requested, membership_changed, owner_wanted
from games.models.inbox import Wording
from games.services import inbox

ASKED_TO_JOIN = Wording("asked_to_join", gettext_noop("{actor} is asking to join {name}"))
OWNER_WANTED = Wording(
    "owner_wanted", gettext_noop("The owner of {name} has left. The first member to sign up becomes its owner")
)
# With the club's page that each leads to. Somebody who is not in the club may not be able to open any.
CHANGES = {
    Act.ADMITTED: (Wording("admitted_to_club", gettext_noop("You are now a member of {name}")), "home"),
    Act.DECLINED: (Wording("declined_by_club", gettext_noop("Your request to join {name} was declined")), None),
    Act.REMOVED: (Wording("removed_from_club", gettext_noop("You were removed from {name}")), None),
    Act.PROMOTED: (Wording("made_moderator", gettext_noop("You are now a moderator of {name}")), "club_members"),
    Act.DEMOTED: (Wording("no_longer_moderator", gettext_noop("You are no longer a moderator of {name}")), "home"),
    Act.HANDED_OVER: (Wording("made_owner", gettext_noop("You are now the owner of {name}")), "club_members"),
}


@receiver(membership_changed)
def tell_member(club: Club, user: User, act: Act, **kwargs: Any) -> None:
    wording, route = CHANGES[act]
    inbox.notify([user], wording, club.url(route) if route else reverse("clubs"), name=club.name)


@receiver(join_requested)
def tell_staff(club: Club, user: User, **kwargs: Any) -> None:
    rows = Membership.objects.exclude(role=Role.MEMBER).exclude(user__in=banned_users(club)).select_related("user")
    inbox.notify([row.user for row in rows], ASKED_TO_JOIN, club.url("club_requests"), actor=user, name=club.name)


@receiver(owner_wanted)
def tell_guests(club: Club, **kwargs: Any) -> None:
    guests = [row.user for row in players_besides_owner(club).select_related("user")]
    inbox.notify(guests, OWNER_WANTED, reverse("account_signup"), name=club.name)
