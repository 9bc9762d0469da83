"""Rating a finished match by its stored verdict, and rating matches again. Call these in the club's scope."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from operator import attrgetter
from typing import Any

from django.db import transaction
from django.db.models import Max, Min, Q, QuerySet
from django.dispatch import receiver

from accounts.models import User
from accounts.signals import collect_data
from clubs.models import Club
from clubs.scope import all_clubs
from games.live.verdict import Result
from games.models import Match, Participant
from games.models.ranked import Board, RankedMatch, RankedResult, Rating, Standing, Tie
from games.ranked.skill import NEWCOMER, Skill, rate, season_points
from games.services.ranked import standings

BATCH = 500
SKILL_FIELDS = ["mu_before", "sigma_before", "mu", "sigma"]
VERDICT_FIELDS = ["rated", "place", "left", "won", "points", "fastest_ms", "best_round"]


def rating_of(user: User) -> Rating | None:
    return Rating.objects.filter(user=user).first()


def value_of(user: User) -> int:
    return round((rating_of(user) or NEWCOMER).mu)


def results_of(user: User) -> QuerySet[RankedResult]:
    """Their rating over time, oldest first."""
    return RankedResult.objects.filter(user=user, rated=True).order_by("ranked_id")


def rate_match(match: Match) -> None:
    """Rates the match; or, if it was rated under another verdict, corrects all that followed from that one."""
    assert match.finished_at
    results = _unrated_results([match.pk])[match.pk]
    if ranked := RankedMatch.objects.filter(match=match).first():
        _correct(match.club, ranked, results)
        return
    season, rules = f"{match.finished_at.astimezone(match.club.zone):%Y-%m}", Board.key_of(match.rules)
    user_ids = [result.user_id for result in results]
    standings.lock(match.club)
    ranked = RankedMatch.objects.create(club=match.club, match=match, season=season, rules=rules)
    for result in results:
        result.ranked = ranked
    _rate(results, {rating.user_id: rating.skill for rating in Rating.objects.filter(user__in=user_ids)})
    RankedResult.objects.bulk_create(results)
    standings.refresh(match.club, user_ids)


@transaction.atomic
def rebuild(club: Club) -> tuple[int, int]:
    """Rates every match again, in the order in which they were rated. Gives how many, and their players."""
    standings.lock(club)
    for model in (RankedResult, Rating, Standing, Tie):
        model.objects.all().delete()
    skills: dict[int, Skill] = {}
    order = list(RankedMatch.objects.order_by("pk").values_list("pk", "match"))
    for start in range(0, len(order), BATCH):
        batch = order[start : start + BATCH]
        results = _unrated_results([match_id for _, match_id in batch])
        for ranked_id, match_id in batch:
            for result in results[match_id]:
                result.ranked_id = ranked_id
            skills |= _rate(results[match_id], skills)
        RankedResult.objects.bulk_create(result for _, match_id in batch for result in results[match_id])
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


def _unrated_results(match_ids: list[int]) -> dict[int, list[RankedResult]]:
    """Each match's people in the order of their seats, with all but their skills filled in."""
    participants = (
        Participant.objects.filter(match__in=match_ids)
        .select_related("match", "seat")
        .annotate(fastest_ms=Min("own_rounds__duration_ms", filter=Q(own_rounds__called=True)))
        .annotate(best_round=Max("own_rounds__points"))
        .order_by("match_id", "seat__index")
    )
    return {match_id: _results(list(people)) for match_id, people in groupby(participants, attrgetter("match_id"))}


def _results(people: Sequence[Any]) -> list[RankedResult]:
    """`people` are participants, each with their `fastest_ms` and `best_round`."""
    places = [person.seat.place for person in people]
    results = []
    for person, place in zip(people, places, strict=True):
        result = RankedResult(club_id=person.club_id, user_id=person.user_id, at=person.match.finished_at, place=place)
        result.rated, result.left, result.won = not person.match.void, person.left, person.result == Result.WON
        if result.rated and not result.left:
            result.points = season_points(place, places)
            result.fastest_ms, result.best_round = person.fastest_ms, person.best_round
        results.append(result)
    return results


def _correct(club: Club, ranked: RankedMatch, corrections: list[RankedResult]) -> None:
    standings.lock(club)
    for result in corrections:
        ranked.results.filter(user=result.user_id).update(**{name: getattr(result, name) for name in VERDICT_FIELDS})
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
    standings.refresh(club, corrected)


def _rate(results: Sequence[RankedResult], skills: Mapping[int, Skill]) -> dict[int, Skill]:
    """Fills in one match's results from its people's skills before it, and gives their skills after it."""
    befores = afters = [skills.get(result.user_id, NEWCOMER) for result in results]
    if all(result.rated for result in results):
        afters = rate(befores, [result.place for result in results], [result.left for result in results])
    for result, before, after in zip(results, befores, afters, strict=True):
        result.mu_before, result.sigma_before, result.mu, result.sigma = before.mu, before.sigma, after.mu, after.sigma
    return {result.user_id: result.skill for result in results}
