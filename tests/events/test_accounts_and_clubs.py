"""What happens to an account or a club elsewhere on the site reaches its events."""

import csv
import re
from datetime import timedelta
from unittest.mock import patch

import icalendar
import pytest
from django.utils import timezone

from accounts import family, merging
from accounts.guests import expire_guests
from accounts.models import User
from accounts.services import delete_account, personal_data, rename, reset_name
from clubs import members
from clubs.scope import club_scope
from events.models import Event
from events.services import departures, entries, gathering, pairs, planning
from games.models.inbox import Notice
from games.models.ranked import Rating
from games.models.standings import ALL_TIME, PointsTotal
from tests.events.steps import (
    advance,
    at,
    event_in,
    get_ready,
    plan_for,
    play,
    play_stage,
    players,
    refused,
    standings,
    start,
)

pytestmark = pytest.mark.usefixtures("in_club")


def merge(guest, user):
    merging.merge(guest, user)
    departures.look_again_at(guest.pk)


def event_with_a_pair(club, owner, first, second, *others):
    event = event_in(club, owner, [first, *others], way="real_cards", pairs_allowed=True, stage_count=1)
    pairs.invite(event, first, second)
    pairs.accept(event.entries.get(user=first), second)
    return event


def club_points():
    return {total.user: total.points for total in PointsTotal.objects.filter(period=ALL_TIME)}


def test_a_guest_who_has_played_keeps_their_points_in_an_account_that_entered_late(club, owner, member, guest, enrol):
    event = event_in(club, owner, [enrol(guest, club), *players(club, 2)], way="real_cards", break_minutes=5)
    start(event)
    play_stage(event)
    before = standings(event)
    entries.enter(event, member)
    merge(guest, member)
    assert standings(event) == {name.replace("Gus", "Mabel"): points for name, points in before.items()}
    assert event.entries.get(user=member).is_playing


def test_a_guest_who_came_in_place_of_their_account_plays_on_as_it(
    club, owner, member, guest, enrol, django_capture_on_commit_callbacks
):
    event = event_in(club, owner, [enrol(guest, club), member, owner], break_minutes=5)
    [table] = start(event)
    get_ready(table, guest, owner)
    gathering.start_without_absent(table, owner)
    with django_capture_on_commit_callbacks(execute=True):
        merge(guest, member)
    play(table)
    advance(event)
    assert {seat.entry.user for seat in table.seats.exclude(place=None)} == {member, owner}
    assert event.entries.get(user=member).is_playing


def test_a_merge_brings_no_way_back_in_but_brings_an_invitation(club, owner, member, guest, enrol):
    shut = event_in(club, owner, [enrol(guest, club), member])
    entries.remove(shut.entries.get(user=member), owner)
    paired = event_in(club, owner, [owner, member], title="Pairs", pairs_allowed=True)
    pairs.invite(paired, owner, guest)
    merge(guest, member)
    assert [(entry.user, entry.state) for entry in shut.entries.all()] == [(member, "removed")]
    assert paired.entries.get(user=owner).invited == member


def test_a_guest_who_is_left_behind_is_no_longer_entered_or_asked(club, owner, guest, enrol):
    event = event_in(club, owner, [owner, enrol(guest, club)], pairs_allowed=True)
    pairs.invite(event, owner, guest)
    merging.leave_behind(guest)
    departures.look_again_at(guest.pk)
    assert [(entry.user, entry.invited) for entry in event.entries.all()] == [(owner, None)]


def test_a_guest_who_has_entered_outlasts_the_clean_up(club, owner, guest, enrol):
    event = event_in(club, owner, [enrol(guest, club)])
    with at(timezone.now() + timedelta(days=60)):
        expire_guests()
    assert str(event.entries.get()) == "Gus"


@pytest.mark.parametrize("change", [delete_account, lambda user: reset_name(user, "Nice")], ids=["deleted", "reset"])
@pytest.mark.parametrize("who", ["Alma", "Bert", "Cleo"])
def test_a_name_that_is_gone_leaves_the_event_and_its_score_pad(
    club, owner, enrol, client, django_capture_on_commit_callbacks, who, change
):
    people = {name: enrol(User.objects.create_user(name), club) for name in ("Alma", "Bert", "Cleo")}
    event = event_with_a_pair(club, owner, *people.values())
    [table] = start(event)
    play_stage(event)
    before = sorted(standings(event).values())
    with django_capture_on_commit_callbacks(execute=True):
        change(people.pop(who))
    for address in (event.url, f"{event.url}results.csv", table.pad.url, club.url("home")):
        page = client.get(address).text
        assert who not in page and all(name in page for name in people), address
    assert sorted(standings(event).values()) == before


def test_two_guests_of_one_name_cannot_both_be_in_an_event(club, owner, guest, enrol):
    twin, other = (enrol(User.objects.create_user(name, is_guest=True), club) for name in ("Gus", "Hal"))
    event = event_in(club, owner, [enrol(guest, club), other], pairs_allowed=True)
    with refused("name_taken"):
        entries.enter(event, twin)
    with refused("name_taken"):
        rename(other, "gus")
    rename(twin, "Gus B")
    entries.enter(event, twin)
    planning.cancel(event, owner)
    rename(other, "Gus")


