"""A room outlasts its matches: its link and code, who stays, the tally, its name, and the line for a seat."""

from datetime import timedelta
from functools import partial

import pytest
from django.db.models import F

from accounts.blocks import block
from accounts.models import User
from accounts.services import delete_account
from clubs.models import Sanction
from clubs.scope import all_clubs
from games.bots.profile import Profile
from games.engine.rules import Rules
from games.live import decide
from games.live import protocol as p
from games.models import Match, Room, Table
from games.services import chat, logs
from games.services.rooms import arrivals, keeping, line, next_match, tally
from moderation.models import Report
from moderation.services import sanctions
from tests.games.challenges.attempts import notices
from tests.games.sitting import Sitting
from tests.threads import at_once

SHORT = Rules(nertz_size=5, max_rounds=1)


@pytest.fixture(autouse=True)
def anywhere():
    with all_clubs():
        yield


def end(scene):
    scene.submit(decide.close, ending="closed")


def play_out(scene, *users):
    sitting = Sitting(scene.table, dict.fromkeys(users, 10))
    sitting.do(lambda table, at: decide.host_command(table, at, user=table.host, command=p.Start()))
    match = sitting.play().archive()
    scene.sync()
    return match


def move_on(scene, response):
    """Follows a redirect to the room's next table."""
    assert response.status_code == 302
    scene.table = Table.objects.get(id=response.url.split("/")[-2])
    scene.sync()


def play_again(scene, user):
    move_on(scene, scene.client(user).post(scene.url("rematch")))


def let_pass(**time):
    ago = timedelta(**time)
    Room.objects.update(used_at=F("used_at") - ago, evening_began_at=F("evening_began_at") - ago)
    Table.objects.update(created_at=F("created_at") - ago)
    keeping.forget_unused()


def by_code(client, code):
    return client.post("/join/", {"code": code}, follow=True).request["PATH_INFO"]


def test_everybody_stays_with_the_same_seats_partners_head_starts_bots_and_rules(scene, owner, member, guest, outsider):
    night = scene(owner, member, guest, partners={member.pk: outsider}, bots=[Profile(7)], size=6, rules=SHORT)
    piles = p.SetHeadStarts(nertz_sizes=(None, 6, None, 7))
    night.submit(decide.host_command, user=owner.pk, command=piles)
    before, finished = night.view, night.url("table_result")
    play_out(night, owner, member, guest, outsider)
    play_again(night, guest)
    after = night.view
    assert [(seat.name, seat.bot) for seat in after.seats] == [(seat.name, seat.bot) for seat in before.seats]
    assert (after.phase, after.rules, after.host, after.size) == ("waiting", SHORT, 0, 6)
    assert [seat.nertz_size for seat in after.seats] == [None, 6, None, 7]
    for user in (owner, member, outsider):
        assert f'href="{night.table.url}" data-follow' in night.client(user).get(finished).text


def test_the_link_and_the_code_lead_to_each_match_of_the_evening(scene, client, owner, member):
    night = scene(owner, member)
    room = night.table.room
    for _ in range(2):
        assert client.get(room.url).url == by_code(client, room.code) == night.table.url
        end(night)
        let_pass(hours=5)
        assert "Take a seat for the next match" in client.get(room.url).text
        play_again(night, owner)


def test_the_room_goes_on_when_the_first_to_play_again_leaves(scene, owner, member):
    night = scene(owner, member)
    end(night)
    first = night.url("rematch")
    night.post(owner, "room_go_home")
    play_again(night, member)
    assert night.names == [member.username]
    night.submit(decide.leave, user=member.pk)
    end(night)
    move_on(night, night.client(owner).post(first))
    assert (night.names, night.table.number) == (["Olive"], 3)


