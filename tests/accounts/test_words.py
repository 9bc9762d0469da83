import pytest
from django.core.exceptions import ValidationError
from hypothesis import given
from hypothesis import strategies as st

from accounts.words import BUILT_IN, bad_word, has_bad_word, read_list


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
        *["shitass", "shitarse", "shitsucker", "ShitAss99", "dumbasses", "jackasses", "smartarses", "pisses"],
        *["mother*ucker", "*uck you", "#uck", "**ck", "you *unt", "fuc* you", "holy shi*", "bitc*", "motherfuc*"],
        *["f u u u c k", "f uuu c k", "s h h i i t", "a s s s"],
        *["twats", "a shit\nday", "@ass", "Hitler's fan"],
        *["shitface", "motherf*cker", "f**k", "f***ing", "sh*t", "b!tch", "a**hole", "c*nt", "f#ck", "f@ck", "fvck"],
        *[
            "dipshit",
            "sh!!t",
            "pissoff",
            "shitshow",
            "dickface",
            "asshat",
            "cuntface",
            "*shit*",
            "**fuck**",
            "sHiT",
            "5h1t",
            "@$$",
            "a55",
        ],
        *[
            "u r a s l u t",
            "f-u-c-k",
            "f. u. c. k.",
            "你是shit啊",
            "𝐬𝐡𝐢𝐭",
            "ⓢⓗⓘⓣ",
            "s\u00adhit",
            "shit😂",
            "shitt",
            "sluttt",
        ],
    ],
)
def test_a_bad_word_is_seen_through_its_disguise(text):
    assert has_bad_word(text)


@pytest.mark.parametrize(
    "text",
    [
        *["Scunthorpe", "pass it", "classic", "assassin", "Cassandra", "it's hit", "this hit", "shiitake", "Essex"],
        *["grape", "therapist", "as", "as soon as", "assess", "Niger", "Pakistan", "spicy", "who're you", "I got 455"],
        *["Shital", "shitake", "shitsurei", "shitai", "Shitole", "assesses", "passes", "spices", "A A 5 5"],
        *["*its", "*hit", "*until", "*luck", "por*", "sushi*", "rap*", "*****", "***kind***", "good *luck*", "5*4"],
        *["Dickens", "cocktail", "Matsushita", "title", "", "if u c king", "the pen is red", "5 ex", "as 5 goes on 6"],
        *["who re-dealt", "Shiite", "Tom's ex", "at its best", "a 55 point round", "it isn't its turn"],
        *[
            "45s",
            "cleared it in 45s",
            "1:45s",
            "1m45s",
            "4.5s",
            "455s",
            "Shh it's late",
            "Shhh it is late",
            "Sh, it is",
        ],
        *[
            "gracias por no jugar",
            "o zi pe zi, na zi",
            "dil do",
            "hit ler",
            "4S 5S",
            "A5s",
            "AS 5S",
            "p a s s",
            "b a s s",
        ],
        *["ich aß", "fromage râpé", "kikke", "slutt", "kyss", "ракі", "**a** *pen* as*", "C# F#", "ashita", "mishit"],
        *[
            "sniggering",
            "Wankel",
            "https://nertz.example/t/x7a55k2m9qrt/",
            "assets",
            "Sussex",
            "peacock",
            "@55",
            "en retard",
            "cockpit",
        ],
    ],
)
def test_innocent_text_is_left_alone(text):
    assert not has_bad_word(text)


@pytest.mark.parametrize(
    "text",
    [
        *["hijo de puta", "PUTO", "p u t a", "put4", "p*ta", "qué mierda", "mierdaaa", "comemierda", "ElPendejo99"],
        *["cabrón", "cabrones", "¡coño!", "jódete", "chinga tu madre", "maricón", "hijueputa", "hdp", "mátate"],
        *["la concha de tu madre", "gilipollas", "sudacas", "a la verga", "retrasado mental"],
    ],
)
def test_spanish_obscenities_and_slurs_are_found(text):
    assert has_bad_word(text)


