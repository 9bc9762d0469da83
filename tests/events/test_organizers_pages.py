"""Creating an event, and stepping in when something goes wrong."""

from datetime import UTC, datetime, timedelta
from unittest.mock import patch

import pytest

from clubs.models import AuditEntry
from events.models import Event
from events.services.plan import default_plan, plan_of
from games.live.store import StoreUnavailable
from games.views.actions import UNAVAILABLE
from moderation.models import Report
from tests.events.steps import (
    advance,
    event_in,
    get_ready,
    people_at,
    play_stage,
    players,
    standings,
    start,
    tables,
    write_round,
)
from tests.events.test_pages import BY_SCRIPT, words

pytestmark = pytest.mark.usefixtures("in_club")


@pytest.fixture
def organizer(owner, client_for):
    return client_for(owner)


def as_shown(browser, address):
    """What the form on this page would send if nothing were touched."""
    form = browser.get(address).context["form"]
    values = {field.name: field.value() for field in form}
    if "starts_at" in values:
        values["starts_at"] = f"{values['starts_at']:%Y-%m-%dT%H:%M}"
    return {name: "" if value is None else value for name, value in values.items()}


@pytest.mark.parametrize("format", ["swiss", "knockout", "league"])
def test_choosing_a_format_and_nothing_else_makes_an_event_with_its_defaults(club, organizer, format):
    address = club.url("new_event")
    answer = organizer.post(address, as_shown(organizer, address) | {"format": format})
    event = Event.objects.get()
    assert answer.url == event.url
    assert plan_of(event) == default_plan(club, format, event.starts_at)

    before, address = plan_of(event), club.url("event_edit", event.id)
    assert organizer.post(address, as_shown(organizer, address)).url == event.url
    assert plan_of(Event.objects.get()) == before


@pytest.mark.parametrize(("zone", "hour"), [("Asia/Tokyo", 10), ("", 19), ("../nowhere", 19), ("America", 19)])
def test_a_start_is_typed_in_the_browsers_zone_or_else_the_clubs(club, organizer, zone, hour):
    day = datetime.now(UTC).date() + timedelta(days=3)
    organizer.post(club.url("new_event"), {"format": "swiss", "starts_at": f"{day}T19:00", "zone": zone})
    assert Event.objects.get().starts_at == datetime(day.year, day.month, day.day, hour, tzinfo=UTC)


@pytest.mark.parametrize(
    ("typed", "field"),
    [
        ({"starts_at": "2001-01-01T10:00"}, "starts_at"),
        ({"starts_at": "0001-01-01T00:00", "zone": "Asia/Tokyo"}, "starts_at"),
        ({"format": "league", "matchdays": 99}, "matchdays"),
        ({"way": "same_deal"}, "way"),
        ({"table_size": "9" * 30}, "table_size"),
    ],
)
def test_a_mistake_is_shown_at_its_field_and_nothing_typed_is_lost(club, organizer, typed, field):
    address = club.url("new_event")
    answer = organizer.post(address, as_shown(organizer, address) | {"title": "Friday cup"} | typed)
    assert list(answer.context["form"].errors) == [field]
    assert 'value="Friday cup"' in words(answer) and not Event.objects.exists()


def test_the_estimate_follows_the_form(club, organizer):
    def estimate(**chosen):
        return words(organizer.get(club.url("event_estimate"), chosen))

    assert "Takes about 40 minutes" in estimate(format="swiss", stage_count=3)
    assert "Takes about 1 hr 25 min" in estimate(format="swiss", stage_count=6)
    assert "Runs for about 7 weeks" in estimate(format="league")
    assert "Stages: Choose a number from 1 to 12." in estimate(format="swiss", stage_count=13)
    assert "Only a league can be played on the same deal." in estimate(format="swiss", way="same_deal")
    assert "Stages: Enter a whole number." in estimate(format="swiss", stage_count="many")
    assert "Takes" not in estimate()


