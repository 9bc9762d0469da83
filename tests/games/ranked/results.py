"""Finished ranked matches with scores that a test chooses, and what they should add up to."""

from django.db import transaction
from django.utils import timezone

from games.live.verdict import judge
from games.models import Match, MatchSeat, OwnRound, Participant, Round, Table
from games.models.ranked import RankedResult, Rating, Standing, Tie
from games.services import finishing, match_rows


@transaction.atomic
def finish(club, totals, *, ending="played", when=None, conduct=None, call_ms=60_000, by_bot=(), rules=None):
    """One round, called by the first of `totals`. `conduct` has a participant's fields that differ from the usual."""
    when = when or timezone.now()
    facts = {"club": club, "kind_name": "ranked", "ending": ending, "rule_changes": rules or club.ranked_rules}
    table = Table.objects.create(size=len(totals), status="finished", **facts)
    match = Match.objects.create(table=table, started_at=when, finished_at=when, **facts)
    scores = [{"played": total, "left": 0, "bonus": 0, "points": total} for total in totals.values()]
    played = {"outcome": {"end": "called", "caller": 0, "scores": scores}, "play": {}, "nertz_sizes": []}
    round = Round.objects.create(club=club, match=match, number=1, ended_at=when, duration_ms=call_ms, **played)
    for index, (user, total) in enumerate(totals.items()):
        seat = MatchSeat.objects.create(club=club, match=match, index=index, total=total)
        fields = {"rounds_played": 1} | (conduct or {}).get(user, {})
        participant = Participant.objects.create(club=club, match=match, seat=seat, user=user, **fields)
        if index not in by_bot:
            figures = {"duration_ms": call_ms, "called": index == 0, "points": total, "cards": total}
            OwnRound.objects.create(
                club=club, participant=participant, round=round, races_won=0, races_lost=0, **figures
            )
    finishing.finish(match, judge(match_rows.facts_of(match)))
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
