"""Two people who enter as one, and share a seat. One enters and invites, and the other accepts."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from accounts.blocks import kept_apart
from accounts.limits import allow
from accounts.models import User
from accounts.text import isolated
from clubs.permissions import NotAllowed
from events.models import Entry, Event
from events.services import entries, names, notices
from events.services.access import entry_of, why_not_allowed
from events.services.changes import as_entrant, update

INVITATIONS_A_DAY = 20


def invite(event: Event, actor: User, other: User) -> None:
    """It takes the place of an earlier invitation."""
    with as_entrant(event, actor):
        entry = entry_of(event, actor)
        if entry is None:
            raise ValidationError(_("Enter the event first."), "not_entered")
        if other.pk in (entry.invited_id, entry.partner_id):
            return
        _check_can_pair(entry, other)
        if not allow("event-partner", actor.pk, INVITATIONS_A_DAY, 86400):
            message = _("You can ask %(limit)d players a day to be your partner.")
            raise ValidationError(message, "too_many_invitations", {"limit": INVITATIONS_A_DAY})
        update(entry, invited=other)
        notices.tell_people(event, [other], notices.INVITED, actor=actor)
        notices.nudge([entry])


def accept(entry: Entry, actor: User) -> None:
    """The actor gives up any entry of their own."""
    with as_entrant(event := entry.event, actor, entry):
        if entry.partner_id == actor.pk:
            return
        if entry.invited_id != actor.pk:
            raise ValidationError(_("That invitation is no longer open."), "not_invited")
        if reason := why_not_allowed(event, actor):
            raise ValidationError(reason, "cannot_enter")
        _check_can_pair(entry, actor)
        if actor.is_guest:
            names.require_free(event, actor.username, actor)
        if own := entry_of(event, actor):
            entries.take_out(own, actor)
        update(entry, partner=actor, invited=None)
        User.objects.filter(pk=actor.pk).update(has_played=True)
        notices.tell(event, [entry], notices.PAIRED, actor=actor)


def decline(entry: Entry, actor: User) -> None:
    """Says no to an invitation, takes one back, or splits the pair. The one who entered keeps the entry."""
    with as_entrant(event := entry.event, actor, entry):
        if not (entry.invited_id or entry.partner_id):
            return
        if actor.pk not in (entry.invited_id, *entry.user_ids):
            raise NotAllowed(_("Only the two players can do that."), "not_of_the_pair")
        if entry.partner_id and entries.has_been_seated(entry):
            raise ValidationError(_("A pair that has started playing stays together."), "pair_has_played")
        notices.tell(event, [entry], notices.UNPAIRED, actor=actor)
        update(entry, partner=None, invited=None)


def _check_can_pair(entry: Entry, other: User) -> None:
    event = entry.event
    if not event.pairs_allowed:
        raise ValidationError(_("This event has no pairs."), "no_pairs")
    if entry.partner_id or entries.has_been_seated(entry) or entry.state == Entry.State.REMOVED:
        raise ValidationError(_("It’s too late to take a partner for this entry."), "too_late_to_pair")
    theirs = entry_of(event, other)
    is_taken = theirs and (theirs.partner_id or theirs.state == Entry.State.REMOVED or entries.has_been_seated(theirs))
    # One answer for every cause, so that it gives away no block or ban.
    if (
        other.pk == entry.user_id
        or is_taken
        or why_not_allowed(event, other)
        or kept_apart([*entry.user_ids, other.pk])
    ):
        message = _("%(name)s can’t be a partner in this event.")
        raise ValidationError(message, "cannot_pair", {"name": isolated(other.shown_name)})
