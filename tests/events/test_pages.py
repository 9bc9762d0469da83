"""An event's pages, as its entrants and its public use them."""

import csv
import io
import json
from datetime import UTC, datetime, timedelta
from unittest.mock import Mock

import icalendar
import pytest
from asgiref.sync import sync_to_async
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import User
from clubs.permissions import is_member
from clubs.scope import club_scope
from events import board, consumers
from events.consumers import EventAudience
from events.services import entries, gathering
from events.services.overview import overview
from games.services import news
from games.services.challenges import attempts
from tests.events.steps import (
    advance,
    event_in,
    get_ready,
    people_at,
    play,
    play_stage,
    players,
    start,
    sweep,
    tables,
    write_round,
)
from tests.games.sockets import browser_sockets
from tests.harness.waiting import eventually

pytestmark = pytest.mark.usefixtures("in_club")
BY_SCRIPT = {"Nertz-Form": "1"}


def words(response):
    assert response.status_code == 200
    return " ".join(response.text.split())


def queries(browser, address):
    browser.get(address)  # whatever a first visit stores
    with CaptureQueriesContext(connection) as asked:
        assert browser.get(address).status_code == 200
    return len(asked)


def test_an_empty_list_offers_staff_to_create_an_event_and_others_a_game(club, owner, member, client_for):
    assert "Create an event" in words(client_for(owner).get(club.url("events")))
    page = words(client_for(member).get(club.url("events")))
    assert "No events coming up" in page and "Create an event" not in page


def test_a_finished_event_is_on_its_page_the_list_the_players_pages_and_in_both_files(club, owner, client):
    event = event_in(club, owner, players(club, 3, "=Player"), stage_count=1)
    (table,) = start(event)
    first, second, absent = people_at(table)
    get_ready(table, first, second)
    gathering.start_without_absent(table, owner)
    play_stage(event)

    results = client.get(f"{event.url}results.json").json()
    assert results["format"] == "swiss"
    winner, loser = (row["name"] for row in results["standings"][:2])
    expected = [(1, winner, 7), (2, loser, 1), (None, str(absent), 0)]
    at_the_table = results["stages"][0]["tables"][0]["players"]
    assert [(row["place"], row["name"], row["points"]) for row in at_the_table] == expected
    assert [(row["place"], row["points"]) for row in results["standings"]] == [(1, 7), (2, 1), (3, 0)]
    assert client.get(f"{event.url}results.json", headers={"Accept-Language": "es"}).json() == results

    rows = list(csv.DictReader(io.StringIO(client.get(f"{event.url}results.csv").content.decode("utf-8-sig"))))
    assert [(row["Name"], row["Points"], row["Stage 1 place"]) for row in rows] == [
        (f"'{name}", str(points), str(place or "")) for place, name, points in expected
    ]
    page = words(client.get(event.url))
    assert 'class="podium"' in page and "No-show" in page and club.url("match", table.table_id) in page
    assert winner in words(client.get(club.url("events")))
    assert "1st of 3" in words(client.get(club.url("player", User.objects.get(username=winner).pk)))


def test_a_private_clubs_files_are_as_private_as_its_page(private_club, owner, member, outsider, client_for):
    event = event_in(private_club, owner)
    for name in ("", "wall/", "results.json", "results.csv", "calendar.ics", "qr.svg"):
        answers = [client_for(user).get(event.url + name).status_code for user in (member, outsider, None)]
        assert answers == [200, 404, 404]


def test_a_larger_event_takes_no_more_queries(club, owner, member, client_for):
    def cost(entrants):
        event = event_in(club, owner, [member, *players(club, entrants, f"Of {entrants}")], way="real_cards")
        start(event)
        play_stage(event)
        addresses = [event.url + name for name in ("", "own/", "wall/", "results.json", "results.csv")]
        asked = [queries(client_for(member), address) for address in [*addresses, club.url("events")]]
        return [*asked, queries(client_for(owner), f"{event.url}organize/")]

    assert cost(3) == cost(13)


def test_a_visitor_enters_with_one_press_and_becomes_a_guest(default_club, administrator, client):
    event = event_in(default_club, administrator)
    page = words(client.post(f"{event.url}enter/", {"name": "Newcomer"}, follow=True))
    assert "You’re in" in page and User.objects.get(username="Newcomer").is_guest
    assert "Come and play" in words(client.post(f"{event.url}withdraw/", follow=True))


def test_a_visitor_who_cannot_enter_is_offered_an_account_and_made_no_guest(default_club, administrator, client):
    event = event_in(default_club, administrator, guests_allowed=False)
    assert f"signup/?next={event.url}" in words(client.get(f"{event.url}own/"))
    client.post(f"{event.url}enter/")
    assert not User.objects.filter(is_guest=True).exists()


