import csv
import io

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import User
from accounts.services import delete_account, personal_data
from clubs import members
from clubs.scope import club_scope
from games.engine.rules import Rules
from games.live import entries as e
from games.live.history import history
from games.models.statistics import Career
from games.services import archive, finishing
from games.tasks.challenges import keep_deadlines
from games.views import players
from tests.games.challenges.attempts import challenge_in, move_deadline, play
from tests.games.matches import played_log, stored_log, stored_match

WIN, LOSS = {"levels": [10, 1]}, {"levels": [1, 10]}


def career_of(user, club):
    with club_scope(club):
        return Career.objects.filter(user=user).first()


def listed(client, url, **query):
    response = client.get(url, query)
    assert response.status_code == 200
    return [summary.match for summary in response.context["summaries"]]


def rows_of(response):
    return list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"))))


def abandoned(log):
    """Cut after the first round."""
    second_deal = [at for at, entry in enumerate(log) if isinstance(entry, e.Dealt)][1]
    return [*log[:second_deal], e.Closed(log[second_deal].at, "abandoned")]


def test_a_career_sums_the_players_rounds_once_however_often_they_are_archived(club, owner, member):
    log = played_log([owner, member], levels=[8, 8], bots=[8, 8], rules=Rules(max_rounds=3, handicap=True))
    match, played = stored_log(club, log), history(log)
    with club_scope(club):
        archive.archive_history(match.table, played)
    career, scores = career_of(owner, club), [round.result.scores[0] for round in played.rounds]
    assert (career.matches, career.rounds) == (1, len(scores))
    assert career.calls == sum(round.result.caller == 0 for round in played.rounds)
    assert career.points_per_round == played.table.totals[0] / len(scores)
    minutes = sum(round.duration_ms for round in played.rounds) / 60_000
    assert career.cards_per_minute == pytest.approx(sum(score.played for score in scores) / minutes)
    lost = [entry.seat for entry in log if isinstance(entry, e.LostRace)]
    assert career.races_lost == lost.count(0) > 0


def test_a_stand_ins_round_is_not_the_players_speed_and_its_win_is_not_theirs(club, owner, member, client_for):
    log = played_log([owner, member], **WIN)
    go = next(at for at, entry in enumerate(log) if isinstance(entry, e.Go))
    log.insert(go + 1, e.Left(log[go].at, 0))
    match = stored_log(club, log)
    career = career_of(owner, club)
    assert (career.matches, career.wins, career.rounds, career.cards_per_minute) == (1, 0, 0, None)
    assert career_of(member, club).rounds == 1
    assert not personal_data(owner)["matches"][0]["won"]
    page = client_for(member).get(club.url("player", owner.pk), {"result": "lost"})
    assert [summary.match for summary in page.context["summaries"]] == [match]
    assert page.context["against"] == {"matches": 1, "ahead": 1, "level": 0, "behind": 0}


def test_a_players_page_has_their_totals_rating_graph_and_record_against_you(club, owner, member, client_for):
    for outcome in (WIN, WIN, LOSS):
        stored_match(club, [owner, member], "ranked", **outcome)
    page = client_for(member).get(club.url("player", owner.pk))
    assert page.context["against"] == {"matches": 3, "ahead": 1, "level": 0, "behind": 2}
    assert "2 <small>(67%)</small>" in page.text
    ratings = [value for _, value in page.context["rating_chart"].lines[0].series.points]
    assert ratings[0] < ratings[1] < ratings[2] > ratings[3] == page.context["rating"].mu
    assert page.context["rating_chart"].lines[0].path in page.text


def test_a_player_can_be_blocked_and_unblocked_from_their_page(club, owner, member, client_for):
    client, url = client_for(member), club.url("player", owner.pk)
    assert f"/accounts/block/{owner.pk}/" in client.get(url).text
    page = client.post(f"/accounts/block/{owner.pk}/", {"next": url}, follow=True)
    assert f"/accounts/unblock/{owner.pk}/" in page.text
    assert "/accounts/block/" not in client_for(owner).get(url).text


