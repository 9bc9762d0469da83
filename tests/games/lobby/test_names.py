"""A guest's name need only differ at their own table."""

import pytest
from django.contrib.auth import get_user
from django.core.exceptions import ValidationError
from django.urls import reverse

from accounts import services
from accounts.models import User
from clubs.scope import club_scope
from games.forms.challenges import InvitationForm
from games.live import decide
from games.services import archive, logs, quick_join, seats
from games.services.history.matches import matches_of
from tests.games.matches import stored_match

TAKEN = "Somebody at this table is already called"


def a_guest(name="Mom"):
    return User.objects.create_user(name, is_guest=True)


def test_every_table_can_have_one_mom(scene, outsider, guest):
    ours, theirs = scene(outsider), scene(guest)
    assert not ours.post(None, "sit", name="Mom") and not theirs.post(None, "sit", name="Mom")
    assert (ours.names, theirs.names) == (["Otto", "Mom"], ["Gus", "Mom"])
    assert (ours.get(None, "room").text.count("· guest"), theirs.get(None, "room").text.count("· guest")) == (1, 2)


@pytest.mark.parametrize("name", ["Gus", " GUS ", "Gus (guest)"])
def test_a_name_that_is_taken_at_the_table_makes_no_guest(scene, guest, name):
    table = scene(guest)
    assert TAKEN in table.post(None, "sit", name=name)
    assert table.names == ["Gus"] and get_user(table.client(None)).is_anonymous


def test_a_guest_who_brings_a_taken_name_is_asked_for_another(scene):
    table, second = scene(a_guest()), a_guest()
    dialog = table.post(second, "sit")
    assert TAKEN in dialog and "<dialog" in dialog and f'hx-post="{table.url("sit")}"' in dialog
    assert not table.post(second, "sit", name="Mom B")
    assert table.names == ["Mom", "Mom B"]


def test_the_log_refuses_a_name_that_its_copy_does_not_have_yet(scene, guest, default_club):
    table = scene(guest).table
    with club_scope(default_club):
        seats.sit(table, a_guest())
        with pytest.raises(ValidationError, match=TAKEN):
            seats.sit(table, a_guest("M0m"))


def test_renaming_is_checked_at_the_table_and_shows_there_at_once(scene, guest, django_capture_on_commit_callbacks):
    table = scene(a_guest(), guest)
    assert TAKEN in table.client(guest).post(reverse("account_settings"), {"name": "mom"}).text
    with django_capture_on_commit_callbacks(execute=True):
        services.rename(guest, "Dad")
    assert table.names == ["Mom", "Dad"]


def test_a_registered_player_sits_down_beside_a_marked_guest(scene, outsider, django_capture_on_commit_callbacks):
    table = scene(a_guest())
    with django_capture_on_commit_callbacks(execute=True):
        services.rename(outsider, "Mom")
    assert not table.post(outsider, "sit")
    assert table.names == ["Mom (guest)", "Mom"]


def test_quick_join_keeps_namesakes_apart_and_says_why(default_club, client_for):
    first, second = a_guest(), a_guest()
    with club_scope(default_club):
        theirs, own = quick_join.join(default_club, first), quick_join.join(default_club, second)
        assert own != theirs
        assert "somebody there is also named Mom" in client_for(second).get(default_club.url("room", own.id)).text
        services.rename(second, "Mom B")
        assert quick_join.regroup(own, second) == theirs
        archive.archive_table(own.id)


def test_a_name_means_the_mom_whom_one_has_played_with(default_club, outsider):
    stranger, own = a_guest(), a_guest()
    match = stored_match(default_club, [outsider, own])

    def invited(name, friend=None):
        form = InvitationForm({"names": name, "hours": 24}, club=default_club, user=outsider, friend=friend)
        assert form.is_valid(), form.errors
        return form.cleaned_data["names"]

    with club_scope(default_club):
        assert (invited("Mom"), invited("Mom", friend=stranger)) == ([own], [stranger])
        registered = User.objects.create_user("Mom")
        assert (invited("Mom"), invited("Mom (guest)")) == ([registered], [own])
        assert list(matches_of(outsider, [default_club], "Mom")) == [match]


def test_the_line_for_a_seat_has_each_name_once(scene, guest, outsider):
    table = scene(guest, outsider, size=2)
    assert not table.post(a_guest(), "line_join")
    assert TAKEN in table.post(a_guest(), "line_join")
    assert TAKEN in table.post(a_guest("Gus"), "line_join")


def test_a_guest_who_takes_a_name_between_matches_is_asked_for_another(scene, guest):
    mom = a_guest()
    table = scene(mom, guest)
    table.deal()
    table.submit(decide.close, ending="closed")
    services.rename(guest, "Mom")
    assert not table.post(mom, "rematch")
    assert TAKEN in table.post(guest, "rematch")
    assert not table.post(guest, "rematch", name="Mom B")
    with club_scope(table.table.club):
        assert [seat.name for seat in logs.look(table.table.room.table).seats] == ["Mom", "Mom B"]


def test_a_host_is_asked_for_a_name_until_they_have_chosen_one(client_for, default_club):
    host, question = client_for(None), "what do your friends call you?"
    page = host.post(default_club.url("play_friends")).url
    assert question in host.get(page).text
    host.post(f"{page}sit/", {"name": "Mom"})
    assert question not in host.get(page).text
