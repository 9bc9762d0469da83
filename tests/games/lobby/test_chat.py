import re
from datetime import timedelta
from html import unescape

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.blocks import blocked_ids
from accounts.models import User
from accounts.services import delete_account
from accounts.signals import collect_data
from clubs.scope import all_clubs
from games.live import decide
from games.models.chat import Message
from games.services import chat
from games.tasks.chat import forget_old_chat


def heard(room, user):
    return [line.words for line in room.get(user, "chat").context["lines"]]


def test_everybody_at_a_table_by_invitation_chats_and_markup_stays_text(scene, owner, guest):
    room, elsewhere = scene(owner, guest), scene(owner)
    assert not room.post(guest, "chat_say", text="  <b>hi</b>\n\x00\u202eall ")
    assert not room.post(owner, "chat_say", phrase="luck")
    assert heard(room, owner) == heard(room, None) == ["<b>hi</b> all", "Good luck!"]
    assert "&lt;b&gt;hi" in room.get(owner, "chat").text
    assert heard(elsewhere, owner) == []


def test_innocent_text_is_sent_as_typed(scene, owner):
    scotland = "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"
    lines = ["cleared it in 45s", "Shh it's late", "gracias por no jugar", f"{scotland} 👩🏽\u200d🚀", "می\u200cروم!"]
    room = scene(owner)
    assert not any(room.post(owner, "chat_say", text=line) for line in lines)
    assert heard(room, owner) == lines


@pytest.mark.parametrize(
    ("sent", "refusal"),
    [
        ({"text": "x" * 201}, "200 characters"),
        ({"text": " \u200b\u200d "}, "Type a message"),
        ({"phrase": "anything at all"}, "not one of the quick phrases"),
        ({"text": "oh S H I T"}, "not allowed here"),
        ({"text": "you TÜRNIP"}, "“TÜRNIP” is not allowed here"),
        ({"text": "shitface"}, "“shitface”"),
        ({"text": "you motherf*cker"}, "“motherf*cker”"),
        ({"text": "\u3164\u2800 \ufe0f\u034f"}, "Type a message"),
    ],
)
def test_a_refused_message_says_why_and_is_not_kept(scene, club, owner, sent, refusal):
    club.extra_words = "swede\r\nturnip"
    club.save()
    room = scene(owner, club=club)
    assert refusal in room.post(owner, "chat_say", **sent)
    assert heard(room, owner) == []


def test_five_messages_of_two_hundred_characters_pass_and_the_sixth_waits(scene, owner):
    room = scene(owner)
    assert not any(room.post(owner, "chat_say", text="😄" * 200) for _ in range(5))
    assert "5 messages in 10 seconds" in room.post(owner, "chat_say", phrase="hello")


@pytest.mark.parametrize("reason", ["family mode of the player", "family mode of the club", "a guest in public"])
def test_free_text_is_neither_sent_nor_shown_in(scene, default_club, owner, guest, reason):
    room = scene(owner, guest, public="public" in reason)
    room.post(owner, "chat_say", text="typed")
    guest.family_mode, default_club.family_mode = "player" in reason, "club" in reason
    guest.save()
    default_club.save()
    assert "quick phrases only" in room.post(guest, "chat_say", text="typed too")
    assert not room.post(guest, "chat_say", phrase="hello", text="smuggled")
    assert heard(room, guest) == ["Hello!"]
    assert "data-may-type" not in room.get(guest, "chat").text
    with all_clubs():
        assert Message.objects.last().text == ""


def test_an_invited_guest_chats_freely_at_any_table_of_a_private_club(scene, private_club, enrol, guest):
    room = scene(enrol(guest, private_club), club=private_club, public=True)
    assert not room.post(guest, "chat_say", text="hello, family")


def test_who_may_not_speak(scene, club, owner, member, outsider):
    assert "log in" in scene(owner).post(None, "chat_say", phrase="hello")
    assert "Only members" in scene(owner, club=club).post(outsider, "chat_say", phrase="hello")
    assert "Only the players" in scene(owner, member, kind="ranked").post(outsider, "chat_say", phrase="hello")
    assert "no chat" in scene(owner, kind="ladder").post(owner, "chat_say", phrase="hello")


