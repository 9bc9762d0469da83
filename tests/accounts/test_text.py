import unicodedata
from importlib import import_module

import pytest
from allauth.account.models import EmailAddress
from django.apps import apps
from django.core.exceptions import ValidationError
from django.db import transaction
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from accounts.backends import names_for
from accounts.models import User
from accounts.names import tidy
from accounts.search import matching, player_named
from accounts.text import clean_address, clean_line, clean_paragraphs, fold, name_key
from clubs.models import Club
from tests.accounts.steps import PASSWORD, log_in, logged_in, sign_up

SCOTLAND = "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"
AWKWARD = [*"aAsSßẞıİeéÆæﬁ™ '’´ʼ.%_\\[^-@\n\r\0ำㅋ가ｶﾞガйىی😀🏽❤🏴", SCOTLAND]
AWKWARD += "\u0301\u0323\u1100\u1161\u200b\u200c\u200d\u200e\u202e\u2800\u3164\ufe0f\U000e0067\U000e007f"
texts = st.text(max_size=12) | st.lists(st.sampled_from(AWKWARD) | st.characters(), max_size=8).map("".join)
with_database = settings(max_examples=80, suppress_health_check=list(HealthCheck))
respelling = import_module("accounts.migrations.0003_one_spelling")


@pytest.mark.parametrize(
    "text",
    [
        SCOTLAND,
        "👩🏽‍🤝‍👨🏿",
        "🏳️‍🌈",
        "❤️‍🔥",
        "1️⃣",
        "🇳🇴",
        "می\u200cروم",
        "ශ්\u200dරී",
        "น้ำ",
        "ខ្ញុំ\u200bទៅ",
        "x² ½ ™ ㅋㅋ",
        "\u0600١",
    ],
)
def test_real_characters_are_stored_as_typed(text):
    assert clean_line(f" {text}\u200e\n") == text


@pytest.mark.parametrize(
    "blank", "\u200b\u200d\u2060\u2800\u3164\uffa0\u115f\ufe0f\u034f\u00ad\u0301\u3000\U000e0067\0"
)
def test_what_shows_nothing_is_stored_as_nothing(blank):
    assert clean_line(f"{blank} {blank}{blank}") == clean_paragraphs(f"{blank}\n{blank}") == ""


@pytest.mark.parametrize("clean", [clean_line, clean_paragraphs, clean_address, tidy])
@settings(max_examples=400)
@given(text=texts)
def test_cleaning_twice_changes_nothing(clean, text):
    assert clean(clean(text)) == clean(text)


def finds(typed, stored):
    Club.objects.update_or_create(slug="sought", defaults={"name": "", "description": stored})
    return Club.objects.filter(matching(typed, "name", "description"), slug="sought").exists()


@with_database
@given(text=texts)
@example("Maßstab sß ẞ")
@example("%_\\")
def test_whatever_can_be_stored_is_found_by_typing_it(db, text):
    for stored in clean_line(text), clean_line(tidy(text)):
        assert finds(stored, stored)
    assert finds(text, clean_line(text))
    assert finds(unicodedata.normalize("NFD", text), clean_line(text))


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("клуб", "Клуб Ромашка"),
        ("equipe", "Équipe Café"),
        ("ÉQUIPE", "equipe"),
        ("Granny’s", "Granny's Table"),
        ("grannys", "Granny’s Table"),
        ("owls tuesday", "Tuesday Night Owls"),
        ("auntbea", "Aunt Bea"),
        ("strasse", "Hauptstraße"),
        ("straße", "HAUPTSTRASSE"),
        ("lodz", "Łódź"),
        ("istanbul kiz", "İstanbul Kız"),
        ("οδυσσεασ", "Οδυσσέας"),
        ("елка", "Ёлка"),
        ("علي", "عَلی"),
        ("שלום", "שָׁלוֹם"),
        ("さくら", "サクラ会"),
        ("ｎｅｒｔｚ ٢", "Nertz 2"),
        ("viet", "Việt"),
        ("น้ำ", "น้\u0e4d\u0e32"),
        ("🃏", "The 🃏 club"),
        ("salt & pepper", "Salt and Pepper"),
    ],
)
def test_a_search_forgives_what_keyboards_differ_in(db, typed, stored):
    assert finds(typed, stored)


