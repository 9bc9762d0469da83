"""Each player's sums, kept as their matches are archived, so that their page never adds up a history."""

from typing import Any

from django.db.models import F
from django.dispatch import receiver

from accounts.models import User
from accounts.signals import account_deleted, collect_data
from clubs.scope import all_clubs
from games.engine.round import deal
from games.models import Kind, Match, Player, Round
from games.models.statistics import Career
from games.services.history.matches import has_won
from games.services.ranked import standings
from games.signals import match_finished, round_archived
from games.study.steps import races, steps

SUMS = ("matches", "wins", "rounds", "calls", "points", "cards", "play_ms", "races_won", "races_lost")


@receiver(round_archived)
def count_round(round: Round, **kwargs: Any) -> None:
    match, record, result = round.match, round.record, round.result
    players = [player for player in _counted(match) if player.seat not in round.by_bot]
    if not players:
        return
    callers = [earlier.result.caller for earlier in match.rounds.filter(number__lt=round.number).defer("play")]
    run = races(steps(deal(match.rules, record.piles, callers), record.events))
    for player in players:
        seat, score = player.seat, result.scores[player.seat]
        _add(
            player,
            rounds=1,
            calls=int(result.caller == seat),
            points=score.points,
            cards=score.played,
            play_ms=round.duration_ms,
            races_won=sum(race.winner == seat for race in run),
            races_lost=sum(race.loser == seat for race in run),
        )


@receiver(match_finished)
def count_finished_match(match: Match, **kwargs: Any) -> None:
    if match.kind != Kind.RANKED:  # which is counted when it is rated
        count_match(match)


def count_match(match: Match, times: int = 1) -> None:
    """With -1, takes it back."""
    if match.ending == "played":
        for player in _counted(match):
            _add(player, matches=times, wins=times * has_won(player, match))


def _counted(match: Match) -> list[Player]:
    """A challenge counts for nobody: its deal may be known, and until it closes its scores are sealed."""
    if match.kind == Kind.CHALLENGE:
        return []
    # Rating a match takes this lock too. Taking it first keeps two archivings from waiting for each other's rows.
    standings.lock(match.club)
    return list(match.players.filter(user__isnull=False, user__deleted_at=None))


def _add(player: Player, **amounts: int) -> None:
    career, _ = Career.objects.get_or_create(club_id=player.club_id, user_id=player.user_id)
    Career.objects.filter(pk=career.pk).update(**{name: F(name) + amount for name, amount in amounts.items()})


@receiver(account_deleted)
def forget_careers(user: User, **kwargs: Any) -> None:
    with all_clubs():
        Career.objects.filter(user=user).delete()


@receiver(collect_data)
def career_data(user: User, **kwargs: Any) -> dict[str, Any]:
    with all_clubs():
        return {"totals": list(Career.objects.filter(user=user).values("club__name", *SUMS))}