def test_next_week_the_link_has_the_rules_and_bots_but_a_new_code_and_tally(scene, client_for, owner, member):
    night = scene(owner, member, bots=[Profile(10)], rules=SHORT, public=True)
    room, bot = night.table.room, night.names[-1]
    play_out(night, owner, member)
    let_pass(days=7)
    visitor = client_for(None)
    assert by_code(visitor, room.code) == "/join/"
    assert "Last time" in visitor.get(room.url).text
    move_on(night, visitor.post(f"{room.url}sit/", {"name": "Early Bird"}))
    assert (night.names, night.view.rules, night.table.public) == (["Early Bird", bot], SHORT, False)
    assert night.table.room.code not in (None, room.code) and tally.tally_of(night.table.room) == []


def test_next_week_those_who_return_have_their_partners_and_head_starts(scene, owner, member, guest, outsider):
    night = scene(owner, member, partners={owner.pk: guest}, bots=[Profile(10)], rules=SHORT)
    night.submit(decide.host_command, user=owner.pk, command=p.SetHeadStarts(nertz_sizes=(6, 7, 8)))
    room, bot = night.table.room, night.names[-1]
    play_out(night, owner, member, guest)
    let_pass(days=7)
    move_on(night, night.client(member).post(f"{room.url}sit/"))
    end(night)  # A look at the room, with no match, forgets nothing.
    let_pass(days=1)
    for user in (guest, member, owner, outsider):
        move_on(night, night.client(user).post(f"{room.url}sit/"))
    seats = [(seat.name, seat.nertz_size) for seat in night.view.seats]
    assert seats == [("Gus & Olive", 6), (bot, 8), ("Mabel", 7), ("Otto", None)]
    night.submit(decide.leave, user=outsider.pk)
    assert night.post(owner, "partner_split", owner.pk) == night.post(owner, "sit") == ""
    assert night.names == ["Gus", bot, "Mabel", "Olive"]


@pytest.mark.parametrize("blocked", [False, True])
def test_next_week_a_pair_against_bots_waits_for_its_second_unless_they_fell_out(scene, owner, member, blocked):
    night = scene(member, partners={member.pk: owner}, bots=[Profile(10)], rules=SHORT, size=2)
    play_out(night, owner, member)
    if blocked:
        block(owner, member)
    let_pass(days=7)
    play_again(night, member)
    assert logs.state_of(night.table)[0].opened.auto_start is blocked


def test_the_owner_hosts_again_as_soon_as_they_are_back(scene, owner, member):
    night = scene(owner, member)
    end(night)
    night.post(owner, "room_go_home")
    play_again(night, member)
    assert night.view.host_user == member.pk
    night.post(owner, "sit")
    assert night.view.host_user == owner.pk


def test_the_next_match_starts_without_those_who_never_came_to_it(scene, owner, member, guest, monkeypatch):
    night = scene(owner, member, guest)
    end(night)
    play_again(night, owner)
    assert "on their way" in night.post(owner, "table_start")
    monkeypatch.setattr(arrivals, "ON_THEIR_WAY_MS", 0)
    assert "needs two players" in night.post(owner, "table_start") and len(night.names) == 3
    night.connect(guest)
    assert f"Not here yet: <bdi>{member}</bdi></b>" in night.get(owner, "room").text
    assert "Only the table’s host" in night.post(guest, "table_start") and len(night.names) == 3
    assert not night.post(owner, "table_start")
    assert night.names == ["Olive", "Gus"]


def test_the_host_can_take_a_removal_back(scene, owner, member, guest):
    night = scene(owner, member, guest)
    night.post(owner, "table_remove", 1, occupant=member.username)
    assert f"Let {member} back in" in night.get(owner, "room_settings").text
    assert "Only the table’s host" in night.post(guest, "room_let_back_in", member.pk)
    assert not night.post(owner, "room_let_back_in", member.pk)
    night.client(member).post(f"{night.table.room.url}sit/")
    assert night.names[-1] == member.username


