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
from pads.services.matches import new_match, write_match
from pads.services.scores import scores_of
from pads.stewards import STEWARDS

CHANGES_A_MINUTE = 240  # so that the longest match can arrive all at once


def kept() -> QuerySet[Pad]:
    """Anybody who has a pad's link, and can see its club, may look at it."""
    is_recent = Q(changed_at__gt=timezone.now() - UNSAVED_KEPT)
    return Pad.objects.filter(Q(match__isnull=False) | Q(kind_name__in=STEWARDS) | is_recent)


def names_for(pad: Pad, seats: Sequence[PadSeat], viewer: Visitor) -> list[str]:
    """Family mode numbers the players of a stranger's pad, which is any but their own and their own clubs'."""
    is_theirs = viewer.pk and viewer.pk in {pad.keeper_id, *(seat.member_id for seat in seats)}
    shown = sees_typed_text(viewer, pad.club) or is_theirs or (not pad.club.is_default and is_member(viewer, pad.club))
    return [seat.shown_name if shown else seat.numbered for seat in seats]


def may_write(pad: Pad, viewer: Visitor) -> bool:
    return pad.steward.may_write(pad, viewer) if pad.steward else viewer.pk == pad.keeper_id


def require_keeper(pad: Pad, actor: Visitor) -> User:
    if pad.steward:
        raise NotAllowed(_("This score pad belongs to an event, which sets its names and rules."), "not_keeper")
    if not (isinstance(actor, User) and actor.pk == pad.keeper_id):
        raise NotAllowed(_("Only the person who started this score pad can change it."), "not_keeper")
    return actor


@contextmanager
def changing(pad: Pad, writer: User | None = None) -> Iterator[None]:
    """Holds the pad's row, read afresh. Afterwards it is stored, a saved match is corrected, and followers hear."""
    with transaction.atomic():
        pad.refresh_from_db(from_queryset=Pad.objects.select_for_update(no_key=True))
        before = (pad.rounds, pad.stopped)
        yield
        if pad.steward and not pad.match and scores_of(pad).is_over:
            pad.match = new_match(pad)
        pad.revision += 1
        pad.save()
        if pad.match:
            write_match(pad)
        if pad.steward:
            pad.steward.changed(pad, writer if (pad.rounds, pad.stopped) != before else None)
        news.tell_followers(pad.id, "pad")


@contextmanager
def keeping(pad: Pad, actor: Visitor) -> Iterator[User]:
    """A change that only the keeper may make."""
    with writing(pad, require_keeper(pad, actor)) as keeper:
        yield keeper


@contextmanager
def writing(pad: Pad, actor: Visitor) -> Iterator[User]:
    """A change to the rounds."""
    if not pad.steward:
        require_keeper(pad, actor)
    if not (isinstance(actor, User) and may_write(pad, actor)):
        raise NotAllowed(_("Only this table’s players and the organizer can change its scores."), "not_keeper")
    require_player(actor, pad.club)
    if not allow("pad-change", actor.pk, CHANGES_A_MINUTE, 60):
        message = _("You can make %(limit)d changes per minute. Please wait a moment.")
        raise ValidationError(message, "too_many_changes", {"limit": CHANGES_A_MINUTE})
    with changing(pad, actor):
        yield actor
