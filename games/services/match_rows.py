"""Writes a match's seats, participants and rounds from its log's history. The verdict is `finishing`'s to write."""

from collections import Counter
from datetime import UTC, datetime
from typing import Any

import msgspec

from games.engine import scoring
from games.live import conduct
from games.live import table as live
from games.live.history import History, PlayedRound
from games.live.verdict import MatchFacts, absentees
from games.models import Match, MatchSeat, OwnRound, Participant, Round, Table
from games.signals import round_archived
from games.study.steps import races, steps


def store(table: Table, played: History) -> Match:
    """Brings the table's match up to this history. A round that is stored is never overwritten."""
    assert played.started_at
    about = {name: getattr(table, name) for name in ("kind_name", "fixed_rounds")}
    about |= {"started_at": moment(played.started_at), "rule_changes": played.table.rules.changes()}
    match, _ = Match.objects.get_or_create(club=table.club, table=table, defaults=about)
    match.club, match.table = table.club, table  # which saves fetching them again
    match.rule_changes = played.table.rules.changes()  # with any last round that the host has named since
    stored = match.rounds.count()
    if stored and len(played.table.match_seats) > match.seats.count():
        _widen_rounds(match, len(played.table.match_seats))
    new_rounds = [_store_round(match, number, round) for number, round in played.numbered_rounds() if number > stored]
    participants = _store_participants(match, _store_seats(match, played.table), played.table)
    for round in new_rounds:
        OwnRound.objects.bulk_create(_own_rounds(round, participants))
        match.kind.round_stored(round)
        round_archived.send(Round, round=round)
    return match


def results_of(match: Match) -> tuple[scoring.Result, ...]:
    return tuple(round.result for round in match.rounds.only("match", "outcome"))


def facts_of(match: Match) -> MatchFacts:
    """As far as they were stored, for a match whose log is gone."""
    totals = tuple(seat.total for seat in match.seats.all())
    people = tuple(participant.conduct for participant in match.participants.select_related("seat"))
    results = results_of(match)
    return MatchFacts(match.kind.policy.judging, match.ending, len(results), totals, people, absentees(results))


def bot_fields(seat: live.Seat) -> dict[str, Any]:
    """What is stored of a bot at its own seat. A stand-in is not stored."""
    return (
        {"bot_name": "", "bot": None} if seat.person else {"bot_name": seat.name, "bot": msgspec.to_builtins(seat.bot)}
    )


def moment(ms: int) -> datetime:
    return datetime.fromtimestamp(ms / 1000, UTC)


def _store_round(match: Match, number: int, round: PlayedRound) -> Round:
    return Round.objects.create(
        club=match.club,
        match=match,
        number=number,
        ended_at=moment(round.ended_at),
        duration_ms=round.duration_ms,
        away_ms=round.away_ms,
        nertz_sizes=list(round.nertz_sizes),
        outcome=msgspec.to_builtins(round.result),
        by_bot=list(round.by_bot),
        play=msgspec.to_builtins(round.record),
    )


def _widen_rounds(match: Match, seats: int) -> None:
    """Enters the seats that have joined as absent from the earlier rounds, so that every round has every seat."""
    for round in match.rounds.all():
        later = [None] * (seats - len(round.nertz_sizes))
        round.nertz_sizes += later
        round.play["decks"] += later
        round.outcome = msgspec.to_builtins(round.result.widened(seats))
        round.save(update_fields=["nertz_sizes", "play", "outcome"])


def _store_seats(match: Match, state: live.Table) -> list[MatchSeat]:
    totals = scoring.totals(results_of(match), len(state.match_seats))
    seats = [
        MatchSeat(club=match.club, match=match, index=index, back=seat.back, total=total, **bot_fields(seat))
        for index, (seat, total) in enumerate(zip(state.match_seats, totals, strict=True))
    ]
    changing = ["back", "total", "bot_name", "bot"]
    return MatchSeat.objects.bulk_create(
        seats, update_conflicts=True, unique_fields=["match", "index"], update_fields=changing
    )


def _store_participants(match: Match, seats: list[MatchSeat], state: live.Table) -> list[Participant]:
    stored = {participant.user_id: participant for participant in match.participants.all()}
    participants = []
    for person in conduct.facts_of(state).people:
        participant = stored.pop(person.user, None) or Participant(club=match.club, match=match, user_id=person.user)
        participant.seat, participant.first_round = seats[person.seat], person.first_round
        participant.rounds_played, participant.stand_in_ms = person.rounds_played, person.stand_in_ms
        participant.save()
        participants.append(participant)
    return participants


def _own_rounds(round: Round, participants: list[Participant]) -> list[OwnRound]:
    dealt_in = [one for one in participants if one.first_round <= round.number and round.nertz_sizes[one.seat.index]]
    people_at = Counter(one.seat.index for one in dealt_in)
    present = [one for one in dealt_in if people_at[one.seat.index] == 1 and one.seat.index not in round.by_bot]
    if not present:
        return []
    result, run = round.result, races(steps(round.dealt(round.match.rules), round.record.events))
    return [
        OwnRound(
            club=round.club,
            participant=one,
            round=round,
            duration_ms=round.duration_ms,
            called=result.caller == one.seat.index,
            points=result.scores[one.seat.index].points,
            cards=result.scores[one.seat.index].played,
            races_won=sum(race.winner == one.seat.index for race in run),
            races_lost=sum(race.loser == one.seat.index for race in run),
        )
        for one in present
    ]
