"""Rating a finished match, and rating matches again. Call these in the club's scope."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from operator import attrgetter
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Prefetch, QuerySet
from django.dispatch import receiver

from accounts.models import User
from accounts.signals import collect_data
from clubs.models import Club
from clubs.scope import all_clubs
from games.models import Kind, Match, Player, Round
from games.models.ranked import Board, RankedMatch, RankedResult, Rating, Standing, Tie
from games.ranked import leavers
from games.ranked.skill import NEWCOMER, Skill, rate, season_points
from games.services import news
from games.services.history import careers
from games.services.ranked import standings
from games.signals import match_finished

BATCH = 500
SKILL_FIELDS = ["mu_before", "sigma_before", "mu", "sigma"]


def rating_of(user: User) -> Rating | None:
    return Rating.objects.filter(user=user).first()


def results_of(user: User) -> QuerySet[RankedResult]:
    """Their rating over time, oldest first."""
    return RankedResult.objects.filter(user=user, rated=True).order_by("ranked_id")


@receiver(match_finished)
def rate_match(match: Match, **kwargs: Any) -> None:
    if match.kind != Kind.RANKED:
        return
    assert match.finished_at
    standings.lock(match.club)
    season = f"{match.finished_at.astimezone(match.club.zone):%Y-%m}"
    facts = {"season": season, "rules": Board.key_of(match.rules)}
    ranked, created = RankedMatch.objects.get_or_create(club=match.club, match=match, defaults=facts)
    if created:
        results = _judge(_with_play().get(pk=ranked.pk))
        user_ids = [result.user_id for result in results]
        _rate(results, {rating.user_id: rating.skill for rating in Rating.objects.filter(user__in=user_ids)})
        RankedResult.objects.bulk_create(results)
        standings.refresh(match.club, user_ids)
        if all(result.rated for result in results):
            careers.count_match(match)


@transaction.atomic
def void_match(match: Match) -> None:
    """Leaves ratings, leaderboards and wins as if the match had never been played. Voiding it twice is harmless."""
    standings.lock(match.club)
    ranked = _with_play().filter(match=match).first()
    if ranked is None:
        raise ValidationError("Only a finished ranked match can be voided.")
    if not ranked.void:
        careers.count_match(match, times=-1)
    ranked.void = RankedMatch.Void.MODERATOR
    ranked.save()
    _judge(ranked)
    ranked.results.update(rated=False, left=False, won=False, points=0, fastest_ms=None, best_round=None)
    # The correction spreads to whoever has since met somebody whom it had reached.
    corrected = {result.user_id: result.before for result in ranked.results.all()}
    later = RankedResult.objects.filter(ranked__gte=ranked.pk).order_by("ranked_id", "pk")
    changed: list[RankedResult] = []
    for _, of_match in groupby(later.iterator(), attrgetter("ranked_id")):
        results = list(of_match)
        if any(result.user_id in corrected for result in results):
            corrected |= _rate(results, {r.user_id: corrected.get(r.user_id, r.before) for r in results})
            changed += results
    RankedResult.objects.bulk_create(
        changed, batch_size=BATCH, update_conflicts=True, unique_fields=["id"], update_fields=SKILL_FIELDS
    )
    standings.refresh(match.club, corrected)
    news.tell_table(match.table_id, "result")


@transaction.atomic
def rebuild(club: Club) -> tuple[int, int]:
    """Judges and rates every match again, in the order in which they were rated. Gives how many, and their players."""
    standings.lock(club)
    for model in (RankedResult, Rating, Standing, Tie):
        model.objects.all().delete()
    skills: dict[int, Skill] = {}
    order = list(RankedMatch.objects.order_by("pk").values_list("pk", flat=True))
    for start in range(0, len(order), BATCH):
        batch: list[RankedResult] = []
        for ranked in _with_play().filter(pk__in=order[start : start + BATCH]).order_by("pk"):
            results = _judge(ranked)
            skills |= _rate(results, skills)
            batch += results
        RankedResult.objects.bulk_create(batch)
    standings.refresh(club, skills)
    return len(order), Rating.objects.count()


@receiver(collect_data)
def ranked_data(user: User, **kwargs: Any) -> dict[str, Any]:
    with all_clubs():
        ratings = Rating.objects.filter(user=user).values("club__name", "mu", "sigma", "matches", "played_at")
        results = RankedResult.objects.filter(user=user).order_by("pk")
        facts = ("at", "rated", "place", "left", "points", "fastest_ms", "best_round", *SKILL_FIELDS)
        return {
            "ratings": list(ratings),
            "ranked_results": list(results.values("club__name", "ranked__match__table_id", *facts)),
        }


def _with_play() -> QuerySet[RankedMatch]:
    rounds = Prefetch("match__rounds", Round.objects.defer("play"))
    return RankedMatch.objects.select_related("match").prefetch_related("match__players", rounds)


def _judge(ranked: RankedMatch) -> list[RankedResult]:
    """Stores whether the match is void and each seat's place. Gives its people's results, not yet rated or stored."""
    match = ranked.match
    people = [player for player in match.players.all() if player.user_id]
    ending = ranked.void if ranked.void == RankedMatch.Void.MODERATOR else match.ending
    verdict = leavers.judge(ending, [leavers.Conduct(p.total, p.left, p.moved, p.stand_in_ms) for p in people])
    if ranked.void != verdict.void:
        ranked.void = verdict.void
        ranked.save()
    _place_seats(match, people, verdict)
    results = []
    for player, place, left in zip(people, verdict.places, verdict.left, strict=True):
        assert player.user_id and match.finished_at
        result = RankedResult(club_id=match.club_id, ranked=ranked, user_id=player.user_id, at=match.finished_at)
        result.rated, result.place, result.left = not verdict.void, place, left
        if result.rated and not left:
            own_rounds = [round for round in match.rounds.all() if player.seat not in round.by_bot]
            result.won = place == 1 and verdict.places.count(1) == 1
            result.points = season_points(place, verdict.places)
            result.fastest_ms = min((r.duration_ms for r in own_rounds if r.result.caller == player.seat), default=None)
            result.best_round = max((r.result.scores[player.seat].points for r in own_rounds), default=None)
        results.append(result)
    return results


def _place_seats(match: Match, people: list[Player], verdict: leavers.Verdict) -> None:
    """The archive placed them by their totals. Every page and download reads these rows, so the verdict goes there."""
    bots = [player for player in match.players.all() if not player.user_id]
    places = leavers.seat_places(verdict, [person.total for person in people], [bot.total for bot in bots])
    has_winner = match.ending == "played" and not verdict.void and places.count(1) == 1
    for player, place in zip([*people, *bots], places, strict=True):
        won = has_winner and place == 1
        if (player.place, player.won) != (place, won):
            Player.objects.filter(pk=player.pk).update(place=place, won=won)


def _rate(results: Sequence[RankedResult], skills: Mapping[int, Skill]) -> dict[int, Skill]:
    """Fills in one match's results from its people's skills before it, and gives their skills after it."""
    befores = afters = [skills.get(result.user_id, NEWCOMER) for result in results]
    if all(result.rated for result in results):
        afters = rate(befores, [result.place for result in results], [result.left for result in results])
    for result, before, after in zip(results, befores, afters, strict=True):
        result.mu_before, result.sigma_before, result.mu, result.sigma = before.mu, before.sigma, after.mu, after.sigma
    return {result.user_id: result.skill for result in results}
