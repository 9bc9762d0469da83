"""Matches whose result is easy to get wrong."""

from dataclasses import replace

import pytest

from clubs.scope import club_scope
from games import kinds
from games.bots.profile import Profile
from games.engine.rules import Rules
from games.live.deadlines import INTERRUPTION_MS
from games.live.history import history
from games.models import Table
from games.models.statistics import Career
from games.services import archive, finishing, ladder, logs
from games.services.casual import CASUAL
from games.services.challenges import attempts
from games.services.history import spreadsheet
from games.views import players
from tests.games.challenges.attempts import challenge_in, is_closed, notices, play
from tests.games.live.tables import ANN, BOT, Driver
from tests.games.matches import stored_match
from tests.games.sitting import Sitting
from tests.games.tables import table_for
from tests.games.verdicts.screens import board_wins, browser_of, career, csv_rows, says, winners_on_page

ONE_ROUND = Rules(nertz_size=8, max_rounds=1)
LONG = Rules(max_rounds=5)


@pytest.fixture
def sit(default_club):
    def sit(levels, kind="ranked", bots=(), rules=ONE_ROUND):
        setup = {"rules": rules, "bots": [Profile(level) for level in bots], "auto_start": True, "seed": "1"}
        return Sitting(table_for(default_club, *levels, kind=kind, **setup), levels)

    return sit


def all_have_moved(state):
    return state.stage == "playing" and len(state.movers) == len(state.participants)


def about_to_call(state):
    return state.stage == "playing" and not state.round.hands[0].nertz


def fragment(sitting, user, route):
    sitting.archive()
    return " ".join(browser_of(user).get(sitting.table.club.url(route, sitting.table.id)).text.split())


@pytest.mark.parametrize("kind", ["ranked", "casual"])
def test_when_the_leader_leaves_and_her_stand_in_calls_the_one_who_stayed_has_won(default_club, people, sit, kind):
    ann, ben = people[:2]
    sitting = sit({ann: 10, ben: 1}, kind).play(until=about_to_call)
    sitting.leave(ann)
    match = sitting.play().archive()
    assert sitting.view.results[0].caller == 0 and sitting.view.seats[0].total > sitting.view.seats[1].total
    assert (sitting.view.winner, winners_on_page(match)) == (1, ["Ben"])
    assert (says(match, ben), says(match, ann)) == (("won", 1), ("lost", 2))
    assert (career(default_club, ben), board_wins(default_club, ben)) == ((1, 1), 1 if kind == "ranked" else None)


def test_the_best_person_wins_a_ranked_match_in_which_a_bot_has_the_top_score(default_club, people, sit):
    ann, ben = people[:2]
    sitting = sit({ann: 1, ben: 7}, bots=[10, 10]).play()
    match, totals = sitting.archive(), sitting.state.totals
    assert totals[0] < totals[1] < max(totals)
    assert (sitting.view.winner, says(match, ben), career(default_club, ben)) == (1, ("won", 1), (1, 1))
    assert "2nd of 2" in browser_of(ann).get(default_club.url("player", ann.pk)).text


def test_whoever_plays_on_for_a_minute_after_the_other_gave_up_wins_by_leaving(default_club, people, sit):
    ann, ben = people[:2]
    sitting = sit({ann: 5, ben: 3}, bots=[3], rules=LONG).play(until=all_have_moved)
    assert "within 60 seconds" in fragment(sitting, ben, "table_leaving")
    sitting.give_up(ann)
    assert "Ann</bdi> is gone" in (told := fragment(sitting, ben, "table_others_gone")) and "you win" in told
    assert "no winner" in fragment(sitting, ben, "table_leaving")
    sitting.play(62_000)
    assert "you are still first" in fragment(sitting, ben, "table_leaving")
    sitting.leave(ben)
    match = sitting.play().archive()
    assert (match.ending, says(match, ben)) == ("abandoned", ("won", 1))
    assert (career(default_club, ben), board_wins(default_club, ben)) == ((1, 1), 1)


def test_outlasting_somebody_who_only_closed_their_tab_wins_at_once(people, sit):
    ann, ben = people[:2]
    sitting = sit({ann: 5, ben: 3}, bots=[3], rules=LONG).play(until=all_have_moved)
    sitting.disconnect(ann)
    sitting.play(100_000).leave(ben)
    assert (sitting.play(1).view.phase, sitting.view.winner) == ("finished", 1)


