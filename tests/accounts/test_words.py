import pytest

from accounts.words import BUILT_IN, has_bad_word


@pytest.mark.parametrize(
    "text",
    [
        *[
            "shit",
            "SHIT!",
            "oh s h i t",
            "s.h.i.t",
            "sh it",
            "shíít",
            "shiiiiiiiit",
            "sh1t",
            "$hit",
            "sh!t",
            "ｓｈｉｔ",
        ],
        *["ѕhіt", "sh\u200bit", "BigShit99", "shit_head", "motherfucker", "f u c k", "you a$$", "kill yourself"],
        *["twats", "a shit\nday", "@ass", "Hitler's fan"],
    ],
)
def test_a_bad_word_is_seen_through_its_disguise(text):
    assert has_bad_word(text)


@pytest.mark.parametrize(
    "text",
    [
        *["Scunthorpe", "pass it", "classic", "assassin", "Cassandra", "it's hit", "this hit", "shiitake", "Essex"],
        *["grape", "therapist", "as", "as soon as", "assess", "Niger", "Pakistan", "spicy", "who're you", "I got 455"],
        *["Dickens", "cocktail", "Matsushita", "title", "", "if u c king", "the pen is red", "5 ex", "as 5 goes on 6"],
        *["who re-dealt", "Shiite", "Tom's ex", "at its best", "a 55 point round", "it isn't its turn"],
    ],
)
def test_innocent_text_is_left_alone(text):
    assert not has_bad_word(text)


def test_every_built_in_word_is_found_plain_and_spelt_out():
    for word in (word.strip("*") for word in BUILT_IN):
        assert has_bad_word(f"well {word} then")
        assert has_bad_word(" ".join(word.upper()))


@pytest.mark.parametrize(
    ("word", "text", "found"),
    [
        ("Loser", "what a L Ö S E R", True),
        ("loser", "come closer", False),
        ("noob*", "noobish", True),
        ("go away", "just go   away", True),
        ("дурак", "ДУРАК", True),
        ("バカ", "あなたはバカです", True),
        ("1488", "go 1488", True),
        ("a(b", "ab", True),
        (" * ", "anything", False),
    ],
)
def test_a_club_adds_its_own_words(word, text, found):
    assert has_bad_word(text, [word]) is found
    assert not has_bad_word(text)
