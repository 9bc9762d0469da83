import pytest
from django.core.exceptions import ValidationError

from clubs.scope import club_scope
from games.services import chat
from moderation.services import word_lists
from tests.moderation.steps import logged, running_table


@pytest.fixture
def said(club, member, troll):
    """said(text) is the line as it was stored, or the refusal."""
    table = running_table(club, troll, member)

    def said(text):
        club.refresh_from_db()
        table.club = club
        try:
            with club_scope(club):
                return chat.say(table, troll, text=text).text
        except ValidationError as refusal:
            return refusal.messages[0]

    return said


@pytest.fixture
def save(client_for, club, moderator):
    return lambda **fields: client_for(moderator).post(club.url("mod_words"), fields, follow=True).text


def test_a_list_filters_however_it_is_separated(save, said):
    save(words="turnip; parsnip\tswede，🖕")
    for word in "turnip", "parsnip", "swede", "🖕":
        assert f"“{word}”" in said(f"you {word}")


def test_a_list_that_0_1_stored_on_one_line_filters(club, said):
    club.extra_words = "turnip, parsnip"
    club.save()
    assert "“turnip”" in said("you turnip")


def test_words_between_spaces_are_said_to_be_one_phrase(save):
    assert "“turnip parsnip” is one phrase" in save(words="turnip parsnip")


def test_a_club_allows_a_word(save, said, client_for, club, moderator):
    assert "“Ass”" in said("Pik Ass")
    save(allowed="Pik Ass")
    assert said("Pik Ass") == "Pik Ass"
    assert (
        "would be blocked because of “ass”" in client_for(moderator).get(club.url("mod_words"), {"q": "you ass"}).text
    )
    assert logged() == ["allowed words"]


def test_a_word_in_both_lists_is_refused_and_nothing_is_lost(save, club):
    page = save(words="turnip, swede", allowed="Turnip")
    assert "is in both lists" in page and "turnip, swede" in page
    club.refresh_from_db()
    assert club.extra_words == ""


def test_two_moderators_who_save_at_once_keep_each_others_changes(save, club):
    save(words="turnip, swede")
    save(words="turnip, swede, leek", words_shown="turnip\r\nswede")
    save(words="turnip, kale", words_shown="turnip\r\nswede")
    club.refresh_from_db()
    assert club.extra_words.split() == ["turnip", "leek", "kale"]


def test_saving_the_settings_keeps_words_added_meanwhile(save, client_for, club, owner):
    settings = client_for(owner).get(club.url("club_settings")).context["form"].initial
    save(words="turnip", allowed="Pik Ass")
    client_for(owner).post(club.url("club_settings"), settings | {"name": "Pik Club"})
    club.refresh_from_db()
    assert (club.name, club.extra_words, club.allowed_words) == ("Pik Club", "turnip", "Pik Ass")


@pytest.mark.parametrize("field", ["name", "description"])
def test_allowed_words_stay_out_of_what_outsiders_see(save, client_for, club, owner, field):
    save(allowed="shit")
    settings = client_for(owner).get(club.url("club_settings")).context["form"].initial
    assert "isn’t allowed" in client_for(owner).post(club.url("club_settings"), settings | {field: "Shit Club"}).text
    club.refresh_from_db()
    assert getattr(club, field) == settings[field]


def test_a_member_cannot_change_the_lists(club, member):
    with pytest.raises(ValidationError):
        word_lists.change(club, member, {"extra_words": word_lists.Edit([], ["turnip"])})
