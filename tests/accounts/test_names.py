from itertools import product

import pytest
from django.core.exceptions import ValidationError
from django.db import IntegrityError
from django.utils import translation
from hypothesis import given, settings
from hypothesis import strategies as st

from accounts import names, random_names, services
from accounts.models import User
from accounts.services import clean_name
from accounts.text import name_key

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    "name",
    [
        *[
            "Bột Mì",
            "Вот так",
            "ВОТ ТАК",
            "Bo T.",
            "Вот",
            "Mộd",
            "N‘Dour",
            "น้ำฝน",
            "ကျော်",
            "ג׳ורג׳",
            "അര്\u200d",
            "葛\U000e0100城",
            "ㅋㅋ",
        ],
        *["Harshit", "Yamashita", "Shital", "Pornchai", "Dick", "Talbot", "བཀྲ་ཤིས", "J. R."],
        "Mary-Jane",
        "O’Brien",
        "Мария",
        "李",
        "さくら",
        "प्रिया",
        "علی\u200cرضا",
        "Νίκος",
        "Nguyễn",
        "민준",
        "Abbot 7",
    ],
)
def test_a_name_may_be_in_any_script(name):
    assert clean_name(name) == name


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("  Aunt \u00a0 Bea ", "Aunt Bea"),
        ("\u202aAunt Bea\u202c\u200e", "Aunt Bea"),
        ("Ｂｅａ\u3000𝐁", "Bea B"),
        ("Zoe\u0308", "Zoë"),
        ("Mary–Jane", "Mary-Jane"),
        *((f"O{apostrophe}Neil", "O’Neil") for apostrophe in "´`′ʼ"),
    ],
)
def test_a_name_is_tidied(typed, stored):
    assert clean_name(typed) == stored


@pytest.mark.parametrize("apostrophe", "'‘’´`ʼʻ′＇")
def test_every_apostrophe_gives_the_same_name(apostrophe):
    user = User.objects.create_user("N'Dour")
    assert User.objects.get_by_natural_key(f"N{apostrophe}Dour") == user
    with pytest.raises(ValidationError, match=r"is taken|looks too much like"):
        clean_name(f"N{apostrophe}Dour")


@pytest.mark.parametrize("name", ["alice moor", "Alice_Moor", "AIice M00r", "Аlice Moor", "Álice Rnoor", "ＡliceＭoor"])
def test_a_look_alike_is_refused_with_a_free_suggestion(name):
    User.objects.create_user("Alice Moor")
    with pytest.raises(ValidationError, match=r"is taken|looks too much like"):
        clean_name(name)


def test_the_suggested_name_can_be_had():
    User.objects.create_user("Mum")
    with pytest.raises(ValidationError) as refusal:
        clean_name("mum")
    suggestion = refusal.value.messages[0].partition("How about ")[2].rstrip("?")
    assert clean_name(suggestion).startswith("mum ")


def test_names_that_differ_by_a_vowel_sign_are_different():
    User.objects.create_user("राम")
    assert clean_name("रीमा")


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("a" * 25, "at most 24"),
        ("Bo\x00b", "control"),
        ("Bob\u202e", "control"),
        ("\u3164", "invisible"),
        ("B\u200dob", "invisible"),
        ("<b>Bob", "“<”"),
        ("bob@example.org", "“@”"),
        ("123", "one letter"),
        ("Z\u0316\u0317\u0318\u0319", "accents"),
        *(
            (name, "reserved")
            for name in [
                "ADM1N",
                "B0T",
                "Pip B0T",
                "Аdmin",
                "Ádmín",
                "ВОТ",
                "Pip ВОТ",
                "B O T",
                "Bоt",
                "Ｂｏｔ",
                "Bot7",
            ]
        ),
        ("Bob ❤️", "“❤️”"),
        ("Nertz Moderator", "reserved"),
        ("SiteAdmin", "reserved"),
        ("Deleted player 7", "reserved"),
        ("Jugador eliminado", "reserved"),
        ("Ana Moderadora", "reserved"),
        ("BigShit99", "“Shit” isn’t allowed"),
        ("Eνa", "mixes alphabets"),
    ],
)
def test_a_refusal_names_its_cause(name, reason):
    with pytest.raises(ValidationError, match=reason):
        clean_name(name)


@pytest.mark.parametrize("words", random_names.BY_LANGUAGE.values(), ids=random_names.BY_LANGUAGE)
def test_every_generated_name_is_one_a_player_could_choose(words):
    for name in map(" ".join, product(words.first.split(), words.second.split())):
        names.check_spelling(name)
        names.check_wording(name)
        assert random_names.is_random(name)


@pytest.mark.parametrize(("language", "words"), [("es", random_names.SPANISH), ("fi", random_names.ENGLISH)])
def test_a_generated_name_is_in_the_readers_language_or_else_in_english(language, words):
    with translation.override(language):
        assert random_names.random_name().split()[0] in words.first.split()


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.text(st.characters(categories=["L", "Nd"], max_codepoint=0x52F), max_size=12))
def test_case_and_spacing_never_make_a_new_name(name):
    assert name_key(name) == name_key(name.upper()) == name_key(name.lower()) == name_key(" ".join(name))


def test_the_database_itself_refuses_a_look_alike():
    with pytest.raises(IntegrityError):
        User.objects.bulk_create([User(username="Bill"), User(username="BI11")])


def test_the_loser_of_a_race_for_a_name_is_told_and_keeps_their_own(player, outsider, monkeypatch):
    monkeypatch.setattr(services, "clean_name", lambda name, owner: name)
    with pytest.raises(ValidationError, match="just now"):
        services.rename(outsider, player.username)
    assert outsider.username == "Otto"
