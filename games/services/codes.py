"""The short code that leads to a running table."""

import re
import secrets
from contextlib import suppress
from typing import Any

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.dispatch import receiver

from accounts.limits import allow
from accounts.names import tidy
from accounts.text import clean_line
from clubs.permissions import Visitor, can_see
from clubs.scope import all_clubs
from games.models import Table
from games.signals import table_copied

ALPHABET = "CDFHJKMNPRTWX3479"  # none that passes for another character, and no vowel, so that it spells nothing
LENGTH = 6
WRONG_CODES_IN_TEN_MINUTES = 60  # from one address, which a classroom shares
LINK = re.compile(r"/t/([a-z0-9]{12})(?![a-z0-9])")
UNKNOWN = "No table has that code. Check it with your friend: a code ends with its table."


def new_code() -> str:
    return "".join(secrets.choice(ALPHABET) for _ in range(LENGTH))


@receiver(table_copied)
def keep_code(table: Table, **kwargs: Any) -> None:
    row = Table.objects.filter(id=table.id)
    if table.code and not table.is_running:
        row.update(code=None)
        table.code = None
    while table.kind.policy.hosted and table.is_running and not table.code:
        with suppress(IntegrityError), transaction.atomic():
            row.update(code=(code := new_code()))
            table.code = code


def find(typed: str, user: Visitor, address: str) -> Table:
    """The table of a code or a pasted link, in any club. To an outsider, a private club's code is a wrong one."""
    typed = tidy(clean_line(typed))
    if link := LINK.search(typed.lower()):
        if table := _visible(user, id=link[1]):
            return table
        raise ValidationError("That link leads to no table here. Ask your friend to send it again.", code="dead_link")
    code = "".join(filter(str.isalnum, typed)).upper()
    if len(code) != LENGTH:
        message = "A code has %(length)d letters and digits. You can also paste the table’s whole link."
        raise ValidationError(message, code="not_a_code", params={"length": LENGTH})
    limit = ("wrong_code", address, WRONG_CODES_IN_TEN_MINUTES, 600)
    if not allow(*limit, count=False):
        message = "Too many wrong codes have come from your network. Use the link, or wait ten minutes."
        raise ValidationError(message, code="too_many_wrong_codes")
    if table := _visible(user, code=code):
        return table
    allow(*limit)
    raise ValidationError(UNKNOWN, code="unknown_code")


def _visible(user: Visitor, **lookup: str) -> Table | None:
    with all_clubs():
        table = Table.objects.select_related("club").filter(**lookup).first()
    return table if table and table.kind.watchable and can_see(user, table.club) else None