@pytest.mark.parametrize(
    ("typed", "stored"), [("Ian", "Lan"), ("night cats", "Night Owls"), ("%", "Owls"), (".*", "Owls"), ("🃏", "Owls")]
)
def test_a_search_finds_nothing_else(db, typed, stored):
    assert not finds(typed, stored)


def test_a_look_alike_is_offered_and_never_picked(db):
    lan, zoe = User.objects.create_user("Lan"), User.objects.create_user("Zoë O’Neil")
    assert [player_named(name) for name in (" LAN\u200e", "@Lan", "zoe oʼneil")] == [lan, lan, zoe]
    for typed in "Ian", "1an", "Lаn":
        with pytest.raises(ValidationError) as refusal:
            player_named(typed)
        assert refusal.value.messages == [f"Nobody is named {typed}. Did you mean Lan?"]
    with pytest.raises(ValidationError) as refusal:
        player_named("Ian", User.objects.exclude(pk=lan.pk))
    assert refusal.value.messages == ["Nobody is named Ian."]


@pytest.mark.parametrize(
    "typed",
    [
        *["sam@müller.example", "sam@xn--mller-kva.example", "Sam@MU\u0308LLER.example", "sam@müller.example\u200e"],
        *["ｓａｍ＠müller。example", "Sam <sam@müller.example>", "mailto:sam@müller.example", " sam@müller.example. "],
    ],
)
def test_an_address_has_one_stored_form(db, client, client_for, outbox, typed):
    sign_up(client, "Sam", typed)
    assert [logged_in(client).email] == outbox[0].to == ["sam@xn--mller-kva.example"]
    assert "sam@müller.example" in client.get("/accounts/settings/").text
    log_in(browser := client_for(None), typed)
    assert logged_in(browser) == logged_in(client)


def store_as_0_1_did(name, **fields):
    user = User.objects.create_user(f"placeholder {User.objects.count()}", **fields)
    User.objects.filter(pk=user.pk).update(username=name, name_key=name_key(name))
    return user


def test_stored_addresses_and_names_are_respelled(db, client):
    spellings = ["sam@müller.example", "sam@xn--mller-kva.example", "bea@example.org\u200e"]
    for name, email in zip(["O \u0301Neil", "DʼArcy", "Bea"], spellings, strict=True):
        user = store_as_0_1_did(name, password=PASSWORD)
        User.objects.filter(pk=user.pk).update(email=email)
        EmailAddress.objects.create(user=user, email=email, verified=True, primary=True)
    respelling.respell_names(apps, None)
    respelling.respell_addresses(apps, None)
    assert list(User.objects.order_by("pk").values_list("username", "email", "emailaddress__verified")) == [
        ("O’Neil", spellings[1], False),
        ("D’Arcy", spellings[1], True),
        ("Bea", "bea@example.org", True),
    ]
    log_in(client, "bea@example.org")
    assert logged_in(client).username == "Bea"


@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("Zoë 李", "zoe李"),
        ("O \u0301Neil", "onell"),
        ("DʼArcy", "dʼarcy"),
        ("Вот-1", "botl"),
        ("Þórn", "þom"),
        ("ガ", "カ\u3099"),
    ],
)
def test_names_have_the_keys_that_0_1_stored(name, key):
    assert name_key(name) == key


names_of_0_1 = st.text(st.characters(categories=["L", "M", "N"]) | st.sampled_from(" -_.'’´ʼʻ·aOำ"), max_size=6)


@with_database
@given(typed=st.lists(names_of_0_1, max_size=3, unique_by=name_key))
@example(["OʼNeil", "O'Neil", "OʻNeil"])
def test_no_name_stored_by_0_1_stops_logging_in(db, typed):
    stored = {name: " ".join(unicodedata.normalize("NFKC", name).split()) for name in typed if name_key(name)}
    with transaction.atomic():
        users = {name: store_as_0_1_did(stored[name]) for name in stored}
        respelling.respell_names(apps, None)
        for name, user in users.items():
            user.refresh_from_db()
            for login in {name, stored[name], user.username}:
                assert User.objects.get_by_natural_key(names_for(login)[0]) == user
        transaction.set_rollback(True)


def test_folding_keeps_different_words_apart():
    assert len({fold(word) for word in ["Ian", "Lan", "राम", "रीमा", "민준", "민주", "Вера", "Bepa"]}) == 8
