"""What the owner or the host does with a room: naming it, replacing its link, and taking a removal back."""

from functools import partial

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.limits import allow
from accounts.models import Block, User
from accounts.text import clean_line
from clubs.permissions import Visitor, why_cannot_chat
from games.live import decide
from games.live.protocol import Denied
from games.models import Room, Table
from games.models.rooms import NAME_LENGTH
from games.models.tables import new_table_id
from games.services import archive, chat, codes, logs, news, seats
from games.services.access import require_player
from games.services.rooms import door

CHANGES_AN_HOUR = 30


def may_manage(table: Table, user: Visitor) -> bool:
    """At the room's running table, its owner may, and whoever hosts just now."""
    if not (table.room and table.is_running and isinstance(user, User)):
        return False
    return user.pk in (table.room.owner_id, logs.state_of(table)[0].host)


def why_cannot_name(table: Table, user: User) -> str | None:
    """A name is typed text that others read, as chat is."""
    if chat.why_phrases_only(table, user):
        return _("A room can’t be named in family mode, or by a guest at a public table.")
    return why_cannot_chat(user, table.club)


def name_shown(table: Table, user: Visitor) -> str:
    """The room's name, if it has one and this visitor is shown what its author types."""
    room = table.room
    if not (room and room.name) or chat.why_phrases_only(table, user):
        return ""
    return "" if user.pk and Block.objects.filter(blocker=user.pk, blocked=room.named_by_id).exists() else room.name


def rename(table: Table, actor: User, typed: str) -> None:
    """An empty name takes the name away."""
    room, name = _managed_room(table, actor), clean_line(typed)
    if name and (reason := why_cannot_name(table, actor)):
        raise ValidationError(reason, code="cannot_name")
    if len(name) > NAME_LENGTH:
        message = _("A room’s name can have %(limit)d characters, and this one has %(length)d.")
        raise ValidationError(message, code="name_too_long", params={"limit": NAME_LENGTH, "length": len(name)})
    if word := table.club.bad_word_in(name):
        raise ValidationError(_("“%(word)s” is not allowed in a room’s name."), code="bad_word", params={"word": word})
    if name != room.name:
        Room.objects.filter(pk=room.pk).update(name=name, named_by=actor if name else None)
        news.tell_table(table.id, "room")


def replace_link(table: Table, actor: User) -> None:
    """The old link and code stop working, and so does the table's own address. Those with a seat stay in."""
    room = _managed_room(table, actor)
    staying = {actor.pk, room.owner_id or actor.pk, *logs.state_of(table)[0].occupants}
    with transaction.atomic():
        room.key, room.code, room.link_replaced_at = new_table_id(), None, timezone.now()
        room.save(update_fields=["key", "code", "link_replaced_at"])
        codes.give_code(room)
        room.members.exclude(user__in=staying).delete()
        door.admit(room, staying)
    news.tell_table(table.id, "room")


def let_back_in(table: Table, actor: User, user_id: int) -> None:
    """Takes a removal back. Only the host can, and only before a match."""
    require_player(actor, table.club)
    seats.raise_for(logs.submit(table, partial(decide.readmit, host=actor.pk, user=user_id)))
    archive.archive_table(table.id)  # now, since the room's door asks the copy
    news.tell_table(table.id, "room")


def _managed_room(table: Table, actor: User) -> Room:
    require_player(actor, table.club)
    seats.raise_for(None if may_manage(table, actor) else Denied.NOT_HOST)
    if not allow("room_change", actor.pk, CHANGES_AN_HOUR, 3600):
        message = _("You can change a room %(limit)d times an hour. Please try again later.")
        raise ValidationError(message, code="too_many_room_changes", params={"limit": CHANGES_AN_HOUR})
    assert table.room
    return table.room
