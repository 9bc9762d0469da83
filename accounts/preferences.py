"""How a player likes their table."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated, Any, Literal
from urllib.parse import unquote

import msgspec
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import ValidationError
from django.db import transaction

from accounts.models import User

BACKS = 8
VISITORS_COOKIE = "nertz_preferences"  # which preferences.js writes


class Preferences(msgspec.Struct, forbid_unknown_fields=True):
    four_colour: bool = False
    large_print: bool = False
    left_handed: bool = False
    reduced_motion: bool = False
    highlight: bool = False
    muted: bool = False
    full_matches: bool = False  # from Play now, in place of quick ones
    theme: Literal["auto", "light", "dark"] = "auto"
    back: Annotated[int, msgspec.Meta(ge=0, lt=BACKS)] | None = None


def preferences_of(user: User | AnonymousUser) -> dict[str, Any]:
    stored = getattr(user, "preferences", {})
    return {key: stored.get(key, default) for key, default in msgspec.structs.asdict(Preferences()).items()}


@transaction.atomic
def update_preferences(user: User, changes: object) -> None:
    try:
        msgspec.convert(changes, Preferences)
    except msgspec.ValidationError as error:
        raise ValidationError(f"These are not table preferences: {error}.") from None
    # Read afresh, because quick changes at the table arrive as overlapping requests.
    user.preferences = User.objects.select_for_update().get(pk=user.pk).preferences | changes
    user.save(update_fields=["preferences"])


def adopt_preferences(user: User, cookies: Mapping[str, str]) -> None:
    """What a visitor chose while watching becomes their account's, unless that has preferences of its own."""
    if VISITORS_COOKIE in cookies and not user.preferences:
        with suppress(msgspec.DecodeError):
            chosen = msgspec.json.decode(unquote(cookies[VISITORS_COOKIE]), type=Preferences)
            update_preferences(user, msgspec.structs.asdict(chosen))