def test_a_player_who_has_not_moved_is_told_that_leaving_voids_the_match(people, sit):
    ann, ben = people[:2]
    sitting = sit({ann: 0, ben: 5}, bots=[3]).play(8000)
    assert "will be void" in fragment(sitting, ann, "table_leaving")
    sitting.leave(ann)
    match = sitting.play(1).archive()
    assert (sitting.view.verdict.void, says(match, ben)[0]) == ("unplayed", "void")


def test_an_idler_is_last_and_the_others_are_rated(default_club, people, sit):
    ann, ben, cleo = people[:3]
    match = sit({ann: 0, ben: 10, cleo: 1}).play().archive()
    assert [says(match, user) for user in (ben, cleo, ann)] == [("won", 1), ("lost", 2), ("lost", 3)]
    assert int(csv_rows(default_club, ben)[0]["Rating change"]) > 0


def test_a_watcher_who_takes_the_leading_bots_seat_in_the_last_round_has_no_win(default_club, people, sit):
    ann, ben = people[:2]
    sitting = sit({ann: 1}, "casual", bots=[10], rules=Rules(nertz_size=5, max_rounds=3))
    sitting.play(until=lambda state: state.number == 2).sit(ben, 10)
    match = sitting.play().archive()
    assert (sitting.view.winner, says(match, ben), career(default_club, ben)[1]) == (1, ("partial", 1), 0)
    with club_scope(default_club):
        assert Career.objects.get(user=ben).rounds == 1
    ben.refresh_from_db()
    assert ben.has_played


def test_a_voided_match_leaves_the_totals_and_its_players_are_told_why_their_rating_moved(
    default_club, people, sit, django_capture_on_commit_callbacks
):
    ann, ben = people[:2]
    match = sit({ann: 10, ben: 1}).play().archive()
    rating = csv_rows(default_club, ann)[0]["Rating"]
    with club_scope(default_club), django_capture_on_commit_callbacks(execute=True):
        finishing.void(match)
        assert set(Career.objects.values_list("matches", "wins", "rounds", "points", "play_ms")) == {(0, 0, 0, 0, 0)}
    assert notices(ann) == [f"Your rating went from {rating} to 1500, because a moderator voided your match"]
    assert browser_of(ann).get(match.table.url).url == match.url, "the final screen would still name a winner"


def test_beating_a_challenges_bots_is_not_winning_it(default_club, people):
    challenge = challenge_in(default_club, *people[:2])
    entrants = [play(challenge, user, level) for user, level in zip(people, (9, 10), strict=False)]
    second, first = sorted(entrants, key=lambda entrant: (entrant.points, -entrant.time_ms))
    with club_scope(default_club):
        matches = [entrant.table.match for entrant in (first, second)]
    assert (says(matches[0], first.user), says(matches[1], second.user)) == (("won", 1), ("lost", 2))
    assert "2nd of 2" in browser_of(second.user).get(default_club.url("table_result", second.table_id)).text


def test_a_rung_that_was_quit_twice_and_then_won_took_three_matches(default_club, people, monkeypatch):
    monkeypatch.setattr(ladder, "RULES", Rules(nertz_size=5, max_rounds=2))
    ann = people[0]
    with club_scope(default_club):
        for _ in range(2):
            quitter = Sitting(ladder.play_rung(default_club, ann, 1), {ann: 5}).play(5000)
            quitter.leave(ann)
            quitter.archive()
        Sitting(ladder.play_rung(default_club, ann, 1), {ann: 10}).play().archive()
        climb = ladder.climb_of(ann)
    assert (climb.level, climb.needed) == (1, 3)


def test_the_csv_has_all_that_the_filters_give_in_as_many_parts_as_it_takes(default_club, people, monkeypatch):
    monkeypatch.setattr(players, "PAGE_SIZE", 2)
    ann, client = people[0], browser_of(people[0])
    links = [stored_match(default_club, [ann], bots=[9], levels=[9]).url for _ in range(5)][::-1]
    older = client.get(default_club.url("player", ann.pk)).context["older"]
    page = client.get(default_club.url("player", ann.pk), {"before": older, "kind": "unranked"})
    assert 'matches.csv?kind=unranked">Export' in page.text and not page.context["later_parts"]
    monkeypatch.setattr(spreadsheet, "ROWS_A_FILE", 2)
    starts = client.get(default_club.url("player", ann.pk)).context["later_parts"]
    parts = [csv_rows(default_club, ann, before=before) for before in ("", *starts)]
    assert [row["Link"].removeprefix("http://testserver") for part in parts for row in part] == links


