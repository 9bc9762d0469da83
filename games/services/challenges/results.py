"""A challenge's standings, and how they become final."""

from collections import Counter
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F, OuterRef, Q, QuerySet, Subquery, Window
from django.db.models.functions import Rank
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from clubs.permissions import banned_users
from clubs.scope import all_clubs, club_scope
from games.live.verdict import Result, against_entrants, judge
from games.models import Match, MatchSeat, Participant
from games.models.challenges import Audience, Challenge, Entrant
from games.services import inbox, match_rows, news
from games.services.access import require_player
from games.services.challenges import notices
from games.services.challenges.access import apart_from, entrants_of, invitable, invited_to, players_of
from games.services.challenges.making import lock
from games.services.finishing import finish

PLACE_BY_SCORE = Window(Rank(), order_by=[F("points").desc(), "time_ms"])


class Standing(NamedTuple):
    place: int
    of: int
    result: Result


def contenders(challenge: Challenge) -> QuerySet[Entrant]:
    return challenge.entrants.filter(ranked=True).exclude(user__in=banned_users(challenge.club))


def finishers(challenge: Challenge) -> QuerySet[Entrant]:
    """Those with a place, or who will have one."""
    finished = contenders(challenge).filter(finished=True, rounds_played__gt=0)
    return (
        finished.filter(table__match__placed__gt=0) if challenge.closed_at and not challenge.is_practice else finished
    )


def standings(challenge: Challenge) -> QuerySet[Entrant]:
    """By points, and then by time. Each row has its `place`: so far, or once it is final, from its match's verdict."""
    final = Subquery(MatchSeat.objects.filter(match__table=OuterRef("table"), index=0).values("place"))
    placed = finishers(challenge).annotate(place=final if challenge.closed_at else PLACE_BY_SCORE)
    return placed.select_related("user").order_by("-points", "time_ms", "pk")


def standing_of(entrant: Entrant) -> Standing | None:
    """For an attempt that is not ranked, the place that it would have had."""
    if not entrant.has_result:
        return None
    own = Participant.objects.filter(match__table=entrant.table_id).select_related("match", "seat").first()
    if own and own.seat.place:
        return Standing(own.seat.place, own.match.placed, Result(own.result))
    others = finishers(entrant.challenge)
    ahead = Q(points__gt=entrant.points) | Q(points=entrant.points, time_ms__lt=entrant.time_ms)
    return Standing(1 + others.filter(ahead).count(), others.count(), Result.UNPLACED)


def without_result(challenge: Challenge) -> QuerySet[Entrant]:
    waiting = contenders(challenge).exclude(finished=True, rounds_played__gt=0)
    return waiting.select_related("user").order_by("-rounds_played", "pk")


@transaction.atomic
def settle(challenge: Challenge) -> None:
    """Closes it if its time has come. A table that still runs ends by itself soon after, and calls this again."""
    lock(challenge)
    if challenge.closed_at or challenge.is_for_event or being_played(challenge):
        return
    if not challenge.is_open or _all_have_played(challenge):
        _close_and_tell(challenge)


def may_end(challenge: Challenge, user: User) -> bool:
    """Only its creator knows how many friends got the link. They may also withdraw one that nobody has played."""
    if challenge.creator_id != user.pk or not challenge.is_open or being_played(challenge):
        return False
    others = challenge.entrants.exclude(user=user)
    if not others.exclude(table=None).exists():
        return True
    return challenge.audience == Audience.LINK and not _awaits_an_entrant(challenge)


@transaction.atomic
def end_early(challenge: Challenge, user: User) -> None:
    require_player(user, challenge.club)
    lock(challenge)
    if not may_end(challenge, user):
        message = _("Only its creator can end a challenge early, and not while somebody is playing.")
        raise ValidationError(message, code="cannot_end_challenge")
    if finishers(challenge).exclude(user=user).exists():
        _close_and_tell(challenge)
    else:
        close(challenge)
        notices.tell(challenge, invited_to(challenge), notices.WITHDRAWN, user)


