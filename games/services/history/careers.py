"""Each player's sums, kept as their matches are archived, so that their page never adds up a history."""

from collections import Counter, defaultdict
from typing import Any

from django.db.models import F, QuerySet
from django.dispatch import receiver

from accounts.models import User
from accounts.signals import account_deleted, collect_data
from clubs.scope import all_clubs
from games.live.verdict import COUNTED, Result
from games.models import Match, Participant
from games.models.statistics import Career

SUMS = ("matches", "wins", "rounds", "calls", "points", "cards", "play_ms", "races_won", "races_lost")


def update(match: Match) -> None:
    """Credits each participant with what the match now gives them, less what it gave them before."""
    if not match.kind.counts_in_careers:
        return
    # In the order of their ids, so that two matches with the same people cannot wait for each other's rows.
    participants = match.participants.filter(user__deleted_at=None).order_by("user_id")
    for participant in participants.prefetch_related("own_rounds"):
        credit = _credit_of(participant)
        if changes := {name: change for name in SUMS if (change := credit[name] - participant.credited.get(name, 0))}:
            _add(match.club_id, participant.user_id, changes)
            Participant.objects.filter(pk=participant.pk).update(credited=credit)


def move(participants: QuerySet[Participant], user: User) -> None:
    """Makes these parts in matches the user's, with all that they were credited."""
    sums: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for club_id, credited in participants.exclude(credited={}).values_list("club", "credited"):
        sums[club_id].update(credited)
    for club_id, changes in sums.items():
        _add(club_id, user.pk, changes)
    participants.update(user=user)


def _add(club_id: int, user_id: int, changes: dict[str, int]) -> None:
    career, _ = Career.objects.get_or_create(club_id=club_id, user_id=user_id)
    Career.objects.filter(pk=career.pk).update(**{name: F(name) + change for name, change in changes.items()})


def _credit_of(participant: Participant) -> dict[str, int]:
    rounds = [] if participant.result == Result.VOID else list(participant.own_rounds.all())
    return {
        "matches": int(participant.result in COUNTED),
        "wins": int(participant.result == Result.WON),
        "rounds": len(rounds),
        "calls": sum(round.called for round in rounds),
        "points": sum(round.points for round in rounds),
        "cards": sum(round.cards for round in rounds),
        "play_ms": sum(round.duration_ms for round in rounds),
        "races_won": sum(round.races_won for round in rounds),
        "races_lost": sum(round.races_lost for round in rounds),
    }


@receiver(account_deleted)
def forget_careers(user: User, **kwargs: Any) -> None:
    with all_clubs():
        Career.objects.filter(user=user).delete()


@receiver(collect_data)
def career_data(user: User, **kwargs: Any) -> dict[str, Any]:
    with all_clubs():
        return {"totals": list(Career.objects.filter(user=user).values("club__name", *SUMS))}
