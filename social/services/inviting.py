"""Sending an invitation. Call these in the club's scope."""

from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from accounts.limits import allow
from accounts.models import User
from clubs.models import Club
from clubs.permissions import why_cannot_chat
from clubs.scope import all_clubs
from games import kinds
from games.bots.profile import Profile
from games.engine.rules import MAX_SEATS
from games.models import Room, Table, TableSeat
from games.models.challenges import Audience, Challenge
from games.models.inbox import Wording
from games.services import inbox, news
from games.services.access import RUNNING
from games.services.casual import open_casual
from games.services.challenges import making
from games.services.club_rules import default_rules
from games.services.levels import level_for
from games.services.locks import one_at_a_time
from games.services.rooms import door
from games.services.tables import Setup
from social.models import Invitation
from social.services import circle, invitations

TO_TABLES_AN_HOUR = 60
TO_ONE_PLAYER_A_DAY = 10
REST_AFTER_A_NO = timedelta(minutes=30)
CHALLENGE_ROUNDS, CHALLENGE_BOTS, CHALLENGE_TIME = 3, 3, timedelta(days=3)

INVITED = Wording("invited_to_table", gettext_noop("{actor} invited you to play"))


def current_table(user: User) -> Table | None:
    """The running table of a room at which the player has a seat: the newest in this scope."""
    in_rooms = TableSeat.objects.filter(table__kind_name__in=kinds.names(lambda kind: kind.has_room))
    seats = in_rooms.filter(user=user, left=False, table__status__in=RUNNING, table__room__isnull=False)
    seat = seats.select_related("table__club", "table__room").order_by("-table__created_at").first()
    return seat.table if seat else None


def declined_lately(sender: User) -> QuerySet[Invitation]:
    """Their receivers are left in peace for a while, in every club."""
    with all_clubs():
        lately = Invitation.objects.filter(sender=sender, answered_at__gt=timezone.now() - REST_AFTER_A_NO)
        return lately.filter(answer=Invitation.Answer.DECLINED)


def to_table(club: Club, actor: User, other: User, table: Table | None = None) -> Table:
    """To this table's room, or the one that the actor is in, or a new one. Asking twice sends one invitation."""
    _require_may_invite(club, actor, other)
    with one_at_a_time(f"inviting:{actor.pk}"):
        if table := table or current_table(actor):
            room = _room_open_to_both(table, actor, other)
            if _has_a_seat(table, other) or invitations.pending_for(other).filter(sender=actor, room=room):
                return table
        _count_against_limits(actor, other)
        table = table or open_casual(club, actor, Setup(rules=default_rules(club), size=MAX_SEATS))
        invitation = Invitation.objects.create(club=club, sender=actor, receiver=other, room=table.room)
    inbox.notify([other], INVITED, invitation.url, actor=actor, club=club)
    invitations.refresh_pages(invitation)
    return table


def to_challenge(club: Club, actor: User, other: User) -> Challenge:
    """A new one on the usual terms, unless the last that was made this way still waits for the other player."""
    _require_may_invite(club, actor, other)
    with one_at_a_time(f"inviting:{actor.pk}"):
        waiting = invitations.still_on().filter(sender=actor, receiver=other).exclude(challenge=None).first()
        if waiting and waiting.challenge:
            return waiting.challenge
        bots = [Profile(level_for(actor))] * CHALLENGE_BOTS
        terms = making.fresh_terms(default_rules(club), bots, CHALLENGE_ROUNDS)
        challenge = making.create(club, actor, terms, CHALLENGE_TIME, Audience.NAMED, [other])
        Invitation.objects.create(club=club, sender=actor, receiver=other, challenge=challenge)
    news.tell_user(other.pk, "invitations")
    return challenge


def _require_may_invite(club: Club, actor: User, other: User) -> None:
    if reason := why_cannot_chat(actor, club):
        raise ValidationError(reason, code="cannot_invite")
    name = {"name": other.shown_name}
    if not circle.invitable(actor, club).filter(pk=other.pk).exists():
        # One sentence for every cause, so that it tells nobody of a block, a ban or a child.
        message = _("You can’t invite %(name)s here. You can still send them a link.")
        raise ValidationError(message, code="not_invitable", params=name)
    if declined_lately(actor).filter(receiver=other).exists():
        raise ValidationError(_("%(name)s can’t play right now. Try again later."), code="just_declined", params=name)


def _room_open_to_both(table: Table, actor: User, other: User) -> Room:
    if not (table.room and table.is_running and _has_a_seat(table, actor)):
        raise ValidationError(_("Take a seat at this table before you invite anybody."), code="not_seated")
    if door.is_kept_out(table.room, other):
        message = _("You can’t invite %(name)s to this table.")
        raise ValidationError(message, code="kept_out", params={"name": other.shown_name})
    return table.room


def _has_a_seat(table: Table, user: User) -> bool:
    return table.seats.filter(user=user, left=False).exists()


def _count_against_limits(actor: User, other: User) -> None:
    if not allow("table-invitation-to", (actor.pk, other.pk), TO_ONE_PLAYER_A_DAY, 86400):
        message = _("You can invite %(name)s %(limit)d times a day. Send a link instead.")
        params = {"name": other.shown_name, "limit": TO_ONE_PLAYER_A_DAY}
        raise ValidationError(message, code="too_many_invitations_to_one", params=params)
    if not allow("table-invitation", actor.pk, TO_TABLES_AN_HOUR, 3600):
        message = _("You can send %(limit)d invitations per hour. Send a link instead.")
        raise ValidationError(message, code="too_many_invitations", params={"limit": TO_TABLES_AN_HOUR})