def test_matches_are_filtered_by_opponent_kind_and_result(club, owner, member, moderator, client):
    won = stored_match(club, [owner, member], "ranked", **WIN)
    lost = stored_match(club, [owner, moderator], **LOSS)
    unfinished = stored_log(club, abandoned(played_log([owner], bots=[3], rules=Rules(nertz_size=5, max_rounds=2))))
    stored_match(club, [member, moderator])
    for query, expected in [
        ({}, [unfinished, lost, won]),
        ({"opponent": "  mABEL "}, [won]),
        ({"opponent": "panda"}, [unfinished]),
        ({"opponent": "MÓRG"}, [lost]),
        ({"opponent": "MabeI"}, []),
        ({"opponent": "Olive"}, []),
        ({"opponent": "%"}, []),
        ({"kind": "ranked"}, [won]),
        ({"kind": "unranked"}, [unfinished, lost]),
        ({"result": "won"}, [won]),
        ({"result": "lost"}, [lost]),
        ({"result": "unfinished"}, [unfinished]),
        ({"result": "won", "opponent": "Morgan"}, []),
    ]:
        assert listed(client, club.url("player", owner.pk), **query) == expected, query
    assert career_of(owner, club).matches == 2
    assert "Did you mean Mabel?" in client.get(club.url("player", owner.pk), {"opponent": "MabeI"}).text


@pytest.mark.parametrize("query", [{"before": "x"}, {"before": "9" * 30}, {"kind": "x"}, {"opponent": "a\0"}])
def test_a_filter_that_makes_no_sense_hides_nothing(club, owner, client, query):
    match = stored_match(club, [owner], bots=[6])
    assert listed(client, club.url("player", owner.pk), **query) == [match]
    assert listed(client, club.url("history"), **query) == [match]


def test_only_the_player_sees_their_matches_across_clubs(club, private_club, owner, member, outsider, client_for):
    here, hidden = stored_match(club, [member, owner]), stored_match(private_club, [member, owner])
    url, own = club.url("player", member.pk), client_for(member)
    assert listed(own, url) == [here]
    assert listed(own, url, club="*") == [hidden, here]
    assert listed(own, url, club="kitchen") == [hidden]
    assert len(rows_of(own.get(club.url("player_csv", member.pk), {"club": "*"}))) == 2
    for other in map(client_for, (None, outsider, owner)):
        for route, choice in [("player", "*"), ("player", "kitchen"), ("player_csv", "*")]:
            text = other.get(club.url(route, member.pk), {"club": choice}).text
            assert here.table_id in text and hidden.table_id not in text and "Kitchen" not in text
    members.leave(private_club, member)
    assert listed(own, url, club="*") == [here]


def test_a_club_has_pages_for_its_members_and_former_players_only(club, owner, member, outsider, client):
    stored_match(club, [owner, member])
    members.leave(club, member)
    statuses = [client.get(club.url("player", pk)).status_code for pk in (owner.pk, member.pk, outsider.pk, 10**30)]
    assert statuses == [200, 200, 404, 404]


def test_pages_of_matches_follow_each_other_with_no_gap(club, owner, client, monkeypatch):
    monkeypatch.setattr(players, "PAGE_SIZE", 2)
    newest_first = [stored_match(club, [owner], bots=[6]) for _ in range(4)][::-1]
    for url in (club.url("history"), club.url("player", owner.pk)):
        first = client.get(url)
        assert f"?before={first.context['older']}" in first.text
        last = client.get(url, {"before": first.context["older"]})
        assert [summary.match for page in (first, last) for summary in page.context["summaries"]] == newest_first
        assert last.context["older"] is None


