"""Who reads what was said earlier, who follows to a rematch, and what a removed player is told."""

import json

import msgspec
import pytest

from clubs.scope import all_clubs
from games.bots.profile import Profile
from games.live import decide
from games.live import protocol as p
from games.models import Table
from games.models.chat import Message
from games.services import logs
from tests.games.challenges.attempts import notices


def heard(room, user):
    return [line.words for line in room.get(user, "chat").context["lines"]]


def report_page(room, user, words):
    with all_clubs():
        line = Message.objects.get(text=words)
    return room.client(user).get(room.table.club.url("report"), {"table": room.table.id, "message": line.pk})


def test_listing_a_table_keeps_what_was_said_from_those_who_come_later(scene, owner, member, outsider):
    room = scene(owner, member)
    room.post(owner, "chat_say", text="before")
    room.post(owner, "table_public", public="True")
    room.post(owner, "chat_say", text="after")
    room.client(outsider).post(room.url("sit"))
    for listed in ("True", "False", "True"):
        assert not room.post(owner, "table_public", public=listed)
        assert heard(room, member) == ["before", "after"]
        assert "before" not in heard(room, outsider) + heard(room, None)
        assert report_page(room, outsider, "before").status_code == 404
    assert "before" in report_page(room, member, "before").text


def test_unlisting_a_table_shows_a_guest_nothing_that_was_typed_among_strangers(scene, owner, guest):
    room = scene(owner, guest, public=True)
    room.post(owner, "chat_say", text="among strangers")
    room.post(owner, "table_public", public="False")
    room.post(owner, "chat_say", text="between us")
    assert heard(room, guest) == ["between us"]
    assert "among strangers" not in report_page(room, guest, "among strangers").text


def test_opening_a_private_club_shows_outsiders_nothing_that_was_said_in_it(scene, private_club, owner, outsider):
    room = scene(owner, club=private_club, public=True)
    room.post(owner, "chat_say", text="members only")
    private_club.listed = True
    private_club.save()
    room.post(owner, "chat_say", text="welcome")
    assert (heard(room, owner), heard(room, outsider)) == (["members only", "welcome"], ["welcome"])


def test_a_private_match_cannot_be_listed_once_it_has_dealt(scene, owner, outsider):
    room = scene(owner, outsider)
    room.deal()
    assert "too late" in room.post(owner, "table_public", public="True")
    assert not room.table.public


@pytest.mark.parametrize("public", [False, True])
def test_only_a_listed_rematch_is_shown_to_watchers_and_none_takes_a_removed_player(
    scene, owner, member, outsider, public
):
    room = scene(owner, member, bots=[Profile()], public=public)
    room.deal()
    room.submit(decide.expel, user=member.pk)
    room.submit(decide.close, ending="closed")
    room.client(owner).post(room.url("rematch"))
    with all_clubs():
        rematch = Table.objects.select_related("club").get(room=room.table.room, number=2)
    assert (rematch.url in room.get(outsider, "table_result").text) == public
    assert rematch.id not in room.get(member, "table_result").text
    assert "Only the players" in room.post(member, "rematch")
    room.table = rematch
    assert "You were removed" in room.post(member, "sit")
    assert member.username not in room.names and notices(member) == []


def test_a_removed_player_is_told_once_on_the_page_and_in_their_inbox(scene, owner, outsider):
    room = scene(owner, outsider, bots=[Profile()])
    room.post(owner, "table_remove", 1, occupant="Otto")
    room.post(owner, "table_add_bot")
    assert "You were removed from this table" in room.get(outsider, "room").text
    assert (notices(outsider), notices(owner)) == (["You were removed from Olive’s table"], [])


def test_remove_follows_whom_it_names_when_the_seats_have_closed_up(scene, owner, member, outsider, guest):
    room = scene(owner, member, outsider, guest, bots=[Profile()], size=5)
    bot = room.names[-1]

    def remove(**keys):
        command = msgspec.json.decode(json.dumps({"type": "remove", **keys}), type=p.Incoming)
        return logs.submit(room.table, lambda state, at: decide.host_command(state, at, user=owner.pk, command=command))

    room.submit(decide.leave, user=member.pk)
    assert remove(seat=1, user=member.pk) == remove(user=owner.pk) == remove(name="Gus") == p.Denied.NO_SUCH_SEAT
    assert remove(seat=2, user=outsider.pk) is None and room.names == ["Olive", "Gus", bot]
    assert remove(seat=1, name=bot) is None and room.names == ["Olive", "Gus"]
    assert remove(seat=1) is None and room.names == ["Olive"]
    with pytest.raises(msgspec.ValidationError):
        remove()
