"""The ladder, and the level of bot that suits a player. All but `level_for` work in the club's scope."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import F, Q, QuerySet, Window
from django.db.models.functions import Rank
from django.dispatch import receiver

from accounts.models import User
from accounts.signals import account_deleted, collect_data
from clubs.models import Club
from clubs.permissions import banned_users
from clubs.scope import all_clubs
from games.bots import strength
from games.bots.levels import TOP_LEVEL
from games.bots.profile import Profile
from games.engine.rules import Rules
from games.models import Kind, Match, Round, Table
from games.models.ladder import Climb
from games.signals import match_finished

RULES = Rules(target=25, max_rounds=3)
OPPONENTS = 2  # with one, a round is long and often jams
NEWCOMER_LEVEL = 2
ROUNDS_JUDGED = 20


def climb_of(user: User) -> Climb | None:
    return Climb.objects.filter(user=user).first()


def next_rung(climb: Climb | None) -> int:
    return min(climb.level + 1, TOP_LEVEL) if climb else 1


def check_rung(user: User, level: int) -> None:
    if not 1 <= level <= TOP_LEVEL:
        raise ValidationError(f"The ladder goes from level 1 to {TOP_LEVEL}.")
    if level > (rung := next_rung(climb_of(user))):
        raise ValidationError(f"Beat level {rung} first.")


def rung_of(table: Table) -> int:
    return next(Profile(**seat.bot).level for seat in table.seats.all() if seat.bot is not None)


def listed(club: Club) -> QuerySet[Climb]:
    climbs = Climb.objects.filter(level__gt=0, user__is_guest=False, user__is_active=True)
    return climbs.exclude(user__in=banned_users(club))


def board(club: Club) -> QuerySet[Climb]:
    """Highest first, and then whoever needed fewer matches. Each row has its `rank`."""
    rank = Window(Rank(), order_by=[F("level").desc(), "needed"])
    return listed(club).annotate(rank=rank).select_related("user").order_by("-level", "needed", "reached_at", "pk")


def rank_of(climb: Climb) -> int | None:
    climbs = listed(climb.club)
    if not climbs.filter(pk=climb.pk).exists():
        return None
    return 1 + climbs.filter(Q(level__gt=climb.level) | Q(level=climb.level, needed__lt=climb.needed)).count()


def level_for(user: User) -> int:
    """For Play now and for stand-ins: gentle for a newcomer, and then following their latest rounds in any club."""
    with all_clubs():
        beaten = max(Climb.objects.filter(user=user).values_list("level", flat=True), default=0)
        theirs = Round.objects.filter(match__players__user=user, match__players__moved=True).defer("play")
        rounds = list(theirs.prefetch_related("match__players").order_by("-ended_at")[:ROUNDS_JUDGED])
        judged = [figures for round in reversed(rounds) if (figures := _judge(round, user))]
    return strength.estimate(max(beaten, NEWCOMER_LEVEL), judged)


def _judge(round: Round, user: User) -> tuple[float, float] | None:
    players = round.match.players.all()
    seat = next(player.seat for player in players if player.user_id == user.pk)
    if seat in round.by_bot:
        return None
    others = [None if player.bot is None else Profile(**player.bot) for player in players if player.seat != seat]
    return strength.opposition(others, round.duration_ms), strength.margin(round.result, seat)


@receiver(match_finished)
def count_match(match: Match, **kwargs: Any) -> None:
    """A match that was given up counts as played, but not one that the server lost."""
    if match.kind != Kind.LADDER or match.ending == "interrupted":
        return
    player = match.players.filter(user__isnull=False, user__deleted_at=None).first()
    if player is None or player.user_id is None:
        return
    Climb.objects.get_or_create(club=match.club, user_id=player.user_id)
    climb, level = Climb.objects.filter(user_id=player.user_id), rung_of(match.table)
    climb.update(played=F("played") + 1)
    if player.won:
        climb.filter(level__lt=level).update(level=level, needed=F("played"), reached_at=match.finished_at)


@receiver(account_deleted)
def forget_climbs(user: User, **kwargs: Any) -> None:
    with all_clubs():
        Climb.objects.filter(user=user).delete()


@receiver(collect_data)
def ladder_data(user: User, **kwargs: Any) -> dict[str, Any]:
    with all_clubs():
        climbs = Climb.objects.filter(user=user)
        return {"ladder": list(climbs.values("club__name", "level", "played", "needed", "reached_at"))}
