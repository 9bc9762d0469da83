"""Which invitations are still on, and answering one."""

from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from accounts.models import Block, User
from clubs.models import DEFAULT_SLUG, Membership, Sanction
from clubs.scope import all_clubs
from games.models import Table, TableSeat
from games.models.challenges import Entrant
from games.models.inbox import Wording
from games.services import inbox, news
from games.services.access import RUNNING, require_player
from games.services.challenges import attempts, results
from games.services.rooms import door, next_match
from social.models import Invitation

LASTS = timedelta(hours=1)  # to a table; one to a challenge is shown for as long, and then waits in the inbox
SHOWN_AT_ONCE = 2
KEPT = timedelta(days=inbox.KEPT_DAYS)  # as long as the notice that leads to it

DECLINED = Wording("invitation_declined", gettext_noop("{actor} can’t play right now"))


def still_on() -> QuerySet[Invitation]:
    """Those in this scope that could be taken up now.

    Both players must still be free to play in its club, and with each other. One to a room lasts while its sender has
    a seat there, and ends if the room's link is replaced.
    """
    now = timezone.now()
    to_room = Q(_has_a_seat("sender"), sent_at__gt=now - LASTS) & (
        Q(room__link_replaced_at=None) | Q(room__link_replaced_at__lt=F("sent_at"))
    )
    unplayed = Entrant.objects.filter(challenge=OuterRef("challenge"), user=OuterRef("receiver"), table=None)
    to_challenge = Q(Exists(unplayed), challenge__closed_at=None, challenge__closes_at__gt=now)
    sender, receiver = OuterRef("sender"), OuterRef("receiver")
    apart = Exists(Block.objects.filter(Q(blocker=sender, blocked=receiver) | Q(blocker=receiver, blocked=sender)))
    allowed = Invitation.objects.filter(_may_play("sender"), _may_play("receiver"), ~apart, club__closed=False)
    return allowed.filter(to_room | to_challenge).exclude(answer=Invitation.Answer.DECLINED)


def pending_for(user: User) -> QuerySet[Invitation]:
    """Those in this scope that wait for the player's answer, newest first."""
    return still_on().filter(_waits_for(user)).exclude(_has_a_seat("receiver")).order_by("-sent_at")


def shown_to(user: User) -> list[Invitation]:
    """What floats over the player's pages, from every club."""
    with all_clubs():
        # Every page asks, and the whole query takes milliseconds just to build.
        if not Invitation.objects.filter(_waits_for(user)).exists():
            return []
        pending = pending_for(user).select_related("sender", "club", "challenge__club").defer("challenge__deals")
        return list(pending[:SHOWN_AT_ONCE])


def is_on(invitation: Invitation) -> bool:
    kept_out = invitation.room and door.is_kept_out(invitation.room, invitation.receiver)
    return not kept_out and still_on().filter(pk=invitation.pk).exists()


def join(invitation: Invitation, actor: User) -> Table:
    """Seats the player, or puts them in line for a seat. A room lets them in as its link would."""
    _require_receiver(invitation, actor)
    require_player(actor, invitation.club)
    if not is_on(invitation):
        _answer(invitation, Invitation.Answer.MISSED)
        raise ValidationError(_("That invitation has expired."), code="invitation_over")
    if invitation.challenge:
        table = attempts.enter(invitation.challenge, actor).table
    else:
        assert invitation.room
        door.admit(invitation.room, [actor.pk], invited=True)
        table = next_match.join(invitation.room, actor)
    _answer(invitation, Invitation.Answer.JOINED)
    assert table
    return table


def decline(invitation: Invitation, actor: User) -> None:
    _require_receiver(invitation, actor)
    was_on = is_on(invitation)
    if not (_answer(invitation, Invitation.Answer.DECLINED) and was_on):
        return
    if invitation.challenge:
        results.decline(invitation.challenge, actor)
    elif invitation.room:
        inbox.notify([invitation.sender], DECLINED, invitation.room.table.url, actor=actor, club=invitation.club)


def refresh_pages(invitation: Invitation) -> None:
    news.tell_user(invitation.receiver_id, "invitations")
    news.tell_user(invitation.sender_id, "room")


def forget_old() -> None:
    with all_clubs():
        Invitation.objects.filter(sent_at__lt=timezone.now() - KEPT).delete()


def _waits_for(user: User) -> Q:
    return Q(receiver=user, answer="", sent_at__gt=timezone.now() - LASTS)


def _has_a_seat(who: str) -> Exists:
    """Whether the invitation's "sender" or "receiver" sits at its room's running table."""
    seats = TableSeat.objects.filter(table__room=OuterRef("room"), table__status__in=RUNNING)
    return Exists(seats.filter(user=OuterRef(who), left=False))


def _may_play(who: str) -> Q:
    """Whether the invitation's "sender" or "receiver" belongs to its club, and is not banned there."""
    with all_clubs():
        memberships = Membership.objects.filter(club=OuterRef("club"), user=OuterRef(who))
        in_force = Sanction.objects.filter(Sanction.still_in_force(), Q(club=None) | Q(club=OuterRef("club")))
    banned = Exists(in_force.filter(user=OuterRef(who), kind=Sanction.Kind.BAN))
    return (Q(club__slug=DEFAULT_SLUG) | Q(Exists(memberships))) & ~Q(banned)


def _require_receiver(invitation: Invitation, actor: User) -> None:
    if invitation.receiver_id != actor.pk:
        raise ValidationError(_("That invitation is for somebody else."), code="not_your_invitation")


def _answer(invitation: Invitation, answer: Invitation.Answer) -> bool:
    """Whether this was its first answer, which is the one that stays."""
    is_first = Invitation.objects.filter(pk=invitation.pk, answer="").update(answer=answer, answered_at=timezone.now())
    inbox.mark_read(invitation.receiver, path=invitation.challenge.url if invitation.challenge else invitation.url)
    refresh_pages(invitation)
    return bool(is_first)
