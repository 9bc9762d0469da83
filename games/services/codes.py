"""The short code that leads to a room, for one evening."""

import re
import secrets
from contextlib import suppress

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.limits import allow
from accounts.names import tidy
from accounts.text import clean_line
from clubs.permissions import Visitor, can_see
from clubs.scope import all_clubs
from games.models import Room, Table

ALPHABET = "CDFHJKMNPRTWX3479"  # none that passes for another character, and no vowel, so that it spells nothing
LENGTH = 6
WRONG_CODES_IN_TEN_MINUTES = 60  # from one address, which a classroom shares
LINK = re.compile(r"/([rt])/([a-z0-9]{12})(?![a-z0-9])")
UNKNOWN = gettext_lazy("No room has that code. Check it with your friend: codes last for one evening.")


def new_code() -> str:
    return "".join(secrets.choice(ALPHABET) for _ in range(LENGTH))


def give_code(room: Room) -> None:
    while not room.code:
        with suppress(IntegrityError), transaction.atomic():
            Room.objects.filter(pk=room.pk, code=None).update(code=new_code())
        room.refresh_from_db(fields=["code"])


def find(typed: str, user: Visitor, address: str) -> Room | Table:
    """Where a code or a pasted link leads, in any club. To an outsider, a private club's code is a wrong one."""
    typed = tidy(clean_line(typed))
    if link := LINK.search(typed.lower()):
        if found := _room(user, key=link[2]) if link[1] == "r" else _table(user, link[2]):
            return found
        raise ValidationError(_("That link doesn’t work. Ask your friend to send it again."), code="dead_link")
    code = "".join(filter(str.isalnum, typed)).upper()
    if len(code) != LENGTH:
        message = _("A code has %(length)d letters and digits. You can also paste the whole link.")
        raise ValidationError(message, code="not_a_code", params={"length": LENGTH})
    limit = ("wrong_code", address, WRONG_CODES_IN_TEN_MINUTES, 600)
    if not allow(*limit, count=False):
        message = _("Too many wrong codes have come from your network. Use the link, or wait ten minutes.")
        raise ValidationError(message, code="too_many_wrong_codes")
    if room := _room(user, code=code):
        return room
    allow(*limit)
    raise ValidationError(UNKNOWN, code="unknown_code")


def _room(user: Visitor, **lookup: str) -> Room | None:
    with all_clubs():
        room = Room.objects.select_related("club").filter(**lookup).first()
    return room if room and can_see(user, room.club) else None


def _table(user: Visitor, table_id: str) -> Table | None:
    with all_clubs():
        table = Table.objects.select_related("club").filter(id=table_id).first()
    return table if table and table.kind.watchable and can_see(user, table.club) else None
