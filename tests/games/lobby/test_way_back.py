"""What leads a player back to their table."""

import pytest

from clubs.models import Sanction
from clubs.scope import club_scope
from games.bots.profile import Profile
from games.live import decide


@pytest.fixture
def left_match(scene, member):
    def leave(**options):
        room = scene(member, bots=[Profile(1)], **options)
        room.deal()
        room.submit(decide.leave, user=member.pk)
        return room

    return leave


def leads_back(room, user, page="/"):
    return f'href="{room.table.url}"' in room.client(user).get(page).text


def test_every_page_leads_back_to_a_waiting_room_until_it_is_left(scene, club, owner, member):
    room = scene(owner, member, club=club)
    assert all(leads_back(room, member, page) for page in ("/", "/clubs/", "/accounts/settings/"))
    assert room.table.url not in room.client(member).post(room.url("table_leave"), follow=True).text


def test_no_page_leads_back_to_a_table_of_a_private_club_that_one_has_left(scene, private_club, owner, member):
    room = scene(owner, member, club=private_club)
    assert leads_back(room, member)
    assert room.table.url not in room.client(member).post(private_club.url("club_leave"), follow=True).text


@pytest.mark.parametrize("kind", ["casual", "ladder"])
def test_a_match_that_was_left_is_offered_until_it_is_dismissed_and_again_after_a_visit(left_match, member, kind):
    room = left_match(kind=kind)
    assert leads_back(room, member)
    room.client(member).post(room.url("table_dismiss"))
    assert not leads_back(room, member)
    room.get(member, "table")
    assert leads_back(room, member)


def test_leaving_a_match_from_the_notice_also_dismisses_it(scene, member):
    room = scene(member, bots=[Profile()])
    room.deal()
    room.client(member).post(room.url("table_leave"))
    assert room.view.seats[0].left and not leads_back(room, member)


@pytest.mark.parametrize("since", ["played another", "was removed", "was banned", "it ended"])
def test_a_match_that_was_left_is_not_offered_for_ever(left_match, scene, club, member, since):
    room = left_match(club=club)
    if since == "played another":
        scene(member).submit(decide.close, ending="closed")
    elif since == "was removed":
        room.submit(decide.expel, user=member.pk)
    elif since == "was banned":
        with club_scope(club):
            Sanction.objects.create(club=club, user=member, kind=Sanction.Kind.BAN, reason="Rude")
    else:
        room.submit(decide.close, ending="closed")
    assert not leads_back(room, member)


def test_the_ladder_leads_back_to_a_running_rung_and_lets_one_that_was_left_start_again(scene, member):
    room = scene(member, bots=[Profile(1)], kind="ladder")
    room.deal()
    client = room.client(member)
    page = client.get("/ladder/").text
    assert page.count(f'href="{room.table.url}"') == 1 and "Back to level 1" in page
    assert "Play level 1" not in page and "Start over" not in page
    room.submit(decide.leave, user=member.pk)
    page = client.get("/ladder/").text
    assert "Back to level 1" in page and "Start over" in page
    assert client.post(room.table.club.url("play_rung", 1)).url != room.table.url
