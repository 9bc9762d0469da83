from statistics import fmean

import pytest

from games.bots.profile import Profile
from games.engine.view import round_view
from games.live.simulation import play_round
from tests.games.bots.solo import Solo
from tests.games.engine.positions import hand, play, position

STOCK = "TC TD TH TS JC JD"


def gaps(round, count, seeds=40):
    """The mean time before each of the first moves."""
    runs = [Solo(round, seed=str(seed)) for seed in range(seeds)]
    for solo in runs:
        solo.moves(count)
    return [fmean(solo.gaps[move] for solo in runs) for move in range(count)]


@pytest.mark.parametrize("profile", [Profile(1), Profile(10), Profile(5, pace_ms=700)])
def test_an_action_takes_about_the_pace(profile):
    tables = [play_round([profile] * 4, seed=str(seed)) for seed in range(3)]
    mean = 4 * sum(table.t for table in tables) / sum(sum(table.actions) for table in tables)
    assert mean == pytest.approx(profile.traits.pace_ms, rel=0.15)


def test_flips_are_uneven_and_never_instant():
    solo = Solo(position(hand("2C 4D", "KC|KS|KD|KH", STOCK)))
    solo.moves(30)
    assert min(solo.gaps) > 120
    assert len(set(solo.gaps)) > 20


def test_flips_and_planned_moves_come_quicker_than_a_play_that_it_has_just_found():
    _, flip, found, planned = gaps(position(hand("2C 6C", "8S|KS|KD|KH", "7H TC TD TH TS JC")), 4)
    assert max(flip, planned) < 0.75 * found


def test_it_notices_a_foundation_only_after_its_reaction_time():
    solo = Solo(position(hand("2C 2S", "KC|KS|KD|KH"), hand("KC AS")), Profile(10, pace_ms=100, reaction_ms=3000))
    solo.t = 3500
    solo.show(play(solo.round, "AS", "f", seat=1, t=solo.t))
    assert solo.move() == "2S f"
    assert 6500 <= solo.t < 7000


def test_it_loses_a_race_that_it_saw_too_late_and_is_then_slow_to_go_on():
    solo = Solo(position(hand("2C 2S", "KC|KS|KD|KH", STOCK), hand("KC 2S"), tops="AS"))
    assert solo.bot.act(t := solo.bot.due) is None  # it reaches for the card
    solo.t = solo.bot.due - 1
    solo.show(play(solo.round, "2S", "f", seat=1, t=solo.t))
    assert solo.moves(2) == ["2S lost", "flip"]
    assert solo.times[1] - solo.times[0] > solo.times[0] - t + solo.bot.traits.reaction_ms


def test_a_low_level_overlooks_plays_and_the_top_level_does_not():
    round = position(hand("2C AS", "KC|KS|KD|KH", STOCK))

    def missed(level):
        return sum(Solo(round, Profile(level), seed=str(seed)).move() == "flip" for seed in range(200))

    assert missed(1) > missed(6) > missed(10) == 0


def test_a_move_that_was_refused_in_silence_is_made_again():
    solo = Solo(position(hand("2C AS", "KC|KS|KD|KH", STOCK)))
    assert solo.choose() == solo.choose()


def test_two_hosts_at_one_seat_do_not_double_its_pace():
    round = position(hand("2C 4D", "KC|KS|KD|KH", STOCK))
    first, second = Solo(round), Solo(round)
    second.t = second.bot.due - 1
    second.bot.see(round_view(round), second.t, actions=1)
    assert second.bot.due > first.bot.due + 100
