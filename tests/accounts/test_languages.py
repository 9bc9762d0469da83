"""Which language each person gets."""

import re

import pytest
from django.conf import settings
from django.test import Client
from django.utils import translation

from accounts.models import User
from tests.accounts.steps import log_in, sign_up


def browser(accepted="en-US"):
    return Client(headers={"Accept-Language": accepted})


def language_seen_by(client, path="/privacy/"):
    response = client.get(path)
    assert f'<html lang="{response["Content-Language"]}"' in response.text
    return response["Content-Language"]


def choose(client, language, **request):
    return client.post("/accounts/language/", {"language": language}, **request)


@pytest.mark.parametrize(
    ("accepted", "language"),
    [
        ("es-MX", "es"),
        ("es-419,es;q=0.9", "es"),
        ("fr,es;q=0.5", "es"),
        ("en-GB,es;q=0.5", "en"),
        ("fr", "en"),
        (";=", "en"),
    ],
)
def test_the_language_follows_the_browser_and_ends_with_the_request(default_club, accepted, language):
    assert language_seen_by(browser(accepted)) == language
    assert translation.get_language() == "en"


def test_a_visitors_choice_beats_the_browser_and_leads_back_to_the_page(default_club):
    visitor = browser("es-MX")
    response = choose(visitor, "en", headers={"Referer": "http://testserver/rules/?a=1"})
    assert response["Location"] == "http://testserver/rules/?a=1"
    assert language_seen_by(visitor) == language_seen_by(visitor, "/no-such-page/") == "en"
    assert settings.LANGUAGE_COOKIE_NAME.startswith(settings.SESSION_COOKIE_NAME) and not User.objects.exists()
    assert choose(visitor, "", headers={"Referer": "https://example.org/"})["Location"] == "/"
    assert language_seen_by(visitor) == "es"


def test_a_language_that_is_not_offered_is_refused(default_club):
    visitor = browser()
    assert choose(visitor, "klingon").status_code == 422
    visitor.cookies[settings.LANGUAGE_COOKIE_NAME] = "fr"
    assert language_seen_by(visitor) == "en"


def test_a_choice_survives_becoming_a_guest_and_signing_up(default_club):
    visitor = browser()
    choose(visitor, "es")
    visitor.post("/pad/", {"name": ["Ann", "Bob"]})
    assert User.objects.get(is_guest=True).language == language_seen_by(visitor) == "es"
    sign_up(visitor, "Inés")
    assert User.objects.get(username="Inés").language == language_seen_by(visitor) == "es"


def test_an_accounts_choice_holds_on_every_device(default_club, player):
    phone, laptop = browser(), browser()
    log_in(phone, player.username)
    choose(phone, "es")
    log_in(laptop, player.username)
    assert language_seen_by(laptop) == language_seen_by(laptop, "/offline/") == "es"
    choose(phone, "")
    assert language_seen_by(laptop) == language_seen_by(laptop, "/offline/") == "en"


def test_the_first_mail_is_in_the_newcomers_language(default_club, outbox):
    sign_up(browser("es-AR"), "Inés", "ines@example.org")
    sign_up(browser(), "Ann", "ann@example.org")
    spanish, english = outbox
    with translation.override("es"):
        assert spanish.subject == translation.gettext(english.subject) != english.subject


def test_the_scripts_words_are_kept_for_good_at_an_address_that_names_them(default_club, django_assert_num_queries):
    assert "/words/" not in browser().get("/privacy/").text
    [address] = re.findall(r'src="(/words/es\.js\?v=\w+)"', browser("es").get("/privacy/").text)
    with django_assert_num_queries(0):
        response = browser().get(address)
    assert "Ganaste" in response.text and "immutable" in response["Cache-Control"]
    assert "Cache-Control" not in browser().get("/words/es.js?v=older")
    assert browser().get("/words/fr.js").status_code == 404


def test_another_language_makes_the_browser_store_the_offline_page_again():
    assert browser().get("/service-worker.js").text != browser("es").get("/service-worker.js").text
