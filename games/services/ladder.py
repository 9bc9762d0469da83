"""The ladder of bots. Call these in the club's scope."""

from contextlib import suppress
from functools import partial
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import F, Q, QuerySet, Window
from django.db.models.functions import Rank
from django.dispatch import receiver
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.models import User
from accounts.signals import account_deleted, collect_belongings, collect_data, guest_merged
from clubs.models import Club
from clubs.permissions import banned_users
from clubs.scope import all_clubs
from games.bots.levels import TOP_LEVEL
from games.bots.profile import Profile
from games.engine.rules import Rules
from games.kinds import Archived, Chat, Kind, Listed, do_nothing, register
from games.live import decide
from games.live.policy import Policy
from games.live.store import LogGone
from games.live.verdict import Result
from games.models import Match, Participant, Table, TableSeat
from games.models.ladder import Climb
from games.services import archive, logs, way_back
from games.services.access import RUNNING, require_player
from games.services.levels import level_shown
from games.services.tables import Setup, open_table

RULES = Rules(target=25, max_rounds=3)
OPPONENTS = 2  # with one, a round is long and often jams


def climb_of(user: User) -> Climb | None:
    return Climb.objects.filter(user=user).first()


def next_rung(user: User) -> int:
    """The one above the highest that they have beaten here, or else the level that they have shown elsewhere."""
    climb = climb_of(user)
    return min(max(climb.level + 1 if climb else 1, level_shown(user, outside_kind=LADDER.name)), TOP_LEVEL)


def highest_open(climb: Climb | None, next_up: int) -> int:
    """A rung that they have played stays open, even if the level that they show has since dropped."""
    return max(next_up, climb.tried if climb else 0)


def rung_of(table: Table) -> int:
    return next(Profile(**seat.bot).level for seat in table.seats.all() if seat.bot is not None)


def running_seat(user: User) -> TableSeat | None:
    return way_back.newest_seat(user, TableSeat.objects.filter(user=user, table__kind_name=LADDER.name))


def play_rung(club: Club, actor: User, level: int) -> Table:
    """The match that the actor is playing at this level, or else a new one, for which any other is given up."""
    require_player(actor, club)
    if not 1 <= level <= TOP_LEVEL:
        message = _("The ladder goes from level 1 to %(top)d.")
        raise ValidationError(message, code="no_such_rung", params={"top": TOP_LEVEL})
    if level > (rung := highest_open(climb_of(actor), next_rung(actor))):
        raise ValidationError(_("Beat level %(level)d first."), code="rung_locked", params={"level": rung})
    seat = running_seat(actor)
    if seat and not seat.left and rung_of(seat.table) == level:
        return seat.table
    for table in Table.objects.filter(kind_name=LADDER.name, status__in=RUNNING, seats__user=actor):
        with suppress(LogGone):
            logs.submit(table, partial(decide.close, ending="abandoned"))
        archive.archive_table(table.id)  # now, so that it is counted before the new one
    return open_table(club, LADDER, [actor], Setup(rules=RULES, bots=[Profile(level)] * OPPONENTS, auto_start=True))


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


def count_match(match: Match) -> None:
    """Moves its player's climb on. A match that was given up counts as played, but not one that the server lost."""
    player = match.participants.filter(user__deleted_at=None).first()
    if player is None or match.ending == "interrupted":
        return
    played = _counted_matches().filter(user=player.user_id).count()
    climb = Climb.objects.update_or_create(club=match.club, user_id=player.user_id, defaults={"played": played})[0]
    level = rung_of(match.table)
    climb.tried = max(climb.tried, level)
    if player.result == Result.WON:
        if level > climb.level:
            climb.needed, climb.reached_at = played, match.finished_at
        climb.set_beaten(climb.beaten | {level})
    climb.save()


def _counted_matches() -> QuerySet[Participant]:
    return Participant.objects.filter(match__kind_name=LADDER.name).exclude(match__ending__in=["", "interrupted"])


LADDER = register(
    Kind(
        name="ladder",
        label=gettext_lazy("Ladder"),
        policy=Policy(
            hosted=False,
            pausable=True,
            confirmed=False,
            hurried=False,
            stand_ins=False,
            resumable=False,
            coached=False,
            aids=True,
            evened=False,
            judging="seats",
        ),
        watchable=True,
        listed=Listed.NEVER,
        chat=Chat.NOBODY,
        leads_back=True,
        has_room=False,
        table_template=None,
        confirm_template=None,
        result_template="games/result/ladder.html",
        archived=Archived.ONCE_DEALT,
        entered_at=None,
        seal=None,
        in_club_history=True,
        public_matches=Q(),
        counts_in_careers=True,
        rated=False,
        round_stored=do_nothing,
        match_finished=count_match,
        table_closed=do_nothing,
        reopening=None,
    )
)


@receiver(account_deleted)
def forget_climbs(user: User, **kwargs: Any) -> None:
    with all_clubs():
        Climb.objects.filter(user=user).delete()


@receiver(guest_merged)
def merge_climbs(guest: User, user: User, **kwargs: Any) -> None:
    """The higher level stands, and it took all the matches that either had played by then."""
    with all_clubs():
        for club_id in list(Climb.objects.filter(user=guest).values_list("club", flat=True)):
            climbs = Climb.objects.filter(club=club_id, user__in=[guest, user])
            best = climbs.order_by("-level", "reached_at")[0]
            best.set_beaten({level for climb in climbs for level in climb.beaten})
            best.tried = max(climb.tried for climb in climbs)
            climbs.exclude(pk=best.pk).delete()
            played = _counted_matches().filter(club=club_id, user__in=[guest, user])
            best.user, best.played = user, played.count()
            best.needed = played.filter(match__finished_at__lte=best.reached_at).count() if best.reached_at else 0
            best.save()


@receiver(collect_belongings)
def name_level(guest: User, **kwargs: Any) -> list[str]:
    with all_clubs():
        climb = Climb.objects.filter(user=guest, level__gt=0).order_by("level").last()
    return [_("Level %(level)d on the ladder") % {"level": climb.level}] if climb else []


@receiver(collect_data)
def ladder_data(user: User, **kwargs: Any) -> dict[str, Any]:
    with all_clubs():
        climbs = Climb.objects.filter(user=user)
        return {
            "ladder": list(climbs.values("club__name", "level", "skipped", "tried", "played", "needed", "reached_at"))
        }