@pytest.mark.parametrize("into_round_two_ms", [None, 6000])
def test_an_attempt_whose_log_is_lost_goes_on_from_its_archived_rounds(default_club, people, into_round_two_ms):
    ann = people[0]
    challenge = challenge_in(default_club, ann, people[1], rounds=2)
    with club_scope(default_club):
        entrant = attempts.enter(challenge, ann)
    before = Sitting(entrant.table, {ann: 9}).play(until=lambda state: state.results)
    if into_round_two_ms:
        before.play(into_round_two_ms)
    before.archive()
    logs.discard(entrant.table_id)
    assert browser_of(ann).get(entrant.table.url).status_code == 200
    archive.archive_table(entrant.table_id)
    after = Sitting(entrant.table, {ann: 9}).play()
    match = after.archive()
    with club_scope(default_club):
        entrant.refresh_from_db()
        assert [round.record.piles for round in match.rounds.all()] == [[*map(tuple, deal)] for deal in challenge.deals]
    assert after.state.results[0] == before.state.results[0]
    assert (entrant.finished, entrant.rounds_played, entrant.points) == (True, 2, after.state.totals[0])
    assert not is_closed(challenge)


def test_an_attempt_that_was_reopened_and_never_played_on_is_finished_at_the_deadline(default_club, people):
    ann = people[0]
    with club_scope(default_club):
        entrant = attempts.enter(challenge_in(default_club, ann, people[1], rounds=2), ann)
    Sitting(entrant.table, {ann: 9}).play(until=lambda state: state.results).archive()
    logs.discard(entrant.table_id)
    archive.archive_table(entrant.table_id)
    assert Sitting(entrant.table, {}).play().archive().ending == "expired"


def test_a_long_outage_is_not_time_away():
    table = Driver.playing(ANN, BOT, kind="challenge")
    table.disconnect(ANN)
    table.now += 2 * 3600_000
    table.wait(0)
    assert history(table.log).rounds[0].away_ms == INTERRUPTION_MS


def test_time_away_from_a_challenge_counts_in_its_tie_break(default_club, people):
    ann = people[0]
    with club_scope(default_club):
        entrant = attempts.enter(challenge_in(default_club, ann), ann)
        sitting = Sitting(entrant.table, {ann: 9}).play(4000)
        sitting.disconnect(ann)
        assert "time away counts" in fragment(sitting, ann, "table_leaving")
        sitting.play(40_000).connect(ann)
        sitting.play().archive()
        entrant.refresh_from_db()
    assert entrant.time_ms == entrant.ghosts[0].ms + 43_000


def test_the_penalty_for_unplayed_rounds_is_stated_before_it_is_incurred(default_club, people):
    ann = people[0]
    challenge = challenge_in(default_club, ann, rounds=2)
    assert "you skip scores −10" in browser_of(ann).get(challenge.url).text
    with club_scope(default_club):
        sitting = Sitting(attempts.enter(challenge, ann).table, {ann: 9}).play(until=lambda state: state.results)
    assert "scores −10" in fragment(sitting, ann, "table_leaving")


def test_a_new_kind_of_table_is_one_record(default_club, people, sit, monkeypatch):
    finished = []
    duel = replace(
        CASUAL,
        name="duel",
        label="Duel",
        policy=kinds.KINDS["ranked"].policy,
        listed=kinds.Listed.WHILE_PLAYING,
        chat=kinds.Chat.NOBODY,
        has_room=False,
        result_template="games/result/base.html",
        match_finished=finished.append,
    )
    monkeypatch.setitem(kinds.KINDS, duel.name, duel)
    ann, ben = people[:2]
    sitting = sit({ann: 7, ben: 1}, "duel", bots=[10]).play(5000)
    sitting.archive()
    client, table = browser_of(ann), sitting.table
    assert table.url in browser_of(people[2]).get(default_club.url("lobby")).text
    assert client.get(table.url).status_code == 200
    match = sitting.play().archive()
    assert (finished, says(match, ann), career(default_club, ann)) == ([match], ("won", 1), (1, 1))
    assert "Duel match" in client.get(match.url).text and board_wins(default_club, ann) is None
    client.post(default_club.url("rematch", table.id))
    with club_scope(default_club):
        assert Table.objects.count() == 1