def test_the_chat_of_a_finished_table_by_invitation_is_for_its_players_only(scene, owner, outsider):
    room = scene(owner)
    room.post(owner, "chat_say", text="between us")
    room.submit(decide.close, ending="closed")
    assert (heard(room, owner), heard(room, outsider), heard(room, None)) == (["between us"], [], [])
    assert "has closed" in room.post(outsider, "chat_say", phrase="hello")


def test_a_mute_hides_a_player_from_one_viewer_at_one_table_until_undone(scene, owner, outsider, guest):
    room, elsewhere = scene(owner, outsider, guest), scene(owner, outsider)
    elsewhere.clients = room.clients
    for table in (room, elsewhere):
        table.post(outsider, "chat_say", text="ha")
    room.post(owner, "table_mute", outsider.pk)
    assert (heard(room, owner), heard(room, guest), heard(elsewhere, owner)) == ([], ["ha"], ["ha"])
    assert "Unmute" in room.get(owner, "table_person", outsider.pk).text
    room.post(owner, "table_mute", outsider.pk, undo="1")
    assert heard(room, owner) == ["ha"]


def test_a_message_and_a_player_can_be_reported_from_the_table(scene, owner, outsider):
    room = scene(owner, outsider)
    room.post(outsider, "chat_say", text="rude remark")
    (line,) = room.get(owner, "chat").context["lines"]
    for query, evidence in [("", "Otto"), (f"?message={line.pk}", "rude remark")]:
        dialog = room.client(owner).get(room.url("table_person", outsider.pk) + query).text
        assert evidence in room.client(owner).get(unescape(re.search(r'href="(.+?)">Report', dialog)[1])).text


def test_a_watcher_can_be_blocked_from_the_table_and_unblocked_again(scene, owner, outsider):
    room = scene(owner)
    assert room.get(owner, "table_person", outsider.pk).status_code == 404
    room.post(outsider, "chat_say", text="ha")
    room.post(owner, "table_block", outsider.pk)
    assert blocked_ids(owner) == {outsider.pk} and heard(room, owner) == []
    assert "Otto (hidden)" in room.get(owner, "chat").text
    assert "only watch" in room.post(outsider, "chat_say", text="ha ha")
    room.post(owner, "table_block", outsider.pk, undo="1")
    assert heard(room, owner) == ["ha"]


def test_removed_and_old_messages_are_not_shown_and_old_ones_are_deleted(scene, owner, settings):
    room = scene(owner)
    for text in ("old", "removed", "kept"):
        room.post(owner, "chat_say", text=text)
    with all_clubs():
        Message.objects.filter(text="old").update(created_at=timezone.now() - timedelta(settings.CHAT_DAYS, 1))
        Message.objects.filter(text="removed").update(removed=True)
        assert heard(room, owner) == ["kept"]
        forget_old_chat()
        assert [message.text for message in Message.objects.all()] == ["removed", "kept"]


def test_a_players_chat_is_in_their_download_and_goes_with_their_account(scene, owner, outsider):
    room = scene(owner, outsider)
    room.post(outsider, "chat_say", text="mine")
    room.post(owner, "chat_say", text="theirs")
    (section,) = (data["chat"] for _, data in collect_data.send(User, user=outsider) if "chat" in data)
    assert [line["said"] for line in section] == ["mine"]
    delete_account(outsider)
    assert heard(room, owner) == ["theirs"]


def test_a_long_chat_shows_its_end_with_no_more_queries(scene, owner, outsider, django_assert_num_queries):
    room = scene(owner, outsider)
    room.post(owner, "chat_say", text="first")
    with CaptureQueriesContext(connection) as few:
        heard(room, owner)
    expected = len(few)
    with all_clubs():
        said = {"club": room.table.club, "table": room.table, "author": outsider}
        Message.objects.bulk_create(Message(**said, text=str(number)) for number in range(60))
    with django_assert_num_queries(expected):
        assert heard(room, owner) == [str(number) for number in range(60 - chat.SHOWN, 60)]
