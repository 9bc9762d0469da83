"""Who is online, as far as each of them lets the viewer know."""

from collections.abc import Iterable

from django.db.models import QuerySet

from accounts import friends
from accounts.models import User
from clubs.models import Club
from clubs.permissions import Visitor, banned_users
from games.services import online


def here_for(viewer: Visitor, club: Club | None = None) -> QuerySet[User]:
    """The other players with a page of this club open, or of any. A visitor without an account sees no names."""
    if not isinstance(viewer, User):
        return User.objects.none()
    here = friends.shown_online_to(viewer).filter(pk__in=online.user_ids(club))
    return here.exclude(pk__in=banned_users(club)) if club else here


def among(viewer: User, people: Iterable[User]) -> list[User]:
    """Those of these people who have a page of any club open, by name."""
    ids = online.user_ids() & {person.pk for person in people}
    return list(friends.shown_online_to(viewer).filter(pk__in=ids).order_by("name_key"))