@transaction.atomic
def decline(challenge: Challenge, user: User) -> None:
    lock(challenge)
    if challenge.is_open and challenge.creator_id != user.pk and not challenge.is_for_event:
        declined, _by_model = challenge.entrants.filter(user=user, table=None).delete()
        if declined:
            inbox.withdraw(user, challenge.url)
            notices.tell(challenge, entrants_of(challenge), notices.DECLINED, user)
            show_changes(challenge)
            settle(challenge)


@transaction.atomic
def remind(challenge: Challenge) -> None:
    """Tells those who have yet to finish, once. After an outage, only if they still can."""
    lock(challenge)
    if challenge.remind_at is None or challenge.remind_at > timezone.now():
        return
    Challenge.objects.filter(pk=challenge.pk).update(remind_at=None)
    if challenge.is_open and challenge.creator:
        slow = players_of(challenge.club).filter(pk__in=challenge.entrants.filter(finished=False).values("user"))
        notices.tell_news(challenge, slow, notices.DEADLINE, challenge.closes_at)


def keep_deadlines() -> None:
    now = timezone.now()
    with all_clubs():
        due = Challenge.objects.filter(Q(closes_at__lte=now) | Q(remind_at__lte=now), closed_at=None)
        challenges = list(due.select_related("club").order_by("closes_at"))
    for challenge in challenges:
        with club_scope(challenge.club):
            remind(challenge)
            settle(challenge)


def strike_off(entrant: Entrant) -> None:
    """Takes an attempt out of the standings. If they were final, the others move up. Call it under the lock."""
    Entrant.objects.filter(pk=entrant.pk).update(ranked=False)
    if match := Match.objects.filter(table=entrant.table_id, placed__gt=0).first():
        finish(match, judge(match_rows.facts_of(match)))
        _give_verdicts(entrant.challenge)


def show_changes(challenge: Challenge) -> None:
    if challenge.audience in (Audience.DAILY, Audience.CLUB, Audience.EVENT):
        news.tell_club(challenge.club_id, "standings")
    else:
        for user_id in challenge.entrants.values_list("user", flat=True):
            news.tell_user(user_id, "standings")


def being_played(challenge: Challenge) -> bool:
    return challenge.entrants.filter(finished=False).exclude(table=None).exists()


def _awaits_an_entrant(challenge: Challenge) -> bool:
    """Not one whom a ban, a block or leaving the club has shut out since they were invited."""
    assert challenge.creator
    able = players_of(challenge.club).exclude(pk__in=apart_from(challenge.creator))
    return challenge.entrants.filter(user__in=able, finished=False).exists()


def _all_have_played(challenge: Challenge) -> bool:
    if challenge.audience in (Audience.LINK, Audience.DAILY) or _awaits_an_entrant(challenge):
        return False
    if challenge.audience != Audience.CLUB:
        return True
    assert challenge.creator
    absent = invitable(challenge.club, challenge.creator).exclude(pk__in=challenge.entrants.values("user"))
    return not challenge.club.is_default and not absent.exists()


def close(challenge: Challenge) -> None:
    if not challenge.is_practice:
        _give_verdicts(challenge)
    challenge.closed_at, challenge.remind_at = timezone.now(), None
    challenge.save(update_fields=["closed_at", "remind_at"])
    show_changes(challenge)


def _give_verdicts(challenge: Challenge) -> None:
    placed = finishers(challenge).annotate(place=PLACE_BY_SCORE)
    entrants: list[Any] = list(placed.select_related("table__match").defer("played"))
    sharing = Counter(entrant.place for entrant in entrants)
    for entrant in entrants:
        match, shared = entrant.table.match, sharing[entrant.place] > 1
        finish(match, against_entrants(match.verdict(), entrant.place, len(entrants), shared=shared))


def _close_and_tell(challenge: Challenge) -> None:
    close(challenge)
    if challenge.creator and not challenge.is_practice and finishers(challenge).exists():
        notices.tell_news(challenge, entrants_of(challenge), notices.RESULT)
