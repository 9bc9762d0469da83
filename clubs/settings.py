"""Changing a club's settings."""

from collections.abc import Mapping
from typing import Any

from django.utils.text import capfirst

from accounts.models import User
from clubs.audit import Act, record
from clubs.members import changing
from clubs.models import Club
from clubs.permissions import require_may_type, require_owner

LABELS = {"listed": "Who can join", "joining": "Who can join", "accent": "Felt color"}


def change(club: Club, actor: User, values: Mapping[str, Any]) -> None:
    """Writes only these columns, since others may be editing the rules or the word list."""
    with changing(club):
        if not actor.is_superuser:
            require_owner(actor, club)
        changed = [column for column, value in values.items() if value != getattr(club, column)]
        if not changed:
            return
        if "description" in changed and values["description"]:
            require_may_type(actor, None)
        for column in changed:
            setattr(club, column, values[column])
        club.save(update_fields=changed)
        labels = (LABELS.get(column, capfirst(column.replace("_", " "))) for column in changed)
        detail = ", ".join(dict.fromkeys(labels))
        record(club, actor, Act.CHANGED_SETTINGS, detail=detail, settings=changed)
