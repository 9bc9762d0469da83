from typing import Any

from django import template
from django.template import Context

from accounts.models import User
from clubs.models import Club
from clubs.permissions import Visitor
from games.models import Match, Table
from social.models import Invitation
from social.services import circle, friendships, invitations, people, presence
from social.services.friendships import Relation

register = template.Library()


@register.simple_tag(takes_context=True)
def invitations_shown(context: Context) -> list[Invitation]:
    user = context["request"].user
    return invitations.shown_to(user) if isinstance(user, User) else []


@register.inclusion_tag("social/invite_buttons.html")
def invite_buttons(club: Club, person: User) -> dict[str, Any]:
    """Makes no query, so it suits a long list. Show it only for somebody who can be invited."""
    return {"club": club, "person": person}


@register.simple_tag
def person_for(viewer: Visitor, other: User, club: Club) -> people.Person | None:
    """What the viewer can do about another player, on a page of this club."""
    if not isinstance(viewer, User) or viewer == other or not other.is_active:
        return None
    invitable = not club.closed and circle.invitable(viewer, club).filter(pk=other.pk).exists()
    relation = friendships.relations(viewer, [other])[other]
    return people.Person(other, relation, bool(presence.among(viewer, [other])), club if invitable else None)


@register.simple_tag
def fellow_players(match: Match, viewer: Visitor) -> list[people.Person]:
    """The others of a match that the viewer played, except those whom they block."""
    if not isinstance(viewer, User):
        return []
    players = list(User.objects.filter(pk__in=match.participants.values("user"), is_active=True).order_by("name_key"))
    if viewer not in players or len(players) == 1:
        return []
    relations = friendships.relations(viewer, [player for player in players if player != viewer])
    return [people.Person(other, relation) for other, relation in relations.items() if relation is not Relation.BLOCKED]


@register.simple_tag
def suggested_for(table: Table, viewer: Visitor) -> list[people.Suggestion]:
    if isinstance(viewer, User) and table.seats.filter(user=viewer, left=False).exists():
        return people.suggested_for(table, viewer)
    return []
