import pytest
from django.urls import reverse

from accounts.models import User
from accounts.services import reset_path
from nertz_site.pasted_links import meant_path

pytestmark = pytest.mark.django_db
TAILS = [
    ")",
    ",",
    ".",
    ").",
    "...",
    "!",
    ":",
    ";",
    ">",
    "]",
    "'",
    '"',
    "*",
    "_",
    "-",
    "’s",
    "。",
    "，快来",
    "😀",
    " ",
    "\u200e",
]


@pytest.mark.parametrize(
    "page",
    ["/", "/t/5fez87mqwynn/", "/c/aces/challenges/ev6kegcsnvp5/", "/m/5fez87mqwynn/record.json", "/daily/2026-12-25/"],
)
def test_what_follows_a_link_is_left_off(page):
    for tail in TAILS:
        if page != "/" or not any(map(str.isalnum, tail)):
            assert meant_path(page + tail) == meant_path(page.rstrip("/") + tail if page != "/" else page) == page


def test_a_token_keeps_its_own_punctuation():
    for page in reverse("club_invitation", args=["aces", "abc-_"]), reverse("unsubscribe", args=["7:a_-"]):
        assert meant_path(page) == meant_path(f"{page}).") == page


def test_a_table_opens_from_a_link_with_punctuation(client_for, default_club, outsider):
    table = client_for(outsider).post("/play/friends/")["Location"]
    for tail in ")", ",", ")/", "%E2%80%8E":
        answer = client_for(None).get(table + tail, follow=True)
        assert (answer.redirect_chain, answer.status_code) == ([(table, 302)], 200)


def test_a_reset_link_survives_a_period(client, default_club):
    link = reset_path(User.objects.create_user("Bea", password="thirteen to go"))
    assert 'name="password1"' in client.get(f"{link}.", follow=True).text


@pytest.mark.parametrize(
    ("sent", "meant"), [("?seat=1).", "?seat=1"), ("?of=2026-12.", "?of=2026-12"), (")?q=a", "?q=a")]
)
def test_a_query_is_kept_without_its_punctuation(client, sent, meant):
    assert client.get(f"/leaderboard/{sent}")["Location"] == f"/leaderboard/{meant}"


@pytest.mark.parametrize("path", ["/nowhere/)", "/привет", "/%2Fexample.org/)", "/%5Cexample.org"])
def test_a_link_to_no_page_is_still_not_found(client, default_club, path):
    assert client.get(path).status_code == 404
