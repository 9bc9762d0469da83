"""How a player is getting on, over all their clubs. It includes sealed attempts, so it is for their eyes only."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

import msgspec
from django.db.models import Avg, Count, QuerySet, Sum

from accounts.models import User
from clubs.models import Club
from clubs.scope import all_clubs
from games.engine.rules import Rules, without_end
from games.models.progress import ReviewedRound
from games.study.bests import CLASSIC_KEY, FEWEST_PLAYS
from games.study.figures import per_minute
from games.study.habits import Habit, Lapse, Tally, costliest

WEEKS = 26
RECENT_ROUNDS = 20
MOMENTS = 3


@dataclass(frozen=True)
class Week:
    monday: date
    rounds: int
    cards_per_minute: float
    points_per_round: float
    reaction_ms: float | None


@dataclass(frozen=True)
class Played:
    """A round, and where its player can watch it. The address is empty while they can't."""

    round: ReviewedRound
    replay_url: str

    @property
    def day(self) -> date:
        return self.round.ended_at.astimezone(self.round.club.zone).date()


@dataclass(frozen=True)
class Bests:
    rules: Rules
    points: Played
    speed: Played
    call: Played | None
    reaction: Played | None


@dataclass(frozen=True)
class CostliestHabit:
    habit: Habit
    count: int  # of the times that it showed
    moments: list[tuple[Played, Lapse]]  # the worst, each from another round


@dataclass(frozen=True)
class Progress:
    weeks: list[Week]  # in which they played, oldest first
    bests: Bests | None
    recent_rounds: int
    costliest: CostliestHabit | None


def progress_of(user: User, clubs: Sequence[Club]) -> Progress | None:
    """None before their first round. Replays are offered only in `clubs`."""
    with all_clubs():
        theirs = ReviewedRound.objects.filter(user=user, void=False)
        recent = _with_replays(theirs.order_by("-ended_at")[:RECENT_ROUNDS], clubs)
        if not recent:
            return None
        weeks = _weeks(theirs, recent[0].round)
        return Progress(weeks, _bests(theirs, recent, clubs), len(recent), _costliest_habit(recent))


def _weeks(rounds: QuerySet[ReviewedRound], latest: ReviewedRound) -> list[Week]:
    """They end with the latest round, so that somebody who comes back after a year still has theirs."""
    first = latest.week - timedelta(weeks=WEEKS - 1)
    in_any_zone = datetime.combine(first - timedelta(days=1), time.min, latest.ended_at.tzinfo)  # for the index
    weeks = rounds.filter(week__gte=first, ended_at__gte=in_any_zone).values_list("week").order_by("week")
    sums = weeks.annotate(Count("pk"), Sum("cards"), Sum("duration_ms"), Avg("points"), Avg("reaction_ms"))
    return [
        Week(monday, count, per_minute(cards, ms), points, reaction_ms)
        for monday, count, cards, ms, points, reaction_ms in sums
    ]


def _bests(rounds: QuerySet[ReviewedRound], recent: list[Played], clubs: Sequence[Club]) -> Bests | None:
    """By Classic rules. For somebody who has never played those, by the rules that they played last."""
    if rounds.filter(bests_key=CLASSIC_KEY).exists():
        key = CLASSIC_KEY
    elif not (key := next((one.round.bests_key for one in recent if one.round.bests_key), "")):
        return None
    alike = rounds.filter(bests_key=key)
    orders = [
        alike.order_by("-points"),
        alike.order_by("-cards_per_minute"),
        alike.filter(call_ms__isnull=False).order_by("call_ms"),
        alike.filter(plays__gte=FEWEST_PLAYS).order_by("reaction_ms"),
    ]
    ids = [order.values_list("pk", flat=True).first() for order in orders]
    found = {one.round.pk: one for one in _with_replays(ReviewedRound.objects.filter(pk__in=ids), clubs)}
    points, speed, call, reaction = map(found.get, ids)
    return (
        Bests(without_end(points.round.own.round.match.rules), points, speed, call, reaction)
        if points and speed
        else None
    )


def _costliest_habit(recent: list[Played]) -> CostliestHabit | None:
    tallies = [msgspec.convert(one.round.habits, dict[Habit, Tally]) for one in recent]
    if (habit := costliest(tallies)) is None:
        return None
    showing = [(one, found[habit]) for one, found in zip(recent, tallies, strict=True) if habit in found]
    moments = [(one, tally.worst) for one, tally in showing if one.replay_url]
    moments.sort(key=lambda moment: -moment[1].cost_ms)
    return CostliestHabit(habit, sum(tally.count for _, tally in showing), moments[:MOMENTS])


def _with_replays(rounds: QuerySet[ReviewedRound], clubs: Sequence[Club]) -> list[Played]:
    def replay_url(reviewed: ReviewedRound) -> str:
        round, club = reviewed.own.round, reviewed.club
        if club not in clubs or (round.match.kind.seal and not round.match.ending):
            return ""
        return f"{club.url('replay', round.match.table_id, round.number)}?seat={reviewed.own.participant.seat.index}"

    rounds = rounds.select_related("club", "own__round__match", "own__participant__seat").defer("own__round__play")
    return [Played(reviewed, replay_url(reviewed)) for reviewed in rounds]