def test_somebody_from_outside_joins_an_open_club_and_enters_in_one_press(club, owner, outsider, client_for):
    event, browser = event_in(club, owner), client_for(outsider)
    assert "Join the club and enter" in words(browser.get(event.url))
    assert "You’re in" in words(browser.post(f"{event.url}enter/", {"join": "1"}, follow=True))
    assert is_member(outsider, club)


def test_a_latecomer_to_a_full_event_sees_their_place_on_the_waiting_list(club, owner, member, client_for):
    event, browser = event_in(club, owner, players(club, 3), max_entrants=2), client_for(member)
    assert "Join the waiting list" in words(browser.get(event.url))
    assert "You’re number 2 on the waiting list" in words(browser.post(f"{event.url}enter/", follow=True))


def test_two_players_become_partners_and_a_mistyped_name_stays_in_its_box(club, owner, member, client_for):
    event = event_in(club, owner, [owner], pairs_allowed=True)
    address, olive, mabel = f"{event.url}partner/", client_for(owner), client_for(member)
    assert olive.post(address, {"do": "invite", "partner": "Nobody"}, headers=BY_SCRIPT).status_code == 422
    olive.post(address, {"do": "invite", "partner": "mabel"})
    assert "Olive wants you as their partner" in words(mabel.get(event.url))
    page = words(mabel.post(address, {"do": "accept", "entry": event.entries.get().pk}, follow=True))
    assert "Playing as a pair: Olive &amp; Mabel" in page


def test_an_open_table_calls_its_players_from_any_page_but_its_own(club, default_club, owner, member, client_for):
    event, browser = event_in(club, owner, [owner, member]), client_for(member)
    assert "Join now" not in words(browser.get("/rules/"))
    (table,) = start(event)
    for address in ("/rules/", "/events/call/", "/inbox/", event.url):
        assert f'href="{table.table.url}">Join now' in words(browser.get(address))
    assert "Join now" not in words(browser.get(table.table.url))
    assert "Join now" not in words(client_for(None).get(event.url))


def test_those_at_a_table_choose_to_wait_and_whoever_never_comes_can_rejoin(club, owner, client_for):
    event = event_in(club, owner, players(club, 3))
    (table,) = start(event)
    first, second, absent = people_at(table)
    get_ready(table, first, second)
    deadline = table.ready_by
    assert "Wait 5 more minutes" in words(client_for(first).get(table.table.url))
    client_for(first).post(club.url("event_table", event.id, table.pk), {"do": "wait", "waits": 0})
    table.refresh_from_db()
    assert table.ready_by == deadline + timedelta(minutes=5)
    gathering.start_without_absent(table, owner)
    page = words(client_for(absent).get(event.url))
    assert "You missed your table" in page and "Rejoin to play" in page
    assert f'<bdi>{absent}</bdi> <span class="badge">No-show' in page  # while the others still play
    client_for(absent).post(f"{event.url}enter/")
    assert event.entries.get(user=absent).is_playing


def test_after_a_knockout_match_each_player_is_told_what_comes_next(club, owner, client_for):
    event = event_in(club, owner, players(club, 4), "knockout", table_size=2)
    table = start(event)[0]
    play(table)
    sweep(event)
    through, out = (table.seats.get(through=flag).entry.user for flag in (True, False))
    address = club.url("table_result", table.table_id)
    assert "You’re moving on!" in words(client_for(through).get(address))
    assert "Join the free-play table" in words(client_for(out).get(address))
    free_table = client_for(out).post(f"{event.url}free-play/", follow=True)
    assert free_table.status_code == 200 and "/t/" in free_table.redirect_chain[0][0]
    play_stage(event)
    assert f'href="{tables(event)[0].table.url}">Go to your table' in words(client_for(through).get(address))


@pytest.mark.parametrize(("stages", "warning"), [(1, "can’t rejoin"), (2, "can rejoin")])
def test_withdrawing_promises_a_way_back_only_if_a_stage_is_left(club, owner, member, client_for, stages, warning):
    event = event_in(club, owner, [owner, member], stage_count=stages)
    start(event)
    assert warning in words(client_for(member).get(f"{event.url}own/"))


def test_a_leagues_standings_strike_out_the_matchdays_that_do_not_count(club, owner, member, client):
    event = event_in(club, owner, [owner, member], "league", way="real_cards", stage_count=2, best_of=1)
    for _ in range(2):
        start(event)
        play_stage(event)
    assert words(client.get(event.url)).count("<s>") == 2


