"""The ranked queue. It is rows in the database, and the polls of those who wait are what drives it."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from functools import partial
from typing import Any

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import Q, QuerySet
from django.dispatch import receiver
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, gettext_noop, ngettext

from accounts.blocks import kept_apart
from accounts.models import User
from accounts.signals import account_deleted
from clubs.models import Club
from clubs.permissions import why_cannot_play_ranked
from clubs.scope import all_clubs
from games.bots.profile import Profile
from games.kinds import Archived, Chat, Kind, Listed, do_nothing, register
from games.live import decide
from games.live.policy import Policy
from games.live.protocol import SeatView
from games.live.store import LogGone, StoreUnavailable
from games.models import Table, TableSeat
from games.models.inbox import Wording
from games.models.ranked import RankedResult, Ticket
from games.ranked import grouping, leavers
from games.ranked.skill import NEWCOMER
from games.services import archive, inbox, logs, news
from games.services.club_rules import ranked_rules
from games.services.levels import level_for
from games.services.ranked import ratings
from games.services.tables import Setup, open_table

PRESENT_FOR = timedelta(seconds=10)  # after a poll; anybody quieter is neither counted nor seated
PLACE_KEPT = timedelta(minutes=2)  # outlasts a restart, and a browser's slowed timers in a hidden tab
CONSIDERED = 200  # at one go, of those who have waited longest
DECLINED = Wording("ranked_declined", gettext_noop("{actor} declined the ranked match, so you are back in the queue"))


def waiting() -> QuerySet[Ticket]:
    return Ticket.objects.filter(table=None, seen_at__gte=timezone.now() - PRESENT_FOR)


def ticket_of(user: User) -> Ticket | None:
    """In whichever club."""
    with all_clubs():
        tickets = Ticket.objects.filter(user=user).exclude(pk__in=_lapsed().filter(user=user))
        return tickets.select_related("club", "table__club").first()


def why_cannot_join(user: User, club: Club) -> str | None:
    if user.is_guest:
        return _("Sign up to play ranked matches.")
    return why_cannot_play_ranked(user, club) or _why_wait(user)


def join(user: User, club: Club) -> None:
    """Joining again keeps one's place. Joining in another club gives up the place in the first."""
    if reason := why_cannot_join(user, club):
        raise ValidationError(reason, code="cannot_queue")
    with all_clubs():
        Ticket.objects.filter(user=user, table=None).exclude(club=club).delete()
        _lapsed().filter(user=user).delete()
    rating, now = ratings.rating_of(user) or NEWCOMER, timezone.now()
    try:
        with transaction.atomic():
            Ticket.objects.create(club=club, user=user, rating=rating.mu, joined_at=now, seen_at=now)
    except IntegrityError:
        if (ticket := ticket_of(user)) and ticket.table:
            message = _("Finish your ranked match before you start another.")
            raise ValidationError(message, code="in_a_ranked_match") from None


def cancel(user: User) -> None:
    """Too late once a table has been found; there, a player can still decline."""
    with all_clubs():
        Ticket.objects.filter(user=user, table=None).delete()


def give_up(user: User) -> None:
    """Frees a player from their table to queue again. They cannot come back to it, so they never hold two seats."""
    if (ticket := Ticket.objects.filter(user=user).select_related("table").first()) and ticket.table:
        with suppress(LogGone):
            if logs.submit(ticket.table, partial(decide.expel, user=user.pk)):
                raise StoreUnavailable
        archive.archive_table(ticket.table.id)
        Ticket.objects.filter(user=user, table=ticket.table).delete()


def check_in(user: User) -> None:
    """A sign of life."""
    now = timezone.now()
    Ticket.objects.filter(user=user, table=None, seen_at__gte=now - PLACE_KEPT).update(seen_at=now)


def seat_groups(club: Club) -> None:
    """Any number of processes may do this at once."""
    now = timezone.now()
    tickets = waiting().order_by("joined_at")[:CONSIDERED]
    waiters = [grouping.Waiter(t.user_id, t.rating, (now - t.joined_at).total_seconds()) for t in tickets]
    for group in grouping.groups(waiters, kept_apart([waiter.user for waiter in waiters])):
        _seat(club, [waiter.user for waiter in group])


def forget_lapsed() -> None:
    with all_clubs():
        _lapsed().delete()


