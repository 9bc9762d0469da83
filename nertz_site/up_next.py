"""What the home page offers somebody who has played. Its cost does not grow with their history."""

from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from accounts import friends
from accounts.models import User
from clubs.models import DEFAULT_SLUG, Club, Membership
from clubs.scope import all_clubs
from events.services import finding
from events.services.access import title_for
from games.bots.levels import LEVELS, TOP_LEVEL
from games.models import Room, Table
from games.models.challenges import Audience, Challenge, Entrant
from games.services import ladder
from games.services.challenges import daily
from games.services.rooms import door
from social.services import people

BETWEEN_PLAYERS = [Audience.NAMED, Audience.LINK, Audience.CLUB]
CHALLENGES_SHOWN = 3
FRIENDS_SHOWN = 4
CLUBS_SHOWN = 6


@dataclass(frozen=True)
class Daily:
    attempt: Entrant | None
    streak: int


@dataclass(frozen=True)
class Rung:
    level: int
    name: str
    table: Table | None = None  # of their match there, which starting another would give up


@dataclass(frozen=True)
class UpNext:
    room: Room | None
    challenges: list[Challenge]
    daily: Daily
    rung: Rung | None  # None once they have beaten the top
    event: finding.Next | None
    event_title: str
    friend_requests: int
    has_friends: bool
    friends_here: list[people.Person]
    clubs: list[Club]


def for_player(user: User, club: Club) -> UpNext:
    """Call it in the default club's scope. Challenges and the event come from all of the player's clubs."""
    event = finding.next_event_of(user)
    return UpNext(
        room=_latest_room(user),
        challenges=_waiting_challenges(user),
        daily=_daily(user, club),
        rung=_rung(user),
        event=event,
        event_title=title_for(event.event, user) if event else "",
        friend_requests=friends.requests_to(user).count(),
        has_friends=friends.friends_of(user).exists(),
        friends_here=people.friends_here(user)[:FRIENDS_SHOWN],
        clubs=_clubs(user),
    )


def _latest_room(user: User) -> Room | None:
    """Not one in which they have a seat: every page leads back to that."""
    room = door.rooms_of(user).first()
    if room is None or door.is_kept_out(room, user):
        return None
    table = room.table
    return None if table.is_running and table.seats.filter(user=user).exists() else room


def _waiting_challenges(user: User) -> list[Challenge]:
    """The soonest to end first. An event's own rounds are the event's to announce."""
    with all_clubs():
        unfinished = Entrant.objects.filter(challenge=OuterRef("pk"), user=user, finished=False)
        in_their_clubs = Q(club__slug=DEFAULT_SLUG) | Q(club__in=Membership.objects.filter(user=user).values("club"))
        open_now = Challenge.objects.filter(in_their_clubs, closed_at=None, closes_at__gt=timezone.now())
        unblocked = Q(creator=user) | Exists(friends.within_reach_of(user).filter(pk=OuterRef("creator")))
        theirs = open_now.filter(Exists(unfinished), unblocked, audience__in=BETWEEN_PLAYERS, club__closed=False)
        return list(theirs.select_related("club", "creator").defer("deals").order_by("closes_at")[:CHALLENGES_SHOWN])


def _daily(user: User, club: Club) -> Daily:
    """It never deals, which is slow."""
    deal = daily.dealt_today()
    day = deal.day if deal and deal.day else timezone.localdate(timezone=club.zone)
    attempt = deal.entrants.filter(user=user).defer("played").first() if deal else None
    return Daily(attempt, daily.current_streak(user, day))


def _rung(user: User) -> Rung | None:
    if (seat := ladder.running_seat(user)) and not seat.left:
        level = ladder.rung_of(seat.table)
        return Rung(level, LEVELS[level].name, seat.table)
    climb = ladder.climb_of(user)
    if climb and climb.level == TOP_LEVEL:
        return None
    level = ladder.next_rung(user)
    return Rung(level, LEVELS[level].name)


def _clubs(user: User) -> list[Club]:
    with all_clubs():
        joined = Membership.objects.filter(user=user, club__closed=False).exclude(club__slug=DEFAULT_SLUG)
        return [row.club for row in joined.select_related("club").order_by("club__name")[:CLUBS_SHOWN]]
