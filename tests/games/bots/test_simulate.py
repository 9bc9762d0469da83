import json
import subprocess
import sys
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from games.bots.profile import Profile
from games.engine.record import read_record
from games.engine.replay import outcome
from games.engine.rules import PRESETS, Rules
from games.engine.view import round_view
from games.live import entries as e
from games.live.bot_seats import BotSeats
from games.live.fold import fold
from games.live.history import history
from games.live.simulation import Actor, cast_of, play_match, steps


def simulate(*arguments):
    call_command("simulate", *map(str, arguments), stdout=(output := StringIO()))
    return output.getvalue()


def test_the_same_seed_gives_the_same_figures_in_any_process():
    arguments = ["--seats", "3,3,9,9", "--rounds", "3", "--json"]
    elsewhere = subprocess.check_output([sys.executable, "-m", "nertz_site", "simulate", *arguments], text=True)
    assert elsewhere == simulate(*arguments) != simulate(*arguments, "--seed", "1")
    figures = json.loads(elsewhere)
    assert figures.keys() == {"mean_scores", "median_round_s", "stalled"}
    assert min(figures["mean_scores"][2:]) > max(figures["mean_scores"][:2])


def test_on_the_same_deals_a_seat_does_worse_at_the_end_of_a_very_slow_line():
    def lead(round_trips):
        printed = simulate("--seats", "10,10", "--rounds", 4, "--round-trips", round_trips, "--json")
        first, second = json.loads(printed)["mean_scores"]
        return first - second

    assert lead("2000,0") < lead("0,2000") - 10


def test_the_table_of_results_names_each_seat():
    lines = simulate("--seats", "10, 10, 1", "--rounds", 1, "--preset", "strict-150").splitlines()
    assert [line[6:24].strip() for line in lines[1:4]] == ["Pip the Cheetah", "Mo the Cheetah", "Zed the Snail"]
    assert lines[-1].startswith("1 round of Strict 150: median ")


def test_a_recorded_match_replays_to_the_same_winner(tmp_path):
    printed = simulate("--seats", "4,9", "--preset", "Sprint", "--record", tmp_path / "match.json")
    record = read_record((tmp_path / "match.json").read_bytes())
    result = outcome(record)
    assert record.rules == PRESETS["Sprint"]
    assert f"{record.seats[result['winner']].name} won with {max(result['totals'])} points" in printed


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ("--seats 3", "give 2 to 8 levels"),
        ("--seats 3,11", "from 1 to 10"),
        ("--seats 3,x", "from 1 to 10"),
        ("--seats 3,3 --rounds 0", "must be from 1 to"),
        ("--seats 3,3 --round-trips 20", "2 seats need 2 round trips, not 1"),
        ("--seats 3,3 --round-trips 20,9999", "from 0 to 2000"),
        ("--seats 3,3 --preset Poker", "not one of Classic, Sprint"),
        ("--seats 10,1 --preset Sprint --record .", "cannot write"),
    ],
)
def test_bad_arguments_are_explained(arguments, error):
    with pytest.raises(CommandError, match=error):
        simulate(*arguments.split())


def test_a_simulated_log_is_a_real_one_with_people_and_bots():
    cast = [Actor(e.Person(7, "Ann"), Profile(6)), e.NamedBot("Frog", Profile(5))]
    log = play_match(cast, Rules(nertz_size=5, max_rounds=2))
    assert fold(log).ending == "played"
    assert [entry.at for entry in log] == sorted(entry.at for entry in log)
    assert {round.by_bot for round in history(log).rounds} == {(1,)}


def test_the_bots_are_shown_exactly_the_public_view():
    seats = BotSeats()
    for _, table in steps([*cast_of([Profile(9)]), e.NamedBot("Fox", Profile(9))], Rules(max_rounds=2), "0"):
        seats.see(table, table.at)
        if table.stage == "playing":
            assert seats._bots[1].senses.view == round_view(table.round)
