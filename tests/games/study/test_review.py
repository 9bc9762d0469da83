from hypothesis import given, settings
from hypothesis import strategies as st

from games.bots.profile import Profile
from games.engine.record import Event
from games.engine.round import deal
from games.engine.rules import PRESETS
from games.live.history import history
from games.live.simulation import cast_of
from games.live.simulation import steps as simulated
from games.study.habits import Habit, Lapse, Tally, costliest, tallies
from games.study.review import review
from games.study.steps import Race, races, steps
from tests.games.engine.positions import hand, position

FULL = "KS|KH|KD|QC"  # work piles that take none of the cards below


def events(*lines):
    """Each is "t seat do", or "t seat card to", or "t do" for the table."""
    made = []
    for t, *words in map(str.split, lines):
        if len(words) == 3:
            made.append(Event(int(t), "play", int(words[0]), words[1], words[2]))
        else:
            made.append(Event(int(t), words[-1], *map(int, words[:-1])))
    return made


def reviewed(round, *lines):
    return review(round, list(steps(round, events(*lines))), 0)


def told(openings):
    return [(one.card, one.source, one.target, one.since, one.ms, one.fate) for one in openings]


def test_a_play_is_open_from_when_another_players_card_makes_its_place():
    round = position(hand("KC 3H", FULL, stock="9C 9D 9S 8C 8D 8S"), hand("KC 2H"), tops="AH")
    found = reviewed(round, "1000 1 2H f", "2000 0 flip", "3000 0 flip", "6000 0 3H f")
    assert told(found.slow) == [("3H", "nertz", "foundation", 1000, 5000, "played")]
    assert (found.slow[0].flips, found.missed) == (2, [])
    assert tallies(found) == {Habit.NERTZ_WAITED: Tally(1, 3000, Lapse(1000, "3H", 3000))}


def test_a_quick_play_is_not_listed_but_counts_for_the_usual_time():
    found = reviewed(position(hand("KC", "AS|AH|AD|QC")), "500 0 AS f", "900 0 AH f", "7000 0 AD f")
    assert [one.card for one in found.slow] == ["AD"]
    assert found.usual_ms == 900


def test_a_nertz_card_that_fits_a_work_pile_is_a_play_but_a_waste_card_that_does_is_not():
    found = reviewed(position(hand("KC 8H", "9S|KH|KD|QC", waste="8D")), "4000 0 8H w0", "9000 stall")
    assert told(found.made) == [("8H", "nertz", "work", 0, 4000, "played")]
    assert found.missed == []


def test_filling_the_nertz_cards_space_with_another_card_misses_it():
    found = reviewed(position(hand("8H", "|KH|KD|QC", waste="4D")), "3000 0 4D w0")
    assert told(found.missed) == [("8H", "nertz", "work", 0, 3000, "blocked")]


def test_flipping_past_a_card_that_fitted_is_a_miss_however_quick():
    found = reviewed(position(hand("KC", FULL, stock="9C AS"), flip=1), "100 0 flip", "400 0 flip")
    assert told(found.missed) == [("AS", "waste", "foundation", 100, 300, "flipped")]
    assert [(habit, tally.count) for habit, tally in tallies(found).items()] == [(Habit.FLIPPED_PAST, 1)]


def test_a_place_that_came_just_before_the_flip_is_not_held_against_anybody():
    round = position(hand("KC", FULL, stock="9C", waste="2S"), hand("KC AS"))
    assert reviewed(round, "5000 1 AS f", "5200 0 flip").missed == []


def test_a_place_that_somebody_else_took_is_missed_only_after_a_fair_chance():
    round = position(hand("KC", "2S|KH|KD|QC"), hand("KC 2S"), tops="AS")
    assert reviewed(round, "1999 1 2S f").missed == []
    assert told(reviewed(round, "2000 1 2S f").missed) == [("2S", "work", "foundation", 0, 2000, "taken")]


def test_a_play_stays_open_while_another_pile_takes_the_card():
    round = position(hand("KC", "2S|KH|KD|QC"), hand("KC 2S"), tops="AS AS")
    assert told(reviewed(round, "3000 1 2S f", "8000 stall").missed) == [("2S", "work", "foundation", 0, 8000, "ended")]


def test_a_lost_race_is_told_once_with_its_margin_and_is_not_also_a_miss():
    round = position(hand("KC 2S", FULL), hand("KC 2S"), tops="AS")
    found = reviewed(round, "4000 1 2S f", "4037 0 2S f", "4500 0 2S f")
    assert found.races_lost == [Race(t=4000, card="2S", winner=1, loser=0, by_ms=37)]
    assert (found.missed, found.races_won) == ([], 0)


