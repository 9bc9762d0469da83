"""Who may see a pad and its names, and the one way to change one. Call these in the club's scope."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.limits import allow
from accounts.models import User
from clubs.permissions import NotAllowed, Visitor, is_member, sees_typed_text
from games.services import news
from games.services.access import require_player
from pads.models import UNSAVED_KEPT, Pad, PadSeat
from pads.services.matches import write_match

CHANGES_A_MINUTE = 240  # so that the longest match can arrive all at once


def kept() -> QuerySet[Pad]:
    """Anybody who has a pad's link, and can see its club, may look at it."""
    return Pad.objects.filter(Q(match__isnull=False) | Q(changed_at__gt=timezone.now() - UNSAVED_KEPT))


def names_for(pad: Pad, seats: Sequence[PadSeat], viewer: Visitor) -> list[str]:
    """Family mode numbers the players of a stranger's pad, which is any but their own and their own clubs'."""
    is_theirs = viewer.pk and viewer.pk in {pad.keeper_id, *(seat.member_id for seat in seats)}
    shown = sees_typed_text(viewer, pad.club) or is_theirs or (not pad.club.is_default and is_member(viewer, pad.club))
    return [seat.shown_name if shown else seat.numbered for seat in seats]


def require_keeper(pad: Pad, actor: Visitor) -> User:
    if not (isinstance(actor, User) and actor.pk == pad.keeper_id):
        raise NotAllowed(_("Only the person who started this score pad can change it."), "not_keeper")
    return actor


@contextmanager
def changing(pad: Pad) -> Iterator[None]:
    """Holds the pad's row, read afresh. Afterwards it is stored, a saved match is corrected, and followers hear."""
    with transaction.atomic():
        pad.refresh_from_db(from_queryset=Pad.objects.select_for_update(no_key=True))
        yield
        pad.revision += 1
        pad.save()
        if pad.match:
            write_match(pad)
        news.tell_followers(pad.id, "pad")


@contextmanager
def keeping(pad: Pad, actor: Visitor) -> Iterator[User]:
    """A change that only the keeper may make."""
    keeper = require_keeper(pad, actor)
    require_player(keeper, pad.club)
    if not allow("pad-change", keeper.pk, CHANGES_A_MINUTE, 60):
        message = _("You can make %(limit)d changes per minute. Please wait a moment.")
        raise ValidationError(message, "too_many_changes", {"limit": CHANGES_A_MINUTE})
    with changing(pad):
        yield keeper