def test_whoever_comes_in_the_last_round_has_a_seat_at_the_next_match(
    scene, owner, member, guest, django_capture_on_commit_callbacks
):
    night = scene(owner, member, rules=SHORT)
    night.deal()
    assert "Wait for a seat" in night.get(guest, "room_way_in").text
    with django_capture_on_commit_callbacks(execute=True):
        night.post(guest, "line_join")
        end(night)
    play_again(night, owner)
    assert night.names[-1] == "Gus"


def test_an_unused_room_is_forgotten_but_not_its_matches(scene, client, owner, member):
    night, running = scene(owner, member, rules=SHORT), scene(owner)
    room, match = night.table.room, play_out(night, owner, member)
    let_pass(days=keeping.KEPT_UNUSED.days - 1)
    assert client.get(room.url).status_code == 200
    let_pass(days=2)
    assert "can’t find that room" in client.get(room.url).text
    assert client.get(match.url).status_code == 200 and Room.objects.get().code == running.table.room.code


def test_the_tally_adds_up_the_verdicts_and_keeps_a_pair_on_one_line(scene, owner, member, guest):
    night = scene(owner, member, partners={owner.pk: guest}, bots=[Profile(10)], rules=SHORT)
    for _ in range(2):
        play_out(night, owner, member, guest)
        play_again(night, member)
    matches = [match.named_seats() for match in Match.objects.all()]
    expected = {
        (str(seats[0]), sum(seat.has_the_win for seat in seats), sum(seat.total for seat in seats))
        for seats in zip(*matches, strict=True)
    }
    standings = tally.tally_of(night.table.room)
    assert {(" & ".join(one.names), one.wins, one.points) for one in standings} == expected and len(expected) == 3
    assert standings[0].wins == max(wins for _, wins, _ in expected) > 0
    assert "2 matches" in night.get(member, "room").text and "2 matches" not in night.get(None, "room").text


def test_a_tables_address_alone_shows_neither_the_link_nor_the_next_match(scene, owner, member, outsider):
    night = scene(owner, member)
    room, finished = night.table.room, night.url("table_result")
    for stranger in (None, outsider):
        pages = "".join(night.get(stranger, route).text for route in ("table", "room", "room_invitation", "room_about"))
        assert room.key not in pages and room.spaced_code not in pages
    end(night)
    play_again(night, owner)
    for stranger in (None, outsider):
        assert night.table.id not in night.client(stranger).get(finished).text
        night.client(stranger).get(room.url)
        assert night.table.id in night.client(stranger).get(finished).text


def test_whoever_was_removed_or_blocked_or_banned_stays_out(scene, club, owner, member, guest, outsider, enrol):
    night = scene(owner, member, enrol(guest, club), enrol(outsider, club), club=club)
    room = night.table.room
    night.post(owner, "table_remove", 1, occupant=member.username)
    end(night)
    block(owner, guest)
    sanctions.impose(club, owner, outsider, Sanction.Kind.BAN, "Because")
    play_again(night, owner)
    assert night.names == ["Olive"]
    end(night)
    let_pass(days=7)
    for user in (member, guest):
        assert "can’t join this room" in night.client(user).get(room.url).text
    for user in (member, guest, outsider):
        night.client(user).post(f"{room.url}sit/")
    assert room.table == night.table


def test_a_new_link_shuts_the_old_link_code_and_address_to_all_without_a_seat(scene, owner, member, outsider):
    night = scene(owner, member)
    old = night.table.room
    for user in (None, outsider):
        night.client(user).get(old.url)
    assert "Only the table’s host" in night.post(member, "room_replace_link")
    assert not night.post(owner, "room_replace_link")
    new = night.table.room
    assert new.url in night.get(member, "room_invitation").text
    for user in (None, outsider):
        assert night.client(user).get(old.url).status_code == 404
        assert by_code(night.client(user), old.code) == "/join/"
        night.post(user, "sit")
        assert len(night.names) == 2 and new.key not in night.get(user, "table").text
    newcomer = night.client_for(None)
    assert by_code(newcomer, new.code) == night.table.url
    newcomer.post(night.url("sit"), {"name": "Invited"})
    assert night.names[-1] == "Invited"


