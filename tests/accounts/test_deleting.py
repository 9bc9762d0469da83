"""Deleting an account does what its page says."""

import pytest
from django.core.exceptions import ValidationError

from accounts.models import User
from clubs import joining, members
from clubs.models import Club, Joining, JoinRequest, Role
from clubs.permissions import role_of
from games.bots.profile import Profile
from games.live import decide
from tests.accounts.steps import PASSWORD, log_in, sign_up
from tests.games.challenges.attempts import notices
from tests.moderation.steps import case_about, rows

pytestmark = pytest.mark.usefixtures("copied_on_request")


@pytest.fixture
def delete(player, client_for, committing):
    def delete():
        with committing():
            assert client_for(player).post("/accounts/delete/", {"password": PASSWORD}).status_code == 302

    return delete


@pytest.fixture
def owned(player, enrol):
    """owned(name, *members) is a private club of the player's."""

    def owned(name, *members):
        club = Club.objects.create(slug=name.lower(), name=name, listed=False)
        enrol(player, club, Role.OWNER)
        for user in members:
            enrol(user, club)
        return club

    return owned


def test_the_page_names_each_club_and_what_becomes_of_it(player, guest, outsider, owned, client_for, delete):
    clubs = [owned("Attic", guest, outsider), owned("Barn", guest), owned("Cellar")]
    _, attic, barn, cellar = client_for(player).get("/accounts/delete/").text.split("You own")
    assert "Attic" in attic and "Otto" in attic
    assert "Barn" in barn and "stays open" in barn
    assert "Cellar" in cellar and "it closes" in cellar
    delete()
    assert [Club.objects.get(pk=club.pk).closed for club in clubs] == [False, False, True]
    assert role_of(outsider, clubs[0]) == Role.OWNER


@pytest.mark.parametrize("how", ["signs up", "logs in"])
def test_a_club_of_guests_plays_on_until_one_of_them_can_own_it(guest, outsider, owned, scene, delete, how):
    club = owned("Barn", guest)
    room = scene(guest, club=club, bots=[Profile()])
    room.deal()
    delete()
    assert room.view.ending is None
    assert "first member to sign up" in notices(guest)[0]
    assert case_about(guest, club, outsider).escalated
    if how == "signs up":
        sign_up(room.client(guest), "Gus")
    else:
        outsider.set_password(PASSWORD)
        outsider.save()
        log_in(room.client(guest), "Otto")
        room.client(guest).post("/accounts/guest/", {"do": "merge"})
    assert role_of(guest if how == "signs up" else outsider, club) == Role.OWNER


def test_a_registered_player_who_joins_a_club_without_an_owner_takes_it_up(guest, outsider, owned, delete):
    club = owned("Barn", guest)
    Club.objects.filter(pk=club.pk).update(listed=True, joining=Joining.OPEN)
    delete()
    assert joining.join(club, outsider)
    assert role_of(outsider, club) == Role.OWNER


def test_no_request_waits_at_a_club_without_an_owner(guest, outsider, owned, delete, client_for):
    club = owned("Barn", guest)
    Club.objects.filter(pk=club.pk).update(listed=True, joining=Joining.REQUEST)
    joining.join(club, outsider)
    delete()
    assert "was declined" in notices(outsider)[0]
    assert "nobody can let you in" in client_for(outsider).get(club.url("home")).text
    with pytest.raises(ValidationError, match="no owner"):
        joining.join(club, outsider)
    assert rows(JoinRequest) == []


@pytest.mark.parametrize("how", ["leaves", "logs out"])
def test_a_club_without_an_owner_closes_when_its_last_member_goes(guest, owned, delete, client_for, how):
    other = User.objects.create_user("Kit", is_guest=True)
    club = owned("Barn", guest, other)
    delete()
    members.leave(club, other)
    assert not club.closed
    client_for(guest).post(club.url("club_leave") if how == "leaves" else "/accounts/logout/")
    assert Club.objects.get(pk=club.pk).closed


def test_the_name_leaves_every_table_and_the_seats_are_freed(player, owner, scene, client, delete):
    alone, waiting = scene(player, public=True), scene(player, owner, public=True)
    playing, finished = scene(player, owner, public=True), scene(player, owner)
    queued = scene(owner, bots=[Profile()], size=2)
    for room in (playing, finished, queued):
        room.deal()
    finished.submit(decide.close, ending="closed")
    queued.post(player, "sit")
    assert queued.view.seats[1].successor == player.username
    delete()
    for room in (alone, waiting, playing, finished, queued):
        assert player.username not in repr(room.view)
    assert (alone.view.ending, waiting.names) == ("abandoned", ["Olive"])
    assert playing.names == finished.names == ["Deleted player", "Olive"]
    assert playing.view.seats[0].bot and playing.view.ending is None
    lobby = client.get("/lobby/").text
    assert alone.table.id not in lobby and waiting.table.id in lobby
    assert "Deleted player’s" not in lobby.replace("\u2069", "") and player.username not in lobby