def test_a_dead_heat_is_neither_lost_nor_missed():
    round = position(hand("KC 2S", FULL), hand("KC 2S"), tops="AS", dead_heat_ms=150)
    found = reviewed(round, "4000 1 2S f", "4100 0 2S f")
    assert (found.races_lost, found.missed) == ([], [])


def test_a_card_that_comes_long_after_its_twin_raced_nobody():
    round = position(hand("KC 2S", FULL), hand("KC 2S"), tops="AS")
    assert races(steps(round, events("100 1 2S f", "2101 0 2S f"))) == []


def test_a_rotation_closes_the_waste_cards_play():
    found = reviewed(position(hand("KC", FULL, waste="AS")), "45000 rotate")
    assert [one.fate for one in found.missed] == ["rotated"]


def test_each_nertz_card_has_its_time_on_top_and_face_down_ones_are_not_shown():
    round = position(hand("5C 9D 2S AS", FULL), hand(""))
    found = reviewed(round, "1500 0 AS f", "6000 0 2S f", "10000 1 call", "11000 0 flip")
    cards = [(one.card, one.since, one.ms, one.open_ms, one.played) for one in found.nertz_cards]
    assert cards == [("AS", 0, 1500, 1500, True), ("2S", 1500, 4500, 4500, True), ("9D", 6000, 4000, 0, False)]
    assert found.call_ms is None


def test_the_time_from_the_last_nertz_card_to_the_call_is_measured():
    assert reviewed(position(hand("AS", FULL)), "1000 0 AS f", "5200 0 call").call_ms == 4200


def test_a_late_call_a_stuck_card_a_lost_race_and_a_waiting_work_card_are_habits():
    late = reviewed(position(hand("AS", FULL)), "1000 0 AS f", "9000 0 call")
    stuck = reviewed(position(hand("5C", FULL)), "60000 stall")
    raced = reviewed(position(hand("KC 2S", FULL), hand("KC 2S"), tops="AS"), "400 1 2S f", "437 0 2S f")
    waited = reviewed(position(hand("5C", "AS|KH|KD|QC")), "9000 0 AS f")
    found = [
        {habit: (tally.worst.t, tally.worst.card) for habit, tally in tallies(one).items()}
        for one in (late, stuck, raced, waited)
    ]
    assert found == [
        {Habit.LATE_CALL: (1000, "AS")},
        {Habit.NERTZ_STUCK: (0, "5C")},
        {Habit.LOST_RACES: (400, "2S")},
        {Habit.WORK_WAITED: (0, "AS")},
    ]


def test_the_costliest_habit_is_summed_over_rounds_and_a_quick_player_has_none():
    waited = tallies(reviewed(position(hand("KC AS", FULL)), "7000 0 AS f"))
    flipped = tallies(reviewed(position(hand("KC", FULL, stock="9C AS"), flip=1), "100 0 flip", "400 0 flip"))
    assert costliest([waited, flipped]) == Habit.NERTZ_WAITED
    assert costliest([waited, flipped, flipped]) == Habit.FLIPPED_PAST
    assert costliest([tallies(reviewed(position(hand("KC AS", FULL)), "2400 0 AS f"))]) is None


def test_a_round_with_no_events_has_a_review():
    found = reviewed(position(hand("AS", FULL)))
    assert (found.made, found.missed, found.usual_ms, found.nertz_cards[0].ms) == ([], [], None, 0)


@settings(max_examples=10, derandomize=True, deadline=None)
@given(st.sampled_from(list(PRESETS.values())), st.lists(st.integers(1, 10), min_size=2, max_size=4), st.text("ab"))
def test_a_review_accounts_for_every_nertz_card_and_all_the_time(rules, levels, seed):
    log = []
    for entry, table in simulated(cast_of([Profile(level) for level in levels]), rules, seed):
        log.append(entry)
        if table.results:
            break
    [round] = history(log).rounds
    first = deal(rules, round.record.piles)
    played = list(steps(first, round.record.events))
    reviews = [review(first, played, seat) for seat in range(len(levels))]
    for found, score in zip(reviews, round.result.scores, strict=True):
        assert sum(card.played for card in found.nertz_cards) == rules.nertz_size - score.left
        assert sum(card.ms for card in found.nertz_cards) + (found.call_ms or 0) == round.duration_ms
        assert all(0 <= card.open_ms <= card.ms for card in found.nertz_cards)
        if not rules.dead_heat_ms:
            assert sum(one.source == "nertz" for one in found.made) == rules.nertz_size - score.left
    assert sum(found.races_won for found in reviews) == sum(len(found.races_lost) for found in reviews)
