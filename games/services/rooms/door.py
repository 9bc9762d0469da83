"""Who is let into a room: shown its link, its code and its tally, and led to its next match.

A match's id is no invitation, since its page gets shared. The room's link or code is one.
So is a seat, but only for that evening.
"""

from collections.abc import Iterable
from typing import Any

from django.contrib.auth.signals import user_logged_in
from django.contrib.sessions.backends.base import SessionBase
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.dispatch import receiver
from django.http import HttpRequest
from django.utils import timezone

from accounts.models import Block, User
from clubs.permissions import Visitor
from clubs.scope import all_clubs
from games.models import Room, RoomMember, Table
from games.models.rooms import EVENING_BREAK

KEYS = "room_keys"  # in the session of a visitor, who has no account to make a member of
KEYS_REMEMBERED = 5
ROOMS_LISTED = 5
LASTING = Q(invited=True) | Q(user=F("room__owner"))  # the members who stay so when an evening is over


def enter(room: Room, user: Visitor, session: SessionBase) -> None:
    """For whoever has come by the room's link."""
    if isinstance(user, User):
        _invite(room, user)
    elif room.key not in (keys := session.get(KEYS, [])):
        session[KEYS] = [*keys, room.key][-KEYS_REMEMBERED:]


def admit(room: Room, user_ids: Iterable[int], *, invited: bool = False) -> None:
    members = [RoomMember(club_id=room.club_id, room=room, user_id=user_id, invited=invited) for user_id in user_ids]
    RoomMember.objects.bulk_create(members, ignore_conflicts=True)


def drop_uninvited(room: Room, *, but: Iterable[int] = ()) -> None:
    room.members.exclude(pk__in=room.members.filter(LASTING)).exclude(user__in=but).delete()


def is_kept_out(room: Room, user: Visitor) -> bool:
    """Whether a host removed them, or the owner or the latest host blocks them. Nobody keeps the owner out."""
    if not isinstance(user, User) or user.pk == room.owner_id:
        return False
    table = room.table
    blocks = Block.objects.filter(blocked=user, blocker__in=[room.owner_id, table.host_id])
    return user.pk in table.barred or blocks.exists()


def is_let_in(room: Room, user: Visitor) -> bool:
    is_member = isinstance(user, User) and _members_now().filter(room=room, user=user).exists()
    return is_member and not is_kept_out(room, user)


def room_shown(table: Table, user: Visitor, session: SessionBase) -> Room | None:
    """The table's room, unless this visitor knows no more than the table's address."""
    room = table.room
    return room if room and (is_let_in(room, user) or room.key in session.get(KEYS, [])) else None


def rooms_of(user: User) -> QuerySet[Room]:
    """The latest that are worth coming back to: by invitation, and with a name or with other people."""
    others = RoomMember.objects.filter(room=OuterRef("pk")).exclude(user=user)
    listed = Table.objects.filter(room=OuterRef("pk"), public=True)
    theirs = _members_now().filter(user=user).values("room")
    rooms = Room.objects.filter(~Q(name="") | (Exists(others) & ~Exists(listed)), pk__in=theirs)
    return rooms.select_related("club", "owner").order_by("-used_at")[:ROOMS_LISTED]


@receiver(user_logged_in)
def admit_on_login(request: HttpRequest, user: User, **kwargs: Any) -> None:
    """Also when a visitor becomes a guest."""
    if keys := request.session.pop(KEYS, None):
        with all_clubs():
            for room in Room.objects.filter(key__in=keys):
                _invite(room, user)


def _invite(room: Room, user: User) -> None:
    """Whoever is in for the evening stays just that: their own pages lead them to the link, which proves nothing."""
    if room.evening_is_over:
        drop_uninvited(room)
    admit(room, [user.pk], invited=True)


def _members_now() -> QuerySet[RoomMember]:
    return RoomMember.objects.filter(LASTING | Q(room__used_at__gte=timezone.now() - EVENING_BREAK))
