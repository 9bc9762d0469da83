import html
import re
from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.services import personal_data
from clubs.scope import club_scope
from games.engine.record import read_record
from games.engine.replay import outcome
from games.engine.rules import Rules
from games.live import entries as e
from games.models.challenges import Challenge, Entrant
from games.models.statistics import Career
from tests.games.matches import played_log, stored_log, stored_match

TWO_ROUNDS = Rules(nertz_size=5, max_rounds=2)


def addresses(match):
    rounds = [match.club.url(route, match.table_id, 1) for route in ("replay", "review")]
    return [match.url, match.club.url("record", match.table_id), *rounds]


def test_a_matchs_page_and_its_record_agree(club, owner, member, client_for):
    match = stored_match(club, [owner, member], "ranked", bots=[4], rules=TWO_ROUNDS)
    client = client_for(member)
    page, record = client.get(match.url), read_record(client.get(club.url("record", match.table_id)).content)
    played = outcome(record)
    assert [seat.name for seat in record.seats] == ["Olive", "Mabel", "Pip the Penguin"]
    assert list(page.context["totals"]) == played["totals"]
    assert [line.series.points[-1][1] for line in page.context["race"].lines] == played["totals"]
    cells = re.findall(r"<b[^>]*>([−\d]+)</b>", page.text.partition("Scores by round")[2])
    assert [int(cell.replace("−", "-")) for cell in cells] == [n for round in played["rounds"] for n in round["scores"]]
    assert page.text.count("rating </span>") == 2


def test_only_a_matchs_players_are_offered_its_deals(club, owner, member, client_for):
    match = stored_match(club, [owner], bots=[6])
    for route in ("practise_deal", "challenge_deal"):
        assert club.url(route, match.table_id, 1) in client_for(owner).get(match.url).text
        assert club.url(route, match.table_id, 1) not in client_for(member).get(match.url).text


def test_a_matchs_page_has_one_way_to_report_its_other_players(club, owner, moderator, member, client_for):
    match = stored_match(club, [owner, moderator, member])
    page = client_for(member).get(match.url).text
    assert page.count("Report") == 1
    assert sorted(map(int, re.findall(r"report/\?player=(\d+)", page))) == sorted([owner.pk, moderator.pk])
    assert "Report" not in client_for(None).get(match.url).text


def test_nothing_of_a_running_round_is_served_and_a_running_match_is_not_listed(club, owner, member, client):
    log = played_log([owner, member], rules=TWO_ROUNDS)
    second_deal = [entry for entry in log if isinstance(entry, e.Dealt)][1]
    match = stored_log(club, log[: log.index(second_deal) + 10])
    assert "still being played" in client.get(match.url).text
    assert len(read_record(client.get(club.url("record", match.table_id)).content).rounds) == 1
    for route in ("replay", "review"):
        assert [client.get(club.url(route, match.table_id, number)).status_code for number in (0, 1, 2)] == [
            404,
            200,
            404,
        ]
    for url in (club.url("history"), club.url("player", owner.pk), club.url("player_csv", owner.pk)):
        assert match.table_id not in client.get(url).text


def test_a_ranked_match_without_a_round_says_why_it_is_void(club, owner, member, client):
    log = played_log([owner, member], "ranked")
    go = next(at for at, entry in enumerate(log) if isinstance(entry, e.Go))
    match = stored_log(club, [*log[: go + 1], e.Closed(log[go].at, "abandoned")])
    page = client.get(match.url).text
    assert "not enough people made a move" in page and "No round was finished" in page
    assert "Void" in client.get(club.url("player", owner.pk)).text


def test_a_private_clubs_matches_do_not_exist_from_outside(club, private_club, owner, member, outsider, client_for):
    match = stored_match(private_club, [owner, member])
    lists = [private_club.url("history"), *(private_club.url(route, owner.pk) for route in ("player", "player_csv"))]
    for url in [*addresses(match), *lists]:
        assert [client_for(user).get(url).status_code for user in (member, outsider, None)] == [200, 404, 404]
    for url in addresses(match):
        assert client_for(member).get(url.replace(private_club.slug, club.slug)).status_code == 404


def test_a_challenges_match_is_sealed_on_every_route_until_it_closes(club, owner, member, client_for):
    match = stored_match(club, [owner], "challenge", bots=[6])
    with club_scope(club):
        facts = {"audience": "link", "rounds": 1, "bots": [{}], "deals": [], "known": True}
        challenge = Challenge.objects.create(club=club, closes_at=timezone.now() + timedelta(days=1), **facts)
        Entrant.objects.create(club=club, challenge=challenge, user=owner, table=match.table)
        assert not Career.objects.exists()
    own, other = client_for(owner), client_for(member)
    lists = [club.url("player", owner.pk), club.url("player_csv", owner.pk)]
    assert own.get(match.url).url == challenge.url
    assert [own.get(url).status_code for url in addresses(match)[1:]] == [302, 200, 200]
    assert [other.get(url).status_code for url in addresses(match)] == [403] * 4
    assert not any(match.table_id in other.get(url).text for url in lists)
    assert not own.get(lists[0], {"club": "*"}).context["summaries"] and match.table_id not in own.get(lists[1]).text
    assert personal_data(owner)["matches"] == []

    with club_scope(club):
        Challenge.objects.update(closed_at=timezone.now())
    assert [other.get(url).status_code for url in addresses(match)] == [200] * 4
    assert all(match.table_id in own.get(url).text for url in lists)
    assert len(personal_data(owner)["matches"]) == 1
    assert "Known deal" in own.get(match.url).text


@pytest.mark.parametrize(("asked", "seat"), [("", 1), ("0", 0), ("2", 1), ("-1", 1), ("x", 1)])
def test_a_replay_is_from_the_seat_asked_for_or_else_your_own(club, owner, member, client_for, asked, seat):
    match = stored_match(club, [owner, member])
    page = client_for(member).get(club.url("replay", match.table_id, 1), {"seat": asked})
    assert page.context["config"]["seat"] == seat


def test_each_line_of_a_review_links_to_its_moment(club, owner, client_for):
    match = stored_match(club, [owner], levels=[1], bots=[6, 6, 6], rules=Rules(max_rounds=1))
    page = client_for(owner).get(club.url("review", match.table_id, 1))
    found = page.context["review"]
    assert found.missed and found.slow
    moments = [(one.since, one.card) for one in (*found.missed, *found.slow)]
    moments += [(race.t, race.card) for race in found.races_lost] + [(one.since, one.card) for one in found.nertz_cards]
    links = re.findall(r"/1/replay/\?seat=0&t=(\d+)&card=(..)", html.unescape(page.text))
    assert [(int(t), card) for t, card in links] == moments


def test_the_pages_that_take_work_are_limited_for_each_visitor(club, owner, client, client_for):
    url = club.url("replay", "nosuchtable", 1)
    assert {client.get(url).status_code for _ in range(120)} == {404}
    assert client.get(url).status_code == 429
    assert client_for(owner).get(url).status_code == 404
