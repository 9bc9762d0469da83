import gzip
import re
from pathlib import Path

import pytest
from django.contrib.staticfiles import finders
from django.test import Client
from django.views.defaults import bad_request, server_error
from pytest_django.asserts import assertContains

from accounts.models import SiteSettings
from clubs.models import Accent
from games.engine.rules import PRESETS

TOKENS = Path(finders.find("site/tokens.css")).read_text()


def luminance(colour):
    channels = [value / 255 for value in bytes.fromhex(colour)]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize("accent", Accent.values)
def test_every_text_colour_is_readable_on_every_clubs_felt(accent):
    felts = re.search(rf'"{accent}"\] {{ --felt: #(\w+); --felt-deep: #(\w+);', TOKENS).groups()
    inks = [re.search(rf"--{name}: #(\w+)", TOKENS)[1] for name in ("on-felt", "on-felt-muted", "gold")]
    assert min((luminance(ink) + 0.05) / (luminance(felt) + 0.05) for ink in inks for felt in felts) >= 4.5


def test_the_styles_shared_with_the_table_stay_small():
    assert len(gzip.compress(TOKENS.encode())) < 2000


def test_pages_follow_the_players_theme_and_show_the_sites_notice(client, client_for, default_club, guest):
    SiteSettings(notice="Back at <9>").save()
    guest.preferences = {"theme": "dark"}
    guest.save()
    assertContains(client_for(guest).get("/"), 'data-theme="dark"')
    assertContains(client.get("/"), 'data-theme="auto"')
    assertContains(client.get("/clubs/"), "Back at &lt;9&gt;")


def test_the_rules_page_has_every_preset_the_other_names_and_the_clubs_own_rules(client, club):
    club.default_rules = {"flip": 2}
    club.save()
    page = client.get(club.url("rules"))
    for words in (*PRESETS, "Pounce", "Peanuts", "Flip 2 at a time"):
        assertContains(page, words)


def test_every_picture_that_the_manifest_and_link_previews_name_exists(client, default_club):
    named = [icon["src"] for icon in client.get("/manifest.webmanifest").json()["icons"]]
    named.append(client.get("/favicon.ico").url)
    named.append(re.search(r'og:image" content="http://testserver([^"]+)', client.get("/").text)[1])
    assert all(finders.find(url.removeprefix("/static/")) for url in named)


def test_refusals_come_in_the_sites_own_look(client_for, club, member):
    assertContains(client_for(None).get("/nothing/"), "isn’t in the deck", status_code=404)
    assertContains(client_for(member).get(club.url("club_settings")), "for the club’s owner", status_code=403)
    assertContains(Client(enforce_csrf_checks=True).post("/clubs/new/"), "allow cookies for this site", status_code=403)


def test_the_pages_for_a_broken_request_or_server_need_no_database(rf):
    assertContains(server_error(rf.get("/")), "We dropped the cards", status_code=500)
    assertContains(bad_request(rf.get("/"), Exception()), "misdeal", status_code=400)


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("host", "sockets"),
    [("localhost:8000", " ws://localhost:8000 wss://localhost:8000"), ("[::1]:8000", ""), ("a; script-src *", "")],
)
def test_the_content_policy_names_the_sites_own_sockets_and_no_others(client, settings, host, sockets):
    settings.ALLOWED_HOSTS = ["localhost", "[::1]"]
    policy = client.get("/rules/", headers={"host": host})["Content-Security-Policy"]
    assert f"connect-src 'self'{sockets}" in policy.split("; ")
    assert "script-src" not in policy