def test_an_appointment_is_proposed_in_ones_own_zone_accepted_and_put_in_the_calendar(club, owner, member, client_for):
    event = event_in(club, owner, [owner, member], "league", way="appointment", title="Cup; one,\\two")
    (table,) = start(event)
    address, day = club.url("event_table", event.id, table.pk), datetime.now(UTC).date() + timedelta(days=2)
    late = {"do": "propose", "when": "2099-01-01T19:00"}
    assert client_for(owner).post(address, late, headers=BY_SCRIPT).status_code == 422
    client_for(owner).post(address, {"do": "propose", "when": f"{day}T19:00", "zone": "Asia/Tokyo"})
    when = datetime(day.year, day.month, day.day, 10, tzinfo=UTC)
    assert f'name="proposed" value="{when.isoformat()}"' in words(client_for(member).get(event.url))
    accepting = {"do": "accept", "proposed": when.isoformat()}
    assert "Agreed time" in words(client_for(member).post(address, accepting, follow=True))

    matchdays = icalendar.Calendar.from_ical(client_for(member).get(f"{event.url}calendar.ics").content).events
    assert (len(matchdays), matchdays[0].start, matchdays[0]["summary"]) == (8, when, "Cup; one,\\two · Matchday 1")


def test_a_matchs_page_leads_to_its_event(club, owner, member, client_for):
    event = event_in(club, owner, [owner, member])
    (table,) = start(event)
    play_stage(event)
    page = words(client_for(member).get(club.url("match", table.table_id)))
    assert f'<a href="{event.url}" dir="auto">Friday cup</a> · Stage 1 · Table 1' in page


def test_an_event_that_is_started_by_hand_promises_no_exact_start(club, owner, member, client_for):
    event = event_in(club, owner, [member], pace="by_hand")
    assert "The organizer plans to start it" in words(client_for(member).get(event.url))
    assert "until you press Start now" in words(client_for(owner).get(f"{event.url}organize/"))


def test_the_open_page_of_somebody_who_is_asked_to_be_a_partner_hears_of_it(
    club, owner, member, client_for, monkeypatch
):
    event = event_in(club, owner, [owner], pairs_allowed=True)
    monkeypatch.setattr(news, "tell_user", tell_user := Mock())
    for button in ("invite", "decline"):
        tell_user.reset_mock()
        client_for(owner).post(
            f"{event.url}partner/", {"do": button, "partner": member, "entry": event.entries.get().pk}
        )
        tell_user.assert_any_call(member.pk, "event")


def test_a_table_with_real_cards_leads_to_its_score_pad(club, owner, member, client_for):
    event = event_in(club, owner, [owner, member], way="real_cards")
    (table,) = start(event)
    assert f'id="go" href="{club.url("pad", table.pad_id)}"' in words(client_for(member).get(event.url))


def test_a_matchday_on_the_same_deal_leads_to_the_deal(club, owner, member, client_for):
    event = event_in(club, owner, [owner, member], "league", way="same_deal")
    (table,) = start(event)
    assert f'id="go" href="{table.stage.challenge.url}"' in words(client_for(member).get(event.url))
    play(attempts.enter(table.stage.challenge, member), [10])
    page = words(client_for(member).get(event.url))
    assert "You’ve played this deal" in page and "You get one try" not in page


def test_a_long_events_earlier_stages_have_pages_of_their_own(club, owner, client, monkeypatch):
    monkeypatch.setattr(board, "MOST_FOLDED_TABLES", 0)
    event = event_in(club, owner, players(club, 2), way="real_cards")
    (table,) = start(event)
    play_stage(event)
    pad, stage = club.url("pad", table.pad_id), club.url("event_stage", event.id, 1)
    page = words(client.get(event.url))
    assert stage in page and pad not in page and pad in words(client.get(stage))


def test_a_round_changes_only_its_own_table_on_the_board(club, owner):
    event = event_in(club, owner, players(club, 8), way="real_cards", rounds=3)
    table = start(event)[1]
    before = board.render_board(overview(event))
    write_round(table, owner)
    advance(event)
    assert list(board.render_board(overview(event)).changes_since(before)) == [f"table-{tables(event)[1].pk}"]


@pytest.fixture
def followed(transactional_db, club, owner, member, client_for):
    return event_in(club, owner), [client_for(user) for user in (owner, member, None)]


async def test_the_open_pages_of_an_event_share_one_rendering(followed, club, member, monkeypatch):
    event, browsers = followed
    monkeypatch.setattr(EventAudience, "rest_s", 0)
    monkeypatch.setattr(consumers, "render_board", render := Mock(wraps=board.render_board))

    def enter():
        with club_scope(club):
            entries.enter(event, member)

    async with browser_sockets() as connect:
        peers = [await connect(browser, f"/c/aces/ws/events/{event.id}/") for browser in browsers]
        await eventually(lambda: all(peer.frames for peer in peers))
        render.reset_mock()
        await sync_to_async(enter)()
        await eventually(lambda: all("Mabel" in json.dumps(peer.frames) for peer in peers))
    assert 1 <= render.call_count < len(peers)  # the last page's arrival may have asked for one more
