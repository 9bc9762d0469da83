"""Finished ranked matches with scores that a test chooses, and what they should add up to."""

from django.db import transaction
from django.utils import timezone

from games.models import Match, Player, Round, Table
from games.models.ranked import RankedResult, Rating, Standing, Tie
from games.services.ranked.ratings import rate_match


@transaction.atomic
def finish(club, totals, *, ending="played", when=None, conduct=None, call_ms=60_000, by_bot=(), rules=None):
    """One round, called by the first of `totals`. `conduct` has a player's fields that differ from the usual."""
    when = when or timezone.now()
    facts = {"club": club, "kind": "ranked", "ending": ending, "rule_changes": rules or club.ranked_rules}
    table = Table.objects.create(size=len(totals), status="finished", **facts)
    match = Match.objects.create(table=table, started_at=when, finished_at=when, **facts)
    for seat, (user, total) in enumerate(totals.items()):
        fields = {"total": total, "moved": True} | (conduct or {}).get(user, {})
        Player.objects.create(club=club, match=match, seat=seat, user=user, **fields)
    scores = [{"played": total, "left": 0, "bonus": 0, "points": total} for total in totals.values()]
    outcome = {"end": "called", "caller": 0, "scores": scores}
    round = {"ended_at": when, "duration_ms": call_ms, "outcome": outcome, "by_bot": list(by_bot), "play": {}}
    Round.objects.create(club=club, match=match, number=1, **round)
    rate_match(match)
    return match


def changes(match):
    return {result.user: result.change for result in RankedResult.objects.filter(ranked__match=match)}


def everything():
    """All that ratings and boards hold, exactly and without ids."""
    results = RankedResult.objects.filter(rated=True).order_by("pk")
    board = ("board__kind", "board__key", "order")
    return {
        "results": list(results.values_list("user", "place", "points", "mu_before", "sigma_before", "mu", "sigma")),
        "ratings": set(Rating.objects.values_list("user", "mu", "sigma", "matches", "played_at")),
        "standings": set(Standing.objects.values_list(*board, "user", "value", "matches", "provisional")),
        "ties": set(Tie.objects.values_list(*board, "players")),
    }
