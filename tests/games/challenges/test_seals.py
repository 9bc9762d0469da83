"""Until a challenge closes, no route shows its cards. Routes are found, not listed, so a new one is tried too."""

import re
from datetime import date

import pytest
from django.apps import apps
from django.contrib import admin
from django.urls import reverse

from clubs.scope import club_scope
from games.services.history.matches import unsealed
from games.tasks.challenges import keep_deadlines
from tests.games.challenges.attempts import challenge_in, move_deadline, play
from tests.games.matches import stored_match
from tests.walker.routes import body, routes

pytestmark = pytest.mark.slow

CARD = "[A2-9TJQK][SHDC]"
CARDS = re.compile(rf"""(["']|&quot;|&#x27;){CARD}\1|\b({CARD} ){{5}}""")
PAGES_WITH_PICTURES = {"home", "rules"}  # of cards that are the same every day


def addresses(table, challenge, user):
    """Of every route of the default club whose parameters can be about this attempt."""
    values = {"table_id": table.id, "challenge_id": challenge.id, "day": challenge.day, "user_id": user.pk}
    values |= {"number": 1, "seat": 0}
    ours = [route for route in routes() if route.name and not route.template.startswith("admin/")]
    return {route.name: route.address(values) for route in ours if route.parameters <= set(values)}


@pytest.fixture
def deal(default_club, owner):
    """A quick one, with a day, so that the daily deal's routes show it too."""
    challenge = challenge_in(default_club, owner)
    challenge.day = date(2027, 1, 1)
    with club_scope(default_club):
        challenge.save()
    return challenge


@pytest.fixture
def table(deal, owner):
    return play(deal, owner).table


@pytest.fixture
def showing_cards(deal, table, owner, client_for):
    def showing_cards(viewer, only=""):
        browser, found = client_for(viewer), set()
        for name, address in addresses(table, deal, owner).items():
            if only in address:
                text = body(browser.get(address, {"table": table.id, "player": owner.pk}))
                assert deal.seed not in text, name
                found |= {name} if CARDS.search(text) else set()
        return found

    return showing_cards


@pytest.mark.parametrize("viewer", ["owner", "administrator"])
def test_no_page_or_download_shows_the_cards_of_an_open_challenge(showing_cards, deal, administrator, viewer, request):
    play(deal, administrator)
    own_face_up_cards = {"player", "replay", "review"} if viewer == "owner" else set()
    assert showing_cards(request.getfixturevalue(viewer)) <= PAGES_WITH_PICTURES | own_face_up_cards


def test_once_it_closes_the_same_search_finds_them(showing_cards, deal, table, outsider):
    move_deadline(deal, seconds=-1)
    keep_deadlines()
    assert showing_cards(outsider, only=table.id) >= {"record", "replay"}


@pytest.mark.parametrize(("method", "has_played"), [("get", True), ("post", True), ("get", False)])
def test_anothers_attempt_is_shut_to_visitors_and_to_entrants(
    deal, table, owner, outsider, client_for, method, has_played
):
    send = getattr(client_for(play(deal, outsider).user if has_played else None), method)
    about_it = {name: address for name, address in addresses(table, deal, owner).items() if table.id in address}
    answers = {name: send(address, {"seats": 4, "level": 3}) for name, address in about_it.items()}
    assert {"table", "ghosts", "match", "record", "replay", "review", "practise_deal"} <= set(answers)
    for name, answer in answers.items():
        assert answer.status_code in (403, 404, 405) or "/login/" in answer.get("Location", ""), name


def test_ones_own_attempt_cannot_be_practised_or_passed_on_while_it_is_sealed(default_club, table, owner, client_for):
    for route in ("practise_deal", "challenge_deal"):
        assert client_for(owner).post(default_club.url(route, table.id, 1), {"hours": 1}).status_code == 404


def test_the_admin_shows_neither_cards_nor_seed(deal, table, administrator, client_for):
    browser = client_for(administrator)
    shown = set()
    for model in filter(admin.site.is_registered, apps.get_app_config("games").get_models()):
        route = f"admin:games_{model._meta.model_name}"
        if row := model._base_manager.first():
            shown.add(model.__name__)
            for address in (reverse(f"{route}_changelist"), reverse(f"{route}_change", args=[row.pk])):
                page = browser.get(address)
                assert page.status_code == 200 and deal.seed not in page.text and not CARDS.search(page.text), address
    assert shown >= {"Challenge", "Entrant", "Round"}


def test_a_challenge_match_that_has_lost_its_challenge_stays_sealed(default_club, owner):
    _, casual = (stored_match(default_club, [owner], kind, bots=[3]) for kind in ("challenge", "casual"))
    with club_scope(default_club):
        assert list(unsealed()) == [casual]