def test_lists_make_as_many_queries_for_one_match_as_for_many(club, owner, member, moderator, client_for):
    client = client_for(member)

    def queries():
        with CaptureQueriesContext(connection) as made:
            for url in (club.url("history"), club.url("player", owner.pk), club.url("player_csv", owner.pk)):
                assert client.get(url).status_code == 200
        return len(made)

    stored_match(club, [owner, member], "ranked")
    queries()  # fills the caches
    for_one = queries()
    for kind in ("ranked", "casual", "ranked"):
        stored_match(club, [moderator, owner, member], kind, bots=[5])
    assert queries() == for_one


def test_the_csv_opens_rightly_in_a_spreadsheet(club, owner, enrol, client):
    club.name = "=SUM(A1);@cmd"
    club.save()
    rival = enrol(User.objects.create_user("-Zoë 李"), club)
    match = stored_match(club, [owner, rival], "ranked", **LOSS)
    response = client.get(club.url("player_csv", owner.pk))
    assert response.content.startswith(b"\xef\xbb\xbfFinished (UTC),")
    assert response["Content-Disposition"] == 'attachment; filename="nertz-Olive.csv"'
    [row] = rows_of(response)
    assert row["Club"] == "'=SUM(A1);'@cmd"
    assert row["Opponents"].startswith("'-Zoë 李 (")
    assert (row["Result"], row["Place"], row["Link"]) == ("lost", "2", f"http://testserver{match.url}")
    assert int(row["Points"]) < 0 and int(row["Rating change"]) < 0


def test_an_attempt_at_a_challenge_is_listed_only_on_its_players_page(club, owner, member, client):
    client.force_login(member)
    challenge = challenge_in(club, owner)
    link = club.url("match", play(challenge, owner, level=10).table.id)
    move_deadline(challenge, seconds=-1)
    keep_deadlines()
    page = client.get(club.url("player", owner.pk)).text
    assert link in page and 'gold">Won' not in page
    assert link not in client.get(club.url("history")).text


@pytest.mark.parametrize("cause", ["moderator", "unplayed"])
def test_a_void_match_is_neither_won_nor_lost_anywhere(club, owner, member, client_for, cause):
    client, url = client_for(member), club.url("player", owner.pk)
    counted = stored_match(club, [owner, member], "ranked", **WIN)
    log = played_log([owner, member], "ranked", **WIN)
    if cause == "unplayed":
        go = next(at for at, entry in enumerate(log) if isinstance(entry, e.Go))
        log.insert(go + 1, e.Absent(log[go].at, 1))
    void = stored_log(club, log)
    if cause == "moderator":
        with club_scope(club):
            finishing.void(void)
    careers = [career_of(user, club) for user in (owner, member)]
    assert [(career.matches, career.wins, career.rounds) for career in careers] == [(1, 1, 1), (1, 0, 1)]
    assert listed(client, url, result="won") == [counted]
    assert listed(client, club.url("player", member.pk), result="lost") == [counted]
    assert client.get(url).context["against"]["matches"] == 1
    assert 'gold">Won' not in client.get(void.url).text
    assert [own["won"] for own in personal_data(owner)["matches"]] == [True, False]
    row = rows_of(client.get(club.url("player_csv", owner.pk)))[0]
    assert (row["Result"], row["Rating change"]) == ("void", "")


def test_a_player_downloads_their_matches_and_a_deleted_one_stays_nameless(club, owner, member, client):
    match = stored_match(club, [member, owner], **WIN)
    data = personal_data(member)
    assert [(own["won"], own["record"]) for own in data["matches"]] == [(True, club.url("record", match.table_id))]
    assert data["totals"][0]["wins"] == 1
    delete_account(member)
    assert career_of(member, club) is None
    assert client.get(club.url("player", member.pk)).status_code == 404
    rounds = [club.url(route, match.table_id, 1) for route in ("replay", "review")]
    for url in (club.url("history"), match.url, club.url("record", match.table_id), *rounds):
        text = client.get(url).text
        assert "Deleted player" in text and "Mabel" not in text


def test_a_new_club_and_a_new_player_have_pages_that_say_so(club, owner, client_for):
    for url in (club.url("history"), club.url("player", owner.pk)):
        assert "No matches yet" in client_for(owner).get(url).text
