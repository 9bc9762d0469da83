"""Gives each stored match its participants and its verdict, and sums the careers again from those.

A ranked match keeps the places that it was rated by, so that no rating changes.
"""

from collections import Counter, defaultdict

import msgspec
from django.db import migrations
from django.db.models import Q
from django.utils import timezone

from games.engine.record import RoundRecord
from games.engine.round import deal, nertz_sizes
from games.engine.rules import Rules
from games.live.policy import version_1_policy
from games.live.verdict import COUNTED, Conduct, MatchFacts, Judged, Result, Verdict, against_entrants, judge
from games.study.steps import races, steps

SUMS = ("matches", "wins", "rounds", "calls", "points", "cards", "play_ms", "races_won", "races_lost")


def migrate(apps, schema_editor):
    def rows(name):
        return apps.get_model("games", name).objects

    for name in ("Table", "Match"):
        rows(name).filter(kind_name="challenge").update(fixed_rounds=True)
    for upload in rows("Upload").all():
        store_nertz_sizes(upload, len(upload.names))
    final_places = places_among_entrants(apps)
    careers = defaultdict(Counter)
    for match in rows("Match").select_related("ranked").iterator(500):
        seats = list(match.seats.order_by("index"))
        rounds = store_nertz_sizes(match, len(seats))
        people = tuple(conduct_at(seat, rounds) for seat in seats if seat.user_id)
        if hasattr(match, "ranked"):
            verdict = as_it_was_rated(match.ranked, people, len(seats))
        else:
            totals = tuple(seat.total for seat in seats)
            verdict = judge(MatchFacts(version_1_policy(match.kind_name).judging, match.ending, len(rounds), totals, people))
        if match.table_id in final_places:
            place, entrants, shared = final_places[match.table_id]
            verdict = against_entrants(verdict, place, entrants, shared=shared)
        for participant in store(rows, match, seats, rounds, people, verdict):
            careers[match.club_id, participant.user_id].update(participant.credited)

    users = apps.get_model("accounts", "User").objects
    deleted = set(users.exclude(deleted_at=None).values_list("pk", flat=True))
    for (club, user), sums in careers.items():
        if sums and user not in deleted:
            rows("Career").update_or_create(club_id=club, user_id=user, defaults=dict(sums))
    # Whoever took over a bot's seat was never marked.
    users.filter(pk__in=rows("Participant").values("user"), has_played=False).update(has_played=True)


def store_nertz_sizes(match_or_upload, seats):
    rules, callers = Rules(**match_or_upload.rule_changes), []
    rounds = list(match_or_upload.rounds.order_by("number"))
    for round in rounds:
        round.nertz_sizes = list(nertz_sizes(rules, seats, callers))
        round.save(update_fields=["nertz_sizes"])
        callers.append(round.outcome["caller"])
    return rounds


def conduct_at(seat, rounds):
    """Only the rounds in which a bot moved were stored. With no stand-in, those came before the person sat down."""
    by_bot = [round.number for round in rounds if seat.index in round.by_bot]
    first_round = max(by_bot) + 1 if by_bot and not seat.stand_in_ms else 1
    shared_a_round = bool(by_bot and seat.stand_in_ms)
    played = max(len(rounds) - len(by_bot) + shared_a_round, 1) if seat.moved else 0
    return Conduct(seat.user_id, seat.index, first_round, played, seat.stand_in_ms, gone=seat.left)


def as_it_was_rated(ranked, people, seats):
    results = {result.user_id: result for result in ranked.results.all()}
    places, judged, winner = [None] * seats, [], None
    for person in people:
        rated = results[person.user]
        first = rated.place == 1 and not rated.left
        result = Result.VOID if ranked.void else Result.WON if rated.won else Result.TIED if first else Result.LOST
        places[person.seat], winner = rated.place, person.seat if rated.won else winner
        judged.append(Judged(person.user, person.seat, result, rated.left, person.rounds_played))
    return Verdict(tuple(places), len(people), winner, tuple(judged), ranked.void or None)


def places_among_entrants(apps):
    """For each table of a closed challenge: its place, how many were placed, and whether the place is shared."""
    in_force = Q(expires=None) | Q(expires__gt=timezone.now())
    bans = apps.get_model("clubs", "Sanction").objects.filter(in_force, kind="ban", lifted_at=None)
    places = {}
    for challenge in apps.get_model("games", "Challenge").objects.exclude(closed_at=None).exclude(audience="practice"):
        banned = bans.filter(Q(club=None) | Q(club=challenge.club_id)).values("user")
        placed = challenge.entrants.filter(ranked=True, finished=True, rounds_played__gt=0).exclude(user__in=banned)
        ranks = {table: (-points, ms) for table, points, ms in placed.values_list("table", "points", "time_ms")}
        ordered, sharing = sorted(ranks.values()), Counter(ranks.values())
        places |= {table: (ordered.index(rank) + 1, len(ranks), sharing[rank] > 1) for table, rank in ranks.items()}
    return places


def store(rows, match, seats, rounds, people, verdict):
    match.void, match.placed = verdict.void or "", verdict.placed
    match.save(update_fields=["void", "placed"])
    for seat in seats:
        seat.place, seat.won = verdict.places[seat.index], seat.index == verdict.winner
        seat.save(update_fields=["place", "won"])
    races_run = [races_in(match, round) for round in rounds]
    for person, judged in zip(people, verdict.people, strict=True):
        own = [
            figures(round, run, person.seat)
            for round, run in zip(rounds, races_run, strict=True)
            if person.seat not in round.by_bot
        ]
        participant = rows("Participant").create(
            club_id=match.club_id,
            match=match,
            seat=seats[person.seat],
            user_id=person.user,
            first_round=person.first_round,
            rounds_played=person.rounds_played,
            stand_in_ms=person.stand_in_ms,
            result=judged.result,
            left=judged.left,
            credited={} if match.kind_name == "challenge" else credit(judged.result, own),
        )
        model = rows("OwnRound").model
        model.objects.bulk_create(model(club_id=match.club_id, participant=participant, **one) for one in own)
        yield participant


def races_in(match, round):
    record = msgspec.convert(round.play, RoundRecord)
    return races(steps(deal(Rules(**match.rule_changes), record.piles, round.nertz_sizes), record.events))


def figures(round, races_run, seat):
    score = round.outcome["scores"][seat]
    return {
        "round": round,
        "duration_ms": round.duration_ms,
        "called": round.outcome["caller"] == seat,
        "points": score["points"],
        "cards": score["played"],
        "races_won": sum(race.winner == seat for race in races_run),
        "races_lost": sum(race.loser == seat for race in races_run),
    }


def credit(result, own_rounds):
    rounds = [] if result == Result.VOID else own_rounds
    columns = ("called", "points", "cards", "duration_ms", "races_won", "races_lost")
    sums = [sum(round[column] for round in rounds) for column in columns]
    return dict(zip(SUMS, [int(result in COUNTED), int(result == Result.WON), len(rounds), *sums], strict=True))


class Migration(migrations.Migration):
    dependencies = [("games", "0003_participants")]

    operations = [migrations.RunPython(migrate)]