def test_a_name_that_is_taken_makes_no_guest_and_a_guest_is_asked_for_another(
    default_club, administrator, guest, client_for
):
    event = event_in(default_club, administrator, [guest])
    assert "already called" in client_for(None).post(f"{event.url}enter/", {"name": "gus"}, follow=True).text
    assert User.objects.filter(is_guest=True).count() == 1
    twin = client_for(User.objects.create_user("Gus", is_guest=True))
    assert 'id="guest-name"' in twin.get(event.url).text
    assert "Gus B" in twin.post(f"{event.url}enter/", {"name": "Gus B"}, follow=True).context["board"]


def test_an_entrant_whose_name_the_club_has_since_refused_is_told(club, owner, member, client_for):
    event = event_in(club, owner, [member])
    club.extra_words = "mabel"
    club.save()
    assert "Change it to play here" in client_for(member).get(event.url).text


def test_both_of_a_pair_with_real_cards_get_points_in_the_clubs_standings(club, owner):
    first, second, single = players(club, 3)
    event = event_with_a_pair(club, owner, first, second, single)
    start(event)
    play_stage(event)
    points = club_points()
    assert points[first] == points[second] == 8 - points[single]


def test_an_events_match_is_in_the_history_and_the_standings_but_not_rated(club, owner, member, client):
    event = event_in(club, owner, [owner, member], stage_count=1)
    [table] = start(event)
    play_stage(event)
    assert {str(user): points for user, points in club_points().items()} == standings(event)
    assert not Rating.objects.exists()
    assert table.table_id in client.get(club.url("history")).text
    assert table.table_id not in client.get(club.url("player", member.pk), {"kind": "ranked"}).text


def test_the_leave_dialog_at_an_events_table_threatens_no_rating(club, owner, member, client_for):
    [table] = start(event_in(club, owner, [owner, member]))
    get_ready(table, owner, member)
    dialog = client_for(member).get(club.url("table_leaving", table.table_id)).text
    assert re.search("placed last|will be void", dialog) and "rating" not in dialog


def test_a_clubs_home_asks_its_staff_for_an_event_until_there_is_one(club, owner, member, client_for):
    def offered_to():
        return [
            user for user in (owner, member) if club.url("new_event") in client_for(user).get(club.url("home")).text
        ]

    assert offered_to() == [owner]
    event_in(club, owner)
    assert offered_to() == []


def test_somebody_who_has_left_a_private_club_is_not_told_an_events_new_title(private_club, owner, member):
    with club_scope(private_club):
        event = event_in(private_club, owner, [member], way="real_cards")
        entries.add_name(event, owner, "Granny")
        start(event)
        members.leave(private_club, member)
        planning.edit(event, owner, plan_for(private_club, title="Secret cup"))
    assert Notice.objects.filter(user=member).exists()
    assert "Secret cup" not in str(personal_data(member))
    assert "Secret cup" in str(personal_data(owner))


def test_an_organizer_in_family_mode_types_no_title_and_erases_none(club, owner, client_for):
    event = event_in(club, owner)
    family.set_family_mode(owner, True)
    with refused("family_mode"):
        event_in(club, owner)
    form = {"format": "knockout", "starts_at": event.starts_at.isoformat(), "title": ""}
    client_for(owner).post(f"{event.url}edit/", form)
    event.refresh_from_db()
    assert (event.title, event.format) == ("Friday cup", "knockout")


def test_visitors_read_a_title_so_a_clubs_allowed_words_do_not_count(club, owner):
    club.allowed_words, club.extra_words = "shit", "turnip"
    club.save()
    for text in ({"title": "Shit cup"}, {"description": "Bring a turnip"}):
        with refused("bad_word"):
            event_in(club, owner, **text)


def test_an_event_whose_only_typed_text_is_an_entrants_name_can_be_reported(club, owner, member, client_for):
    event = event_in(club, owner, title="", way="real_cards")
    assert "?event=" not in client_for(member).get(event.url).text
    entries.add_name(event, owner, "Granny")
    assert "?event=" in client_for(member).get(event.url).text


def test_closing_a_club_cancels_its_events_and_their_repeats(club, owner, member, django_capture_on_commit_callbacks):
    running = event_in(club, owner, [owner, member], repeat="weekly")
    start(running)
    with django_capture_on_commit_callbacks(execute=True):
        members.close(club, owner)
    for event in Event.objects.all():
        advance(event)
    assert [event.state for event in Event.objects.all()] == ["canceled"] * 2


def test_the_results_can_be_downloaded_only_so_often(club, owner, client):
    event = event_in(club, owner)
    with patch("accounts.decorators.allow", return_value=False):
        assert [client.get(f"{event.url}results.{kind}").status_code for kind in ("csv", "json")] == [429, 429]


def test_typed_text_stays_text_in_the_files(club, owner, member, client):
    description = "One\r\nEND:VEVENT\rBEGIN:VEVENT\nATTENDEE:mailto:a@example.org; x,y"
    event = event_in(club, owner, [member], title="Cup\r\nLOCATION:Elsewhere", description=description)
    [item] = icalendar.Calendar.from_ical(client.get(f"{event.url}calendar.ics").content).events
    assert item["summary"] == "Cup LOCATION:Elsewhere" and not {"LOCATION", "ATTENDEE"} & set(item)
    User.objects.filter(pk=member.pk).update(username="=1+1")
    rows = list(csv.reader(client.get(f"{event.url}results.csv").text.splitlines()))
    assert rows[1][1] == "'=1+1"
