"""Keeps rooms in step with their tables and their people, and forgets those that are no longer used."""

from datetime import timedelta
from typing import Any

from django.db.models import Exists, OuterRef
from django.dispatch import receiver
from django.utils import timezone

from accounts.merging import move
from accounts.models import User
from accounts.signals import account_deleted, collect_data, guest_left_behind, guest_merged
from clubs.scope import all_clubs
from games.models import Room, RoomMember, Table
from games.models.rooms import EVENING_BREAK
from games.services import codes
from games.services.access import RUNNING
from games.services.rooms import door
from games.signals import table_copied

KEPT_UNUSED = timedelta(days=180)


@receiver(table_copied)
def note_use(table: Table, **kwargs: Any) -> None:
    if room := table.room:
        Room.objects.filter(pk=room.pk).update(used_at=timezone.now())
        door.admit(room, table.seats.filter(left=False).exclude(user=None).values_list("user", flat=True))
        if table.is_running and not room.code:
            codes.give_code(room)


def forget_unused() -> None:
    """Frees the codes of evenings that are over. A room's matches stay when it goes."""
    now = timezone.now()
    with all_clubs():
        idle = Room.objects.exclude(tables__status__in=RUNNING)
        idle.filter(used_at__lt=now - EVENING_BREAK, code__isnull=False).update(code=None)
        idle.filter(used_at__lt=now - KEPT_UNUSED).delete()


def remove_names_by(user: User) -> None:
    with all_clubs():
        Room.objects.filter(named_by=user).update(name="", named_by=None)


@receiver(guest_merged)
def merge_rooms(guest: User, user: User, **kwargs: Any) -> None:
    with all_clubs():
        newer = Table.objects.filter(room=OuterRef("room"), number__gt=OuterRef("number"))
        for table in Table.objects.filter(~Exists(newer), room__members__user=guest, status=Table.Status.FINISHED):
            if guest.pk in table.barred:  # A running table's log sees to this itself.
                Table.objects.filter(pk=table.pk).update(barred=[*table.barred, user.pk])
    move(Room, "owner", guest, user)
    move(Room, "named_by", guest, user)
    move(RoomMember, "user", guest, user, unique_with=["room"])


@receiver([account_deleted, guest_left_behind])
def forget_member(user: User, **kwargs: Any) -> None:
    """Their rooms go on. Each becomes the room of whoever begins its next evening."""
    remove_names_by(user)
    with all_clubs():
        Room.objects.filter(owner=user).update(owner=None)
        RoomMember.objects.filter(user=user).delete()


@receiver(collect_data)
def room_data(user: User, **kwargs: Any) -> dict[str, Any]:
    with all_clubs():
        return {"rooms_named": list(Room.objects.filter(named_by=user).values("name", "used_at"))}