def release_tickets(table: Table) -> None:
    tickets = Ticket.objects.filter(table=table)
    if table.ending == "unconfirmed":
        with suppress(LogGone):
            seats = logs.look(table).seats
            # They count as absent until their page next polls.
            tickets.filter(user__in=_players_to_requeue(seats)).update(table=None, seen_at=timezone.now() - PRESENT_FOR)
            _tell_of_decline(table, seats)
    tickets.delete()


RANKED = register(
    Kind(
        name="ranked",
        label=gettext_lazy("Ranked"),
        policy=Policy(
            hosted=False,
            pausable=False,
            confirmed=True,
            hurried=True,
            stand_ins=True,
            resumable=False,
            coached=False,
            aids=False,
            evened=True,
            judging="people",
        ),
        watchable=True,
        listed=Listed.WHILE_PLAYING,
        chat=Chat.PLAYERS,
        leads_back=True,
        has_room=False,
        table_template=None,
        confirm_template="games/ranked/confirm.html",
        result_template="games/result/ranked.html",
        archived=Archived.ONCE_DEALT,
        entered_at=None,
        seal=None,
        in_club_history=True,
        public_matches=Q(),
        counts_in_careers=True,
        rated=True,
        round_stored=do_nothing,
        match_finished=do_nothing,
        table_closed=release_tickets,
        reopening=None,
    )
)


@receiver(account_deleted)
def leave_the_queue(user: User, **kwargs: Any) -> None:
    cancel(user)


def _lapsed() -> QuerySet[Ticket]:
    return Ticket.objects.filter(table=None, seen_at__lt=timezone.now() - PLACE_KEPT)


def _why_wait(user: User) -> str | None:
    now = timezone.now()
    left = RankedResult.objects.filter(user=user, left=True, at__gt=now - leavers.REMEMBERED)
    running = Table.objects.filter(kind_name=RANKED.name, status=Table.Status.PLAYING)
    still_on = TableSeat.objects.filter(user=user, left=True, table__in=running)
    moments = [*left.values_list("at", flat=True), *still_on.values_list("table__created_at", flat=True)]
    if not (penalty := leavers.penalty(moments, now)):
        return None
    minutes = -((now - penalty.until) // timedelta(minutes=1))
    return ngettext(
        "You left %(matches)d ranked matches unfinished in the last %(days)d days, which spoils them for the others. "
        "You can queue again in %(minutes)d minute.",
        "You left %(matches)d ranked matches unfinished in the last %(days)d days, which spoils them for the others. "
        "You can queue again in %(minutes)d minutes.",
        minutes,
    ) % {"matches": penalty.matches_left, "days": leavers.REMEMBERED.days, "minutes": minutes}


def _seat(club: Club, user_ids: list[int]) -> None:
    users = list(User.objects.filter(pk__in=user_ids).order_by("?"))
    if barred := [user for user in users if why_cannot_play_ranked(user, club)]:
        Ticket.objects.filter(user__in=barred, table=None).delete()
        return
    # No stronger than the weakest person, so that the race is between the people.
    bots = [Profile(min(map(level_for, users)))] * (grouping.SEATS - len(users))
    with transaction.atomic():
        tickets = Ticket.objects.filter(user__in=user_ids, table=None)
        if len(tickets.select_for_update().order_by("pk")) < len(users):
            return  # One of them has just cancelled, or been seated by another process.
        tickets.update(table=open_table(club, RANKED, users, Setup(rules=ranked_rules(club), bots=bots)))
        for user in users:
            news.tell_user(user.pk, "queue")


def _players_to_requeue(seats: Sequence[SeatView]) -> list[int]:
    """Those who confirmed; and if somebody declined, which closes the table at once, those who had no time to."""
    declined = any(seat.left for seat in seats)
    return [seat.user for seat in seats if seat.user and not seat.left and (seat.ready or declined)]


def _tell_of_decline(table: Table, seats: Sequence[SeatView]) -> None:
    """Those who are at the table read it there."""
    if decliner := User.objects.filter(pk__in=[seat.user for seat in seats if seat.left]).first():
        elsewhere = User.objects.filter(pk__in=[seat.user for seat in seats if not seat.left and not seat.connection])
        inbox.notify(elsewhere, DECLINED, table.club.url("ranked"), actor=decliner, club=table.club)
