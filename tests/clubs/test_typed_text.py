"""Searches, names and time zones, through the clubs' own forms."""

import re

import pytest

from accounts.models import User
from clubs.audit import record
from clubs.models import Club
from clubs.time_zones import time_zones


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("клуб", "Клуб Ромашка"),
        ("equipe", "Équipe Café"),
        ("Granny’s", "Granny's Table"),
        ("tuesday owls", "Tuesday Night Owls"),
        ("№1", "Aces™ №1 👩🏽‍🚀"),
    ],
)
def test_a_club_is_stored_as_typed_and_found(client_for, club, outsider, typed, name):
    form = {"name": f"{name}\u200e", "access": "open", "accent": "plum", "time_zone": "UTC"}
    client_for(outsider).post("/clubs/new/", form)
    assert [found.name for found in client_for(None).get("/clubs/", {"q": typed}).context["page"]] == [name]


def test_every_search_for_people_forgives_the_same(client_for, club, administrator, enrol):
    sought = enrol(User.objects.create_user("Анна Marie O’Néil"), club)
    record(club, administrator, "noted", sought)
    pages = [*map(club.url, ["club_members", "mod_players", "mod_log"]), "/admin/accounts/user/"]
    for page in [*pages, "/admin/clubs/membership/"]:
        assert sought.username in client_for(administrator).get(page, {"q": "o'neil анна"}).text, page
        assert sought.username not in client_for(administrator).get(page, {"q": "o'neil вера"}).text, page


def test_a_look_alike_is_not_appointed(client_for, default_club, administrator, member):
    page = client_for(administrator).post("/members/appoint/", {"name": "MabeI"}).text
    assert "Nobody is named MabeI. Did you mean Mabel?" in page


def test_time_zones_are_places_each_once():
    zones = dict(time_zones())
    assert (zones["Europe/Oslo"], zones["Asia/Kolkata"]) == ("Oslo, Norway", "Kolkata, India")
    assert len(set(zones.values())) == len(zones)
    assert not [zone for zone in zones if re.match("Etc/|US/|Asia/Calcutta", zone)]


@pytest.mark.parametrize(("stored", "shown"), [("Etc/GMT+5", "UTC−05:00"), ("US/Eastern", "New York, United States")])
def test_a_stored_zone_keeps_working(client_for, club, owner, stored, shown):
    Club.objects.filter(pk=club.pk).update(time_zone=stored)
    page = client_for(owner).get(club.url("club_settings"))
    assert f"selected>{shown}<" in page.text and page.text.count(shown) == 1
    client_for(owner).post(club.url("club_settings"), page.context["form"].initial | {"name": "Renamed"})
    club.refresh_from_db()
    assert (club.name, club.time_zone) == ("Renamed", stored)
    assert shown in client_for(owner).get(club.url("home")).text