def test_a_rooms_name_is_filtered_and_kept_from_family_mode(scene, default_club, owner, member, guest):
    default_club.extra_words = "turnip"
    default_club.save()
    User.objects.filter(pk=guest.pk).update(family_mode=True)
    night = scene(owner, member, guest)
    assert "Only the table’s host" in night.post(member, "room_rename", room_name="Mine")
    assert "“Turnip” is not allowed" in night.post(owner, "room_rename", room_name="Turnip night")
    assert "can have 40 characters" in night.post(owner, "room_rename", room_name="n" * 41)
    assert not night.post(owner, "room_rename", room_name="  <b>Friday\nnight ")
    for route in ("room", "room_about"):
        assert "&lt;b&gt;Friday night" in night.get(member, route).text
        assert "Friday" not in night.get(guest, route).text
    assert ["Friday" in night.client(user).get("/lobby/").text for user in (member, guest, None)] == [
        True,
        False,
        False,
    ]
    assert "family mode" in scene(guest).post(guest, "room_rename", room_name="Mine")


@pytest.mark.parametrize("how", ["name reset", "account deleted"])
def test_a_name_can_be_reported_and_goes_with_its_authors(scene, club, owner, member, moderator, how):
    night = scene(member, moderator, club=club)
    night.post(member, "room_rename", room_name="Rude words")
    assert f"?player={member.pk}&amp;table={night.table.id}" in night.get(moderator, "room").text
    night.client(moderator).post(f"{club.url('report')}?player={member.pk}&table={night.table.id}", {"topic": "name"})
    assert Report.objects.get().evidence["room"] == "Rude words"
    if how == "name reset":
        sanctions.impose(club, User.objects.create_superuser("Admin"), member, Sanction.Kind.RENAME, "Because")
    else:
        delete_account(member)
    assert Room.objects.get().name == ""


def test_the_line_gets_each_free_seat_in_its_order(
    scene, owner, member, guest, outsider, moderator, django_capture_on_commit_callbacks
):
    night = scene(owner, member, size=2)
    assert "Wait for a seat" in night.get(guest, "room").text
    for user in (guest, outsider, guest):
        night.post(user, "line_join")
    assert "2nd in line" in night.get(outsider, "room").text
    logs.submit(night.table, lambda table, at: decide.leave(table, at, user=member.pk))
    assert "Every seat" in night.post(moderator, "sit")
    assert night.names == ["Olive", "Gus"] and notices(guest) == ["A seat opened up, and it’s yours"]
    assert not night.post(guest, "line_give_up_seat")
    assert night.names == ["Olive", "Otto"] and "1st in line" in night.get(guest, "room").text
    with django_capture_on_commit_callbacks(execute=True):
        night.post(owner, "table_rules", seats=3)
    assert night.names == ["Olive", "Otto", "Gus"] and not line.waiting(night.table)


def test_the_line_outlasts_a_match_and_has_an_end(scene, owner, member, guest, outsider, monkeypatch):
    monkeypatch.setattr(line, "LONGEST", 1)
    night = scene(owner, member, size=2)
    night.deal()
    assert "Wait for a seat" in night.get(guest, "room_way_in").text
    night.post(guest, "line_join")
    assert "The line is full" in night.post(outsider, "line_join")
    night.submit(decide.leave, user=member.pk)
    end(night)
    play_again(night, owner)
    assert night.names == ["Olive", "Gus"]


@pytest.mark.django_db(transaction=True)
def test_all_who_press_play_again_at_once_meet_at_one_table(scene, default_club, owner, member, guest):
    night = scene(owner, member, guest)
    end(night)
    presses = [partial(next_match.play_again, night.table, user) for user in (owner, member, guest)]
    [table] = set(at_once(*presses, club=default_club))
    assert [seat.name for seat in logs.look(table).seats] == night.names and Table.objects.count() == 2