def test_in_a_league_that_is_made_shorter_than_the_matchdays_that_count_all_of_them_do(club, organizer):
    address = club.url("new_event")
    answer = organizer.post(address, as_shown(organizer, address) | {"format": "league", "matchdays": 4}, follow=True)
    assert "All 4 matchdays count" in words(answer)


def test_only_staff_create_and_organize(club, owner, member, client_for):
    event = event_in(club, owner)
    for address in (club.url("new_event"), f"{event.url}edit/", f"{event.url}organize/"):
        assert client_for(member).get(address).status_code == client_for(member).post(address).status_code == 403


def test_an_event_that_has_started_can_still_be_renamed(club, owner, organizer):
    event = event_in(club, owner, players(club, 2))
    start(event)
    address = club.url("event_edit", event.id)
    assert set(as_shown(organizer, address)) == {"title", "description"}
    assert "Saturday cup" in words(organizer.post(address, {"title": "Saturday cup"}, follow=True))


def test_the_organizer_draws_the_tables_swaps_two_marks_one_and_starts_by_hand(club, owner, organizer):
    event = event_in(club, owner, players(club, 4), table_size=2, pace="by_hand")
    stage = club.url("event_manage_stage", event.id, 1)
    organizer.post(stage, {"do": "seat"})
    one, other = (table.seats.first().entry for table in tables(event))
    assert "Swaps seats with" in words(organizer.get(stage))
    organizer.post(stage, {"do": "swap", "first": one.pk, "second": other.pk})
    assert [table.seats.first().entry for table in tables(event)] == [other, one]
    organizer.post(club.url("event_manage_table", event.id, tables(event)[0].pk), {"do": "real_cards"})
    organizer.post(stage, {"do": "start"})
    advance(event)
    assert [(bool(table.pad_id), bool(table.table_id)) for table in tables(event)] == [(True, False), (False, True)]


def test_tables_with_real_cards_can_swap_until_their_first_round_is_written(club, owner, organizer):
    event = event_in(club, owner, players(club, 4), table_size=2, way="real_cards", rounds=2)
    one, other = (table.seats.first().entry for table in start(event))
    assert "Swap seats" in words(organizer.get(f"{event.url}organize/"))
    organizer.post(club.url("event_manage_stage", event.id, 1), {"do": "swap", "first": one.pk, "second": other.pk})
    advance(event)
    assert [table.seats.first().entry for table in tables(event)] == [other, one]
    write_round(tables(event)[0], owner)
    assert "Swap seats" not in words(organizer.get(f"{event.url}organize/"))


def test_a_table_of_names_is_offered_its_score_pad_and_not_online_play(club, owner, organizer):
    event = event_in(club, owner)
    for name in ("Granny", "Gramps"):
        assert organizer.post(f"{event.url}organize/", {"do": "add_name", "name": name}).url.endswith("#new-name")
    start(event)
    page = words(organizer.get(f"{event.url}organize/"))
    assert "Score pad</a>" in page and "Play online" not in page


def test_the_organizer_is_asked_about_somebody_who_would_sit_alone(club, owner, organizer):
    event = event_in(club, owner, players(club, 3), head_starts_allowed=True)
    page = club.url("event_organize", event.id)
    organizer.post(page, {"do": "add_name", "name": "Granny"})
    assert organizer.post(page, {"do": "add_name", "name": "granny"}, headers=BY_SCRIPT).status_code == 422
    start(event)
    asked = words(organizer.get(page))
    assert "Granny would sit alone" in asked and "Change how they play" not in asked  # which Granny could not
    entry = club.url("event_manage_entry", event.id, event.entries.first().pk)
    assert "Plays with real cards" in words(organizer.get(entry))
    organizer.post(entry, {"do": "save", "real_cards": "on", "nertz_size": 5})
    advance(event)
    assert sorted(table.real_cards for table in tables(event)) == [False, True]


