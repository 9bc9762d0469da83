"""The evening's tally, added up from stored verdicts."""

from collections import defaultdict
from typing import NamedTuple

from games import words
from games.models import Match, MatchSeat, Room


class Standing(NamedTuple):
    names: tuple[str, ...]  # two for a pair that has stayed together
    wins: int
    points: int


def matches_of_the_evening(room: Room) -> list[Match]:
    """Those that were played to their end."""
    tonight = Match.objects.filter(table__room=room, table__created_at__gte=room.evening_began_at)
    return list(tonight.filter(ending="played", void="").order_by("id").prefetch_related("seats__participants__user"))


def tally_of(room: Room) -> list[Standing]:
    return add_up(matches_of_the_evening(room))


def add_up(matches: list[Match]) -> list[Standing]:
    """Most wins first, then most points. Each of a pair has all that their seat won and scored."""
    evenings: dict[tuple[int | None, str], list[MatchSeat]] = defaultdict(list)  # by the user's id and name
    for seat in (seat for match in matches for seat in match.seats.all()):
        people = seat.participants.all()
        for person in people:
            evenings[person.user_id, person.user.shown_name].append(seat)
        if not people:
            evenings[None, words.bot_name(seat.bot_name)].append(seat)
    together: dict[tuple[MatchSeat, ...], list[str]] = defaultdict(list)
    for (_, name), evening in evenings.items():
        together[tuple(evening)].append(name)
    standings = [
        Standing(tuple(names), sum(seat.won for seat in evening), sum(seat.total for seat in evening))
        for evening, names in together.items()
    ]
    return sorted(standings, key=lambda standing: (-standing.wins, -standing.points))
