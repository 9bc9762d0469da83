import pytest

from games.live import deadlines
from games.live import protocol as p
from games.live.conduct import facts_of
from games.live.verdict import forecast, judge
from tests.games.live.tables import ANN, BEN, BOT, CAT, HOPELESS, WINNING, Driver
from tests.games.live.verdicts import Person, facts, verdict_among


def told(verdict):
    return verdict.places, verdict.winner, [person.result for person in verdict.people]


def leavers(verdict):
    return [person.seat for person in verdict.people if person.left]


def test_among_people_a_bot_takes_no_place_and_no_win():
    assert told(verdict_among(Person(10), 60, Person(20))) == ((2, None, 1), 2, ["lost", "won"])


@pytest.mark.parametrize(
    ("leader", "places"),
    [
        (Person(50, stand_in_ms=60_000), (1, 2, 3)),
        (Person(50, stand_in_ms=60_001), (3, 1, 2)),
        (Person(50, gone=True), (3, 1, 2)),
        (Person(50, rounds_played=0), (3, 1, 2)),
    ],
)
def test_leaving_over_a_minute_away_or_never_moving_is_last_place_and_the_rest_are_still_placed(leader, places):
    verdict = verdict_among(leader, Person(10), Person(5))
    assert (verdict.places, verdict.void) == (places, None)


def test_people_who_share_first_place_tie():
    assert told(verdict_among(Person(7), Person(7), Person(1), 50)) == ((1, 1, 3, None), None, ["tied", "tied", "lost"])


def test_with_fewer_than_two_movers_it_is_void_and_held_against_the_idler_alone():
    verdict = verdict_among(Person(9, gone=True), Person(0, rounds_played=0), ending="abandoned")
    assert (verdict.void, leavers(verdict), verdict.winner) == ("unplayed", [1], None)


def test_whoever_had_no_time_to_move_before_it_was_called_off_is_not_a_leaver():
    unmoved = Person(0, rounds_played=0)
    assert leavers(verdict_among(unmoved._replace(gone=True), unmoved, ending="abandoned", rounds=0)) == [0]


@pytest.mark.parametrize("ending", ["interrupted", "closed", "conflict", "expired"])
def test_a_match_that_the_server_or_a_moderator_ended_counts_against_nobody(ending):
    verdict = verdict_among(Person(9, gone=True), Person(0, rounds_played=0), ending=ending)
    assert (verdict.void, leavers(verdict), told(verdict)[2]) == (ending, [], ["void", "void"])


def test_leading_everybody_out_of_a_lost_match_does_not_dodge_the_loss():
    verdict = verdict_among(Person(3, gone=True), Person(20, gone=True), ending="abandoned")
    assert (told(verdict), leavers(verdict)) == (((2, 1), None, ["lost", "lost"]), [0, 1])
    assert verdict_among(Person(0, stand_in_ms=4000), Person(0), ending="abandoned").places == (2, 1)


def test_whoever_outlasts_all_the_others_by_a_minute_wins_without_playing_on():
    verdict = verdict_among(Person(30, gone=True, stand_in_ms=61_000), Person(2, gone=True), ending="abandoned")
    assert (told(verdict), leavers(verdict)) == (((2, 1), 1, ["lost", "won"]), [0])


def test_among_seats_bots_take_places_and_a_leaver_is_behind_them_too():
    verdict = verdict_among(Person(30, gone=True), Person(10), 20, -5, judging="seats")
    assert told(verdict) == ((4, 2, 1, 3), 2, ["lost", "lost"])


@pytest.mark.parametrize(("total", "played", "result"), [(30, 1, "partial"), (30, 2, "won"), (0, 1, "partial")])
def test_a_latecomer_wins_or_loses_only_with_half_of_the_rounds(total, played, result):
    latecomer = Person(total, rounds_played=played, first_round=5 - played)
    assert verdict_among(Person(10), latecomer, judging="seats").of(1).result == result


def test_a_casual_match_that_was_cut_short_is_unfinished():
    assert told(verdict_among(Person(10), 3, judging="seats", ending="closed")) == ((1, 2), None, ["unfinished"])


@pytest.mark.parametrize(
    ("own", "other", "result", "left"),
    [
        (Person(30), Person(5), "lost", True),
        (Person(1), Person(5, gone=True, stand_in_ms=61_000), "won", False),
        (Person(30), Person(5, gone=True, stand_in_ms=10_000), "lost", True),
        (Person(0, rounds_played=0), Person(5), "void", True),
        (Person(0), Person(5, gone=True, rounds_played=0), "void", False),
    ],
)
def test_what_leaving_now_would_do(own, other, result, left):
    then = forecast(facts(own, other, ending=""), 0, leaves=True).of(0)
    assert (then.result, then.left) == (result, left)


def ranked(*people):
    table = Driver(*people, BOT, kind="ranked", deal=[WINNING] * len(people) + [HOPELESS])
    for person in people:
        table.connect(person)
        table.send(person, p.Ready(0))
    table.wait(deadlines.COUNTDOWN_MS)
    return table


def test_the_fold_counts_a_persons_own_rounds_and_their_time_with_a_stand_in():
    table = ranked(ANN, BEN)
    for person in (ANN, ANN, BEN):
        table.send(person, p.Flip(1))
    table.leave(ANN)
    for _ in range(3):
        table.wait(4000)
        table.send(BEN, p.Flip(1))
    table.connect(ANN)
    table.wait(4000)
    table.send(BEN, p.Flip(1))
    conduct = [(one.rounds_played, one.stand_in_ms, one.gone) for one in facts_of(table.table).people]
    assert conduct == [(1, 12_000, False), (1, 0, False)]


def test_a_ranked_match_is_called_off_at_once_when_too_few_are_left_to_move():
    table = ranked(ANN, BEN, CAT)
    table.leave(ANN)
    assert table.view.phase == "playing"
    table.leave(BEN)
    verdict = table.view.verdict
    assert (table.view.phase, verdict.void, leavers(verdict)) == ("finished", "unplayed", [0, 1])
    assert verdict == judge(facts_of(table.table))