def test_the_organizer_gives_a_head_start_removes_an_entrant_and_lets_them_back_in(club, owner, member, organizer):
    address = club.url("new_event")
    organizer.post(address, as_shown(organizer, address) | {"head_starts_allowed": "on"})
    event = Event.objects.get()
    organizer.post(f"{event.url}enter/")
    address = club.url("event_manage_entry", event.id, event.entries.get().pk)
    organizer.post(address, {"do": "save", "nertz_size": 9})
    assert "Nertz pile of 9" in words(organizer.get(event.url))
    for button, state in [("remove", "removed"), ("readmit", "entered")]:
        organizer.post(address, {"do": button})
        assert event.entries.get().state == state


def test_the_organizer_starts_a_table_without_the_missing_and_cuts_it_short(club, owner, organizer):
    event = event_in(club, owner, players(club, 3), rounds=5)
    (table,) = start(event)
    get_ready(table, *people_at(table)[:2])
    assert f"Not ready: <bdi>{people_at(table)[2]}</bdi> " in words(organizer.get(f"{event.url}organize/"))
    address = club.url("event_manage_table", event.id, table.pk)
    assert "Make this the last round" in words(organizer.post(address, {"do": "start"}, follow=True))
    get_ready(table)  # An open page would have had the cards dealt.
    assert "Last round" in words(organizer.post(address, {"do": "last_round"}, follow=True))


def test_the_organizer_is_told_when_the_tables_cannot_be_reached(club, owner, organizer):
    event = event_in(club, owner, players(club, 2))
    (table,) = start(event)
    with patch("games.services.logs.submit", side_effect=StoreUnavailable):
        page = organizer.post(club.url("event_manage_table", event.id, table.pk), {"do": "start"}, follow=True)
    assert [str(message) for message in page.context["messages"]] == [UNAVAILABLE]


def test_a_corrected_result_is_marked_and_audited_and_the_standings_follow(club, owner, organizer):
    event = event_in(club, owner, players(club, 2), way="real_cards", stage_count=1)
    (table,) = start(event)
    play_stage(event)
    winner, loser = (seat.entry for seat in table.seats.order_by("place"))
    address = club.url("event_manage_table", event.id, table.pk)
    assert "Correct the result" in words(organizer.get(address))
    correction = {"do": "correct", "correction": 1, f"place_{winner.pk}": 2, "reason": "Miscounted"}
    assert organizer.post(address, correction, headers=BY_SCRIPT).status_code == 422
    organizer.post(address, correction | {f"place_{loser.pk}": 1})
    assert standings(event) == {str(loser): 7, str(winner): 1}
    assert "Corrected" in words(organizer.get(event.url))
    assert AuditEntry.objects.filter(detail__contains="Miscounted").exists()


def test_a_canceled_event_offers_no_correction(club, owner, organizer):
    event = event_in(club, owner, players(club, 2), way="real_cards", pace="by_hand")
    start(event)
    play_stage(event)
    page = f"{event.url}organize/"
    assert "Correct the result" in words(organizer.get(page))
    assert "Correct the result" not in words(organizer.post(page, {"do": "cancel"}, follow=True))


def test_a_moderator_takes_over_moves_the_start_and_cancels(club, owner, moderator, member, client_for):
    event, browser = event_in(club, owner, [member]), client_for(moderator)
    later = event.starts_at + timedelta(days=1)
    browser.post(club.url("event_manage_stage", event.id, 1), {"do": "reschedule", "when": later.isoformat()})
    for button in ("take_over", "cancel"):
        browser.post(club.url("event_organize", event.id), {"do": button})
    event.refresh_from_db()
    assert (event.organizer, event.starts_at) == (moderator, later)
    assert "This event was canceled" in words(client_for(member).get(event.url))


def test_a_reported_title_reaches_the_administrators_who_can_remove_it(club, owner, member, administrator, client_for):
    event = event_in(club, owner, title="Rude cup")
    address = f"{club.url('report')}?event={event.id}"
    assert address in words(client_for(member).get(event.url))
    client_for(member).post(address, {"topic": "name"})
    case, browser = Report.objects.get().case, client_for(administrator)
    assert (case.subject, case.escalated) == (owner, True)
    assert "Rude cup" in words(browser.get(case.get_absolute_url()))
    browser.post(club.url("mod_erase_event_text", event.id))
    assert "Rude cup" not in words(client_for(member).get(event.url))
