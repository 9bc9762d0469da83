"""Copies a pad into the club's history, as a match with a verdict and no rounds to replay."""

from django.utils import timezone

from games.models import Match, MatchSeat, Participant, Table
from games.services.finishing import finish
from pads.models import Pad
from pads.services.scores import scores_of


def new_match(pad: Pad) -> Match:
    """Its table never had a log, and shares the pad's id."""
    about = {"club": pad.club, "kind_name": pad.kind_name}
    table = Table.objects.create(id=pad.id, status=Table.Status.FINISHED, size=0, **about)
    return Match.objects.create(table=table, started_at=pad.created_at, finished_at=timezone.now(), **about)


def write_match(pad: Pad) -> None:
    """Makes the saved match say what the pad says now. A correction that undoes the win leaves it unfinished."""
    match, scores = pad.match, scores_of(pad)
    assert match
    ending = "played" if scores.is_over else "abandoned"
    match.ending, match.rule_changes, match.fixed_rounds = ending, pad.rule_changes, pad.fixed_rounds
    Table.objects.filter(id=pad.id).update(
        ending=ending, rule_changes=pad.rule_changes, size=len(scores.contenders), rounds_played=len(scores.results)
    )
    match.seats.all().delete()  # with their participants, who have added to no career or rating
    seats = MatchSeat.objects.bulk_create(
        MatchSeat(
            club=pad.club,
            match=match,
            index=at,
            back=at,
            typed_name="" if seat.member_id else str(seat),
            total=scores.totals[seat.index],
        )
        for at, seat in enumerate(scores.contenders)
    )
    Participant.objects.bulk_create(
        Participant(club=pad.club, match=match, seat=seats[one.seat], user_id=one.user, rounds_played=one.rounds_played)
        for one in scores.verdict.people
    )
    finish(match, scores.verdict)
