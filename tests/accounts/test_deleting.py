"""Deleting an account does what its page says."""

import pytest

from clubs.models import Club, Role
from clubs.permissions import role_of
from games.bots.profile import Profile
from games.live import decide
from tests.accounts.steps import PASSWORD, log_in, sign_up
from tests.games.challenges.attempts import notices
from tests.moderation.steps import case_about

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


def test_the_name_leaves_every_table_and_the_seats_are_freed(player, owner, scene, client, delete):
    alone, waiting = scene(player, public=True), scene(player, owner, public=True)
    playing, finished, queued = scene(player, owner, public=True), scene(player, owner), scene(owner, bots=[Profile()])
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
