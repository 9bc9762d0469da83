"""Who may enter an event, run it, and read what was typed in it."""

from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from accounts.models import User
from clubs.permissions import (
    Visitor,
    can_moderate,
    require_staff,
    sees_club_text,
    why_cannot_play,
    why_kept_from_strangers,
)
from events.models import Entry, Event, Stage, StageSeat, StageTable

BEGUN = [Stage.State.RUNNING, Stage.State.FINISHED]


def may_organize(event: Event, user: Visitor) -> bool:
    """Any of the club's staff may. The `organizer` is the one who is named, and asked."""
    return can_moderate(user, event.club)


def require_organizer(event: Event, actor: User) -> None:
    require_staff(actor, event.club)


def require_not_over(event: Event) -> None:
    if event.is_over:
        raise ValidationError(_("This event is over."), "event_over")


def title_for(event: Event, viewer: Visitor) -> str:
    return str(event) if sees_club_text(viewer, event.club) else event.plain_title


def description_for(event: Event, viewer: Visitor) -> str:
    return event.description if sees_club_text(viewer, event.club) else ""


def entries_of(user: User) -> QuerySet[Entry]:
    """Alone or in a pair."""
    return Entry.objects.filter(Q(user=user) | Q(partner=user))


def entry_of(event: Event, user: Visitor) -> Entry | None:
    if not isinstance(user, User):
        return None
    return entries_of(user).filter(event=event).select_related("user", "partner", "invited").first()


def seat_of(table: StageTable, user: Visitor) -> StageSeat | None:
    return table.seats.filter(entry__in=entries_of(user)).first() if isinstance(user, User) else None


def takes_entries(event: Event) -> bool:
    """A Swiss or a league does until half its stages have begun."""
    if event.state == Event.State.UPCOMING:
        return True
    if event.is_over or event.stage_count is None:
        return False
    return 2 * event.stages.filter(state__in=BEGUN).count() < event.stage_count


def why_not_allowed(event: Event, user: User) -> str | None:
    """Why this person can't play in the event, however much room and time there is."""
    if reason := why_cannot_play(user, event.club):
        return reason
    if user.is_guest and not event.guests_allowed:
        return _("This event is for players with an account. Sign up to enter.")
    return why_kept_from_strangers(user, event.club) if event.club.listed else None


def why_cannot_enter(event: Event, user: Visitor) -> str | None:
    """Or rejoin. A visitor would enter as a new guest. A full event that has not started takes reserves."""
    if event.is_over:
        return _("This event is over.")
    if isinstance(user, User):
        if reason := why_not_allowed(event, user):
            return reason
    elif not event.guests_allowed:
        return _("This event is for players with an account. Sign up to enter.")
    entry = entry_of(event, user)
    if entry and entry.state == Entry.State.REMOVED:
        return _("The organizer removed you from this event.")
    return None if entry and entry.is_playing else why_no_room(event, entry)


def why_no_room(event: Event, returning: Entry | None) -> str | None:
    """For a new entrant, or for one who would come back."""
    if event.state == Event.State.UPCOMING:
        return None
    if event.is_knockout:
        return _("This knockout has started, so nobody can join or rejoin it.")
    if returning and returning.state != Entry.State.RESERVE:
        return None if event.stages.exclude(state__in=BEGUN).exists() else _("The last stage has already begun.")
    if not takes_entries(event):
        return _("It’s too late to enter: half of the stages have begun.")
    return _("This event is full.") if is_full(event) else None


def is_full(event: Event) -> bool:
    """Those who withdrew after the start keep their place, since they may rejoin."""
    return event.entries.exclude(state__in=[Entry.State.RESERVE, Entry.State.REMOVED]).count() >= event.max_entrants