@pytest.mark.parametrize(
    "text",
    [
        *["mi computadora", "la disputa", "diputado", "reputación", "artículo", "cálculo", "ridículo", "un cono"],
        *["roja sobre negra", "el as y la jota", "dos ases", "voy retrasado", "qué pena", "pinche aquí", "jaque mate"],
        *["Concha", "Vergara", "Penélope", "Maricarmen", "Zorro", "mi perra Luna", "envergadura", "cabra", "por no ir"],
        *[
            "put a card down",
            "put on",
            "I put a 5",
            "input a name",
            "putative",
            "penne",
            "verge",
            "Jo to play",
            "Jodie",
        ],
    ],
)
def test_the_spanish_list_leaves_innocent_text_in_both_languages_alone(text):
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
        ("🖕", "you🖕🏽!", True),
        ("🖕", "👍", False),
        ("❤️", "I ❤ you", True),
        ("바보", "너 바보야", True),
        ("바보", "바볼", False),
        ("バカ", "ばか", True),
        ("バカ", "はか", False),
        ("ñoño", "ÑOÑO", True),
        ("ñoño", "el nono", False),
        ("đĩ", "đi chơi", False),
        ("scheiße", "SCHEISSE", True),
        ("scheisse", "Scheiße", True),
        ("дурак", "дypaк", True),
        ("idiot", "l’idiot", True),
        ("غبي", "أنت غَبـــی", True),
        ("पागल", "तुम पागल हो", True),
        ("कम", "कमी", False),
        ("1488", "214880", False),
        ("shitake", "Shitake", True),
        ("a$$et", "a", False),
    ],
)
def test_a_club_adds_its_own_words(word, text, found):
    assert has_bad_word(text, [word]) is found
    assert not has_bad_word(text)


@pytest.mark.parametrize(
    ("text", "word"),
    [("you motherf*cker!", "motherf*cker"), ("oh S H I T ok", "S H I T"), ("Pik Ass", "Ass"), ("oh *uck it", "*uck")],
)
def test_the_word_is_named_as_it_was_typed(text, word):
    assert bad_word(text) == word


@pytest.mark.parametrize(
    ("allowed", "text", "word"),
    [
        ("ass", "Pik Ass", None),
        ("ass", "Pik Ass, asshole", "asshole"),
        ("Pik Ass", "pik ass!", None),
        ("Pik Ass", "Pik Ass, you ass", "ass"),
        ("noobie", "noobie noobs", "noobs"),
    ],
)
def test_a_club_allows_words_and_phrases(allowed, text, word):
    assert bad_word(text, ["noob*"], [allowed]) == word


@pytest.mark.parametrize(
    "typed",
    [
        *(f"turnip{between}parsnip" for between in [", ", "; ", "\t", "，", "、", "، ", "\r\n", " | ", ",\n\n"]),
        *["- turnip\n- parsnip", "1. turnip\n2) parsnip", "“turnip”, 'parsnip'.", "\ufeff* turnip\n• parsnip\u200e"],
    ],
)
def test_a_list_is_read_as_people_type_and_paste_it(typed):
    assert read_list(typed) == ["turnip", "parsnip"]


@pytest.mark.parametrize(
    ("typed", "reason"),
    [("turnip, ***", "no letter"), ("\uff9e", "can’t look for"), ("turnip " * 9, "longer than 40")],
)
def test_an_item_that_could_match_nothing_is_refused(typed, reason):
    with pytest.raises(ValidationError, match=reason):
        read_list(typed)


@given(st.text(max_size=6) | st.text("aB1 *#@$!-.'é\u0301ßдバ🖕🏽", max_size=6))
def test_whatever_a_list_accepts_it_filters(typed):
    try:
        words = read_list(typed)
    except ValidationError:
        return
    for word in words:
        assert has_bad_word(f"well {word.strip('*')} then", words)
