"""Whole events, played through real tables on the virtual clock."""

from datetime import timedelta
from fractions import Fraction

import pytest

from events import exports
from events.models import Entry, Event, StageSeat
from events.services import appointments, corrections, entries, free_play
from events.services.overview import overview
from games.models import Match, Participant
from games.services.challenges import attempts
from tests.events.steps import (
    advance,
    at,
    current_stage,
    event_in,
    people_at,
    places_at,
    play,
    play_stage,
    players,
    standings,
    start,
    sweep,
    tables,
    write_round,
)

pytestmark = pytest.mark.usefixtures("in_club")


def assert_matches_agree(event):
    seats = StageSeat.objects.filter(table__stage__event=event, entry__user__isnull=False).exclude(table__match=None)
    in_matches = set(Participant.objects.values_list("match", "user", "seat__place"))
    assert set(seats.values_list("table__match", "entry__user", "place")) == in_matches


def test_a_swiss_of_24_with_a_late_entry_a_kitchen_table_and_a_correction(club, owner):
    *early, late = players(club, 22)
    event = event_in(club, owner, early)
    entries.add_name(event, owner, "Granny"), entries.add_name(event, owner, "Uncle Bob")
    for user in early[:2]:
        entries.set_real_cards(event.entries.get(user=user), owner, True)

    with at(event.starts_at):
        sweep(event)
        *online, kitchen = tables(event)
        assert [table.seats.count() for table in tables(event)] == [4, 4, 4, 4, 3, 4]
        assert {str(seat) for seat in kitchen.seats.all()} == {"Granny", "Uncle Bob", "Player 1", "Player 2"}
        assert kitchen.table is None
        entries.enter(event, late)
        write_round(kitchen, early[0])
        for table in online:
            play(table)
        sweep(event)

        assert [table.seats.count() for table in tables(event, 2)] == [4] * 6
        assert standings(event)["Player 22"] == 0
        seated = [people_at(table) for table in tables(event, 2)]
        first = tables(event, 1)[0]
        by_place = list(first.seats.order_by("place", "index"))
        corrections.correct(first, owner, {seat.entry_id: 4 - index for index, seat in enumerate(by_place)})
        assert standings(event)[str(by_place[-1])] == 7
        assert [people_at(table) for table in tables(event, 2)] == seated
        play_stage(event)
        play_stage(event)

    assert event.state == Event.State.FINISHED
    final = overview(event).standings
    assert sum(row.points for row in final) == 4 * (23 + 24 + 24)
    assert {row.entry.pk: (row.place, row.points) for row in final} == {
        entry.pk: (entry.place, pytest.approx(entry.points)) for entry in event.entries.all()
    }
    assert Match.objects.filter(kind_name="event").count() == 15
    assert Match.objects.filter(kind_name="event_hand").count() == 3
    assert_matches_agree(event)


def test_a_league_by_appointment_counts_each_players_best_matchdays(club, owner):
    *early, late = players(club, 7)
    event = event_in(club, owner, early[:4], "league", way="appointment", stage_count=3, best_of=2)
    entries.add_name(event, owner, "Granny")
    entries.set_real_cards(entries.enter(event, early[4]), owner, True)

    for week in range(3):
        opens = event.starts_at + timedelta(weeks=week)
        with at(opens - timedelta(seconds=1)):
            sweep(event)
            assert not tables(event)
        with at(opens):
            sweep(event)
            *online, kitchen = tables(event)
            if week == 0:
                entries.enter(event, late)
            evening = opens + timedelta(days=2)
            for table in online:
                proposer, *others = people_at(table)
                appointments.propose(table, proposer, evening)
                for user in others:
                    appointments.accept(table, user, evening)
            write_round(kitchen, early[4])
        with at(evening):
            sweep(event)
            play_stage(event)

    assert event.state == Event.State.FINISHED
    kitchen = tables(event, 1)[-1]
    corrections.correct(kitchen, owner, {seat.entry_id: 1 for seat in kitchen.seats.all()})
    for row in overview(event).standings:
        earned = sorted(seat.points for seat in row.by_stage if seat)
        assert len(earned) == (2 if row.entry.user == late else 3)
        assert row.points == sum(earned[-2:]) == row.entry.points
    assert_matches_agree(event)


def test_a_league_on_the_same_deal_is_one_table_for_all_who_played(club, owner):
    ann, bob, lazy, late = players(club, 4)
    event = event_in(club, owner, [ann, bob, lazy], "league", way="same_deal", stage_count=4, best_of=None)
    [table] = start(event)
    challenge = table.stage.challenge
    entries.enter(event, late)
    for user, level in [(ann, 10), (bob, 1), (late, 5)]:
        play(attempts.enter(challenge, user), [level])
    advance(event)
    assert current_stage(event).number == 1

    with at(challenge.closes_at):
        sweep(event)
    points = standings(event)
    assert points[str(lazy)] == 0
    assert sum(points.values()) == 12
    in_matches = dict(Participant.objects.values_list("user", "seat__place"))
    assert {seat.entry.user_id: seat.place for seat in table.seats.exclude(place=None)} == in_matches
    assert current_stage(event).challenge not in (None, challenge)
    assert event.entries.get(user=lazy).is_playing

    order = {bob: 1, ann: 2, late: 3, lazy: None}
    corrections.correct(table, owner, {seat.entry_id: order[seat.entry.user] for seat in table.seats.all()})
    assert standings(event)[str(bob)] == Fraction(7)
    assert Participant.objects.get(user=bob).result == "won"


def test_a_knockout_of_twelve_goes_to_a_final_of_four_and_the_rest_play_freely(club, owner):
    event = event_in(club, owner, players(club, 12), "knockout", way="real_cards")
    start(event)
    play_stage(event)
    one, other = (entry.user for entry in event.entries.filter(state=Entry.State.OUT)[:2])
    assert free_play.join(event, one) == free_play.join(event, other)
    play_stage(event)
    play_stage(event)

    assert [[table.seats.count() for table in tables(event, n)] for n in (1, 2, 3)] == [[4, 4, 4], [3, 3], [4]]
    [final] = tables(event, 3)
    assert places_at(final) == [1, 2, 3, 4]
    assert [row.entry.user for row in overview(event).podium] == people_at(final)[:3]
    assert not Match.objects.filter(kind_name="event").exists()


def test_the_results_have_their_fixed_shape_and_a_no_show_has_no_place(club, owner):
    event = event_in(club, owner, players(club, 3), way="real_cards", rounds=3, stage_count=1)
    [table] = start(event)
    for number, played in enumerate([10, 10, 11], 1):
        write_round(table, owner, (played, 5, 1), number)
    advance(event)
    corrections.correct(
        table, owner, dict(zip((seat.entry_id for seat in table.seats.all()), [1, 2, None], strict=True))
    )
    event.refresh_from_db()
    first, second, absent = map(str, people_at(table))

    results = exports.results(overview(event), "", "")
    [stage] = results["stages"]
    for rows, expected in [
        (results["standings"], [(first, 1, 7), (second, 2, 1), (absent, 3, 0)]),
        (stage["tables"][0]["players"], [(first, 1, 7), (second, 2, 1), (absent, None, 0)]),
    ]:
        assert [(row["name"], row["place"], row["points"]) for row in rows] == expected
    assert (results["format"], results["standings"][0]["card_points_per_round"]) == ("swiss", 10.33)
