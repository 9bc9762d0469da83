"""Saving a pad to its club's history, and who is named on it. Call these in the club's scope."""

from collections.abc import Mapping

from django.core.exceptions import ValidationError
from django.db.models import QuerySet, TextChoices
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from accounts.blocks import kept_apart
from accounts.limits import allow
from accounts.models import User
from accounts.text import isolated
from clubs.audit import record
from clubs.models import Club, Membership
from clubs.permissions import Visitor, require_staff, why_cannot_play
from clubs.scope import all_clubs
from games.models.inbox import Wording
from games.services import inbox
from games.services.access import require_player
from pads.models import Pad, PadSeat
from pads.services.access import changing, keeping
from pads.services.keeping import clean_names
from pads.services.matches import new_match
from pads.services.scores import scores_of

NAMED = Wording(
    "named_on_a_pad", gettext_noop("{actor} saved a match from a score pad, with you as one of its players")
)
NAMED_AN_HOUR = 100


class Act(TextChoices):
    REMOVED_NAMES = "removed_pad_names", "removed the names on a score pad of"


def members_of(club: Club) -> QuerySet[User]:
    """Those whom a name may stand for. On the site as a whole, only a registered name picks one person."""
    active = User.objects.filter(is_active=True)
    if club.is_default:
        return active.filter(is_guest=False)
    return active.filter(pk__in=Membership.objects.filter(club=club).values("user"))


def save_to_history(pad: Pad, actor: Visitor, members: Mapping[int, User]) -> None:
    """`members` says, by seat, who the names stand for. Each is told. Saving again changes who they are."""
    with keeping(pad, actor) as keeper:
        if keeper.is_guest and pad.club.is_default:
            raise ValidationError(_("Sign up or log in to save a match."), "guest")
        if not pad.match and not scores_of(pad).is_over:
            raise ValidationError(_("Finish the match before you save it."), "not_over")
        before = {seat.member_id for seat in pad.seats.all()}
        newly_named = [user for user in members.values() if user.pk not in before and user != keeper]
        _check_members(pad, members)
        for user in newly_named:
            _check_may_name(pad.club, keeper, user)
        seats = pad.seats.filter(withdrawn=False)
        seats.update(user=None)
        for index, user in members.items():
            seats.filter(index=index).update(user=user)
        pad.match = pad.match or new_match(pad)
        # A guest who has a match is kept for good.
        User.objects.filter(pk__in=[keeper.pk, *(user.pk for user in members.values())]).update(has_played=True)
        inbox.notify(newly_named, NAMED, pad.url, actor=keeper, club=pad.club)


def move(pad: Pad, actor: Visitor, club: Club) -> None:
    """Takes a pad that is not saved yet to another of the keeper's clubs."""
    with all_clubs(), keeping(pad, actor) as keeper:
        require_player(keeper, club)
        if pad.match:
            raise ValidationError(_("This match is already saved."), "already_saved")
        clean_names(club, [str(seat) for seat in pad.seats.all()])
        pad.club = club
        pad.seats.update(club=club)


def take_off(pad: Pad, actor: Visitor) -> None:
    """The actor's name goes, and the match leaves their history. The seat's scores stay, for the others' sake."""
    if pad.steward:
        raise ValidationError(_("This match is part of an event, so your name stays on it."), "in_an_event")
    with changing(pad):
        if not (isinstance(actor, User) and pad.seats.filter(user=actor).update(withdrawn=True, name="")):
            raise ValidationError(_("You are not named in this match."), "not_named")


def remove_names(pad: Pad, actor: User) -> None:
    """A moderator's answer to offensive names: the players are numbered instead."""
    require_staff(actor, pad.club)
    with changing(pad):
        record(pad.club, actor, Act.REMOVED_NAMES, pad.keeper, ", ".join(map(str, pad.seats.all())))
        pad.seats.update(name="")


def _check_members(pad: Pad, members: Mapping[int, User]) -> None:
    withdrawn = PadSeat.objects.filter(pad=pad, withdrawn=True)
    for index, user in members.items():
        params = {"name": isolated(user.shown_name)}
        if list(members.values()).count(user) > 1:
            raise ValidationError(_("%(name)s can be only one of the players."), "named_twice", params)
        if withdrawn.filter(user=user).exists():
            raise ValidationError(_("%(name)s took themselves off this match."), "withdrawn", params)
        if not pad.seats.filter(index=index, withdrawn=False).exists():
            raise ValidationError(_("That seat can’t be given to %(name)s."), "no_such_seat", params)


def _check_may_name(club: Club, keeper: User, user: User) -> None:
    """One answer for every cause, so that it gives away no block, ban or family mode."""
    is_a_strangers_child = user.family_mode and club.is_default
    if why_cannot_play(user, club) or kept_apart([keeper.pk, user.pk]) or is_a_strangers_child:
        message = _("%(name)s can’t be named here. Leave that box empty, and the typed name is kept.")
        raise ValidationError(message, "cannot_be_named", {"name": isolated(user.shown_name)})
    if not allow("pad-naming", keeper.pk, NAMED_AN_HOUR, 3600):
        message = _("You can name %(limit)d players per hour. Please try again later.")
        raise ValidationError(message, "too_many_named", {"limit": NAMED_AN_HOUR})
