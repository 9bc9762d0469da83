"""The daily deal: one challenge a day for each club."""

import logging
from datetime import UTC, date, datetime, time, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

from django.db import IntegrityError, transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone
from msgspec import Struct

from accounts.models import User
from clubs.models import DEFAULT_SLUG, Club
from clubs.permissions import banned_users
from clubs.scope import all_clubs, club_scope
from games.bots.profile import Profile
from games.engine.rules import CLASSIC, for_rounds
from games.live.simulation import play_round
from games.models.challenges import Audience, Challenge, Entrant
from games.services.challenges.making import fresh_terms, unsaved
from games.services.locks import one_at_a_time

logger = logging.getLogger(__name__)

BOTS = [Profile(3)] * 3
GOOD_PLAYER = Profile(6)
DAY = timedelta(days=1)
ACTIVE_FOR = timedelta(days=7)


class Streak(Struct, frozen=True):
    current: int
    best: int
    days: int  # played in all


def today(club: Club) -> Challenge:
    """The open one, dealt now if there is none yet. Dealing is slow, so those who ask meanwhile wait for it."""
    if dealt := dealt_today():
        return dealt
    with one_at_a_time(f"daily:{club.pk}"):
        return _open_or_dealt(club)


def dealt_today() -> Challenge | None:
    """The open one, if it has been dealt yet."""
    last = _latest()
    return last if last and timezone.now() < last.closes_at else None


def _latest() -> Challenge | None:
    return Challenge.objects.exclude(day=None).select_related("club").order_by("day").last()


def _open_or_dealt(club: Club) -> Challenge:
    now, last = timezone.now(), _latest()
    if last and now < last.closes_at:
        return last
    day = now.astimezone(club.zone).date()
    if last and last.day and last.day >= day:  # The club has moved to a zone further west.
        day = last.day + DAY
    logger.info("Shuffling the daily deal of %s", club.slug)
    challenge = finishable_deal(club)
    challenge.day, challenge.closes_at = day, end_of(day, club.zone)
    try:
        with transaction.atomic():
            challenge.save(force_insert=True)
    except IntegrityError:  # Somebody else was quicker.
        return Challenge.objects.select_related("club").get(day=day)
    return challenge


def end_of(day: date, zone: ZoneInfo) -> datetime:
    """Where the clocks skip midnight, this is the moment at which they do."""
    return datetime.combine(day + DAY, time.min, zone).astimezone(UTC)


def finishable_deal(club: Club) -> Challenge:
    """Shuffles until a good player, on the virtual clock, calls Nertz before these very bots do."""
    while True:
        terms = fresh_terms(CLASSIC, BOTS, rounds=1)
        challenge = unsaved(club, terms, Audience.DAILY)
        table = play_round([GOOD_PLAYER, *BOTS], for_rounds(CLASSIC, 1), challenge.seed, terms.deals[0])
        if table.results[0].caller == 0:
            return challenge


def turn_over() -> None:
    """Deals ahead of the first visitor where the daily deal is in use. In a quiet club, that visitor's page does."""
    now = timezone.now()
    with all_clubs():
        dailies = Challenge.objects.exclude(day=None)
        in_use = dailies.filter(closes_at__gt=now - ACTIVE_FOR, entrants__isnull=False).values("club")
        clubs = Club.objects.filter(Q(slug=DEFAULT_SLUG) | Q(pk__in=in_use), closed=False)
        waiting = list(clubs.exclude(pk__in=dailies.filter(closes_at__gt=now).values("club")))
    for club in waiting:
        with club_scope(club):
            today(club)


def streak_of(user: User, day: date) -> Streak:
    """As of this day, which does not break the streak while it has yet to be played."""
    played = Entrant.objects.filter(user=user, rounds_played__gt=0, challenge__day__lte=day)
    days = sorted(filter(None, played.values_list("challenge__day", flat=True)))
    run = best = min(len(days), 1)
    for earlier, later in pairwise(days):
        run = run + 1 if later - earlier == DAY else 1
        best = max(best, run)
    return Streak(current_streak(user, day), best, len(days))


def current_streak(user: User, day: date) -> int:
    """How many days in a row, up to this one or the one before. It reads no further back than the last missed deal."""
    played = Exists(Entrant.objects.filter(challenge=OuterRef("pk"), user=user, rounds_played__gt=0))
    deals = Challenge.objects.filter(day__lte=day).order_by("-day").values_list("day", flat=True)
    last_missed = deals.filter(~played, day__lt=day).first()
    days = set(deals.filter(played, day__gt=last_missed or date.min))
    latest, length = day if day in days else day - DAY, 0
    while latest - length * DAY in days:  # A quiet club has days with no deal at all.
        length += 1
    return length


def past_days(club: Club, user: User | None) -> QuerySet[Challenge]:
    """Those that somebody played, latest first, each with its `players`, `leader`, `best` and the user's `own`."""
    played = Entrant.objects.filter(challenge=OuterRef("pk"), rounds_played__gt=0)
    top = played.filter(ranked=True, table__match__seats__place=1).exclude(user__in=banned_users(club)).order_by("pk")
    days = Challenge.objects.exclude(day=None).exclude(closed_at=None).filter(Exists(played))
    return days.annotate(
        players=Subquery(played.values("challenge").annotate(count=Count("pk")).values("count")),
        leader=Subquery(top.values("user__username")[:1]),
        best=Subquery(top.values("points")[:1]),
        own=Subquery(played.filter(user=user.pk if user else 0).values("points")),
    ).order_by("-day")
