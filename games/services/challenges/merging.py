"""A merged guest's challenges. Where the account entered one too, the first attempt is the one that counts."""

from contextlib import suppress
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import F
from django.dispatch import receiver
from django.utils import timezone
from django.utils.translation import ngettext_lazy

from accounts.merging import counted, move
from accounts.models import User
from accounts.signals import collect_belongings, guest_merged
from clubs.models import Club
from clubs.scope import all_clubs, club_scope
from games.live import decide
from games.live.store import LogGone
from games.models import Table
from games.models.challenges import Challenge, Entrant
from games.models.progress import ReviewedRound
from games.services import logs
from games.services.challenges import daily, results
from games.services.challenges.making import lock


@receiver(guest_merged)
def merge_challenges(guest: User, user: User, **kwargs: Any) -> None:
    move(Challenge, "creator", guest, user)
    move(Entrant, "user", guest, user, unique_with=["challenge"])
    with all_clubs():
        entered_by_both = list(Challenge.objects.filter(entrants__user=guest).select_related("club").order_by("pk"))
    for challenge in entered_by_both:
        with club_scope(challenge.club):
            lock(challenge)
            _keep_the_first_attempt(challenge, guest, user)
            results.show_changes(challenge)
            results.settle(challenge)


@receiver(collect_belongings)
def count_challenges(guest: User, **kwargs: Any) -> list[str]:
    with all_clubs():
        entered = Entrant.objects.filter(user=guest)
        found = counted(entered.filter(challenge__day=None).count(), ngettext_lazy("%d challenge", "%d challenges"))
        clubs = list(Club.objects.filter(pk__in=entered.exclude(challenge__day=None).values("club")))
    for club in clubs:
        with club_scope(club):
            streak = daily.streak_of(guest, timezone.localdate(timezone=club.zone))
        found += counted(streak.current, ngettext_lazy("A daily streak of %d day", "A daily streak of %d days"))
    return found


def _keep_the_first_attempt(challenge: Challenge, guest: User, user: User) -> None:
    """A second attempt is struck off and stays with the guest's nameless row, which keeps its match sealed."""
    both = challenge.entrants.filter(user__in=[guest, user])
    _, second = both.order_by(F("table__created_at").asc(nulls_last=True))
    second.delete()  # for now, since a user can have only one entrant
    both.update(user=user)
    if second.table:
        second.user = guest
        second.save()
        results.strike_off(second)
        ReviewedRound.objects.filter(own__round__match__table=second.table).update(bests_key="")  # a known deal
        if not second.finished:
            transaction.on_commit(partial(_close, second.table), robust=True)


def _close(table: Table) -> None:
    with suppress(LogGone):
        logs.submit(table, partial(decide.close, ending="abandoned"))