def test_a_block_between_partners_costs_the_second_only_that_match(scene, owner, member, guest):
    night = scene(owner, member, partners={member.pk: guest})
    night.deal()
    block(guest, member)
    night.sync()
    assert [one.left for one in night.view.seats[1].pair] == [False, True]
    end(night)
    play_again(night, owner)
    night.client(guest).post(f"{night.table.room.url}sit/")
    assert night.names == ["Olive", member.username, "Gus"]


def test_next_week_the_room_is_only_for_those_who_came_by_its_link(scene, owner, member, outsider):
    night = scene(owner, public=True)
    room, rematch, finished = night.table.room, night.url("rematch"), night.url("table_result")
    night.post(owner, "room_rename", room_name="Fridays")
    night.client(member).get(room.url)
    for user in (member, outsider):
        night.post(user, "sit")
    night.client(outsider).get(room.club.url("room_qr", room.key))  # as their page does
    end(night)
    let_pass(days=7)
    assert [room.key in night.client(user).get("/lobby/").text for user in (owner, member, outsider)] == [1, 1, 0]
    night.client(outsider).post(rematch)
    assert room.table == night.table
    play_again(night, member)
    night.client(outsider).post(rematch)
    assert night.names == [member.username] and night.table.id not in night.client(outsider).get(finished).text
    assert night.table.id in night.client(owner).get(finished).text


def test_the_link_still_lets_in_somebody_who_first_came_from_the_lobby(scene, owner, outsider):
    night = scene(owner, outsider, public=True)
    end(night)
    let_pass(days=7)
    move_on(night, night.client(outsider).post(f"{night.table.room.url}sit/"))
    assert night.names == ["Otto"]


def test_unlisting_shuts_the_room_to_strangers_without_a_seat(scene, owner, member, guest, outsider):
    night = scene(owner, public=True)
    room = night.table.room
    night.client(member).get(room.url)
    for user in (guest, outsider):
        night.post(user, "sit")
    night.deal()
    night.submit(decide.leave, user=outsider.pk)
    assert not night.post(owner, "table_public")
    end(night)
    assert [next_match.may_play_again(night.table, user) for user in (owner, member, guest, outsider)] == [1, 1, 1, 0]


def test_the_tally_gives_a_seats_win_to_a_partner_who_hardly_played(scene, owner, member, guest):
    night = scene(owner, member, partners={owner.pk: guest}, rules=SHORT)
    sitting = Sitting(night.table, {owner: 10, member: 0, guest: 0})
    sitting.do(partial(decide.host_command, user=owner.pk, command=p.Start()))
    sitting.play().archive()
    assert sitting.view.winner == 0
    assert tally.tally_of(night.table.room)[0][:2] == (("Olive", "Gus"), 1)


def test_one_of_a_pair_cannot_give_up_the_seat(scene, owner, member, guest, outsider):
    night = scene(owner, member, partners={member.pk: guest}, size=2)
    night.post(outsider, "line_join")
    assert "Give up my seat" in night.get(owner, "room").text
    for user in (member, guest):
        assert "Give up my seat" not in night.get(user, "room").text
        assert "with a partner" in night.post(user, "line_give_up_seat")
    assert night.names == ["Olive", f"{member} & Gus"]


def test_a_new_link_keeps_the_chat_from_those_who_have_only_the_old_one(scene, owner, member, guest, outsider):
    night = scene(owner, member)
    night.client(outsider).get(night.table.room.url)
    night.post(owner, "room_replace_link")
    night.client(guest).get(night.table.room.url)
    said = chat.say(night.table, owner, text="Just us")
    sent = chat.render_new([said.pk], [member, guest, outsider])
    assert {user_id for user_id, lines in sent.items() if lines} == {member.pk, guest.pk}
    assert [chat.shown_to(night.table, user, ()) for user in (guest, outsider)] == [[said], []]
