import pytest

from accounts.services import delete_account
from clubs import joining, members
from clubs.models import Joining
from games.models.inbox import Notice


def told(user):
    return [str(notice) for notice in Notice.objects.filter(user=user).order_by("id")]


@pytest.mark.parametrize(("accept", "news"), [(True, "You are now a member of"), (False, "Your request to join")])
def test_staff_hear_of_a_request_once_and_the_player_of_its_answer(
    club, owner, moderator, member, outsider, accept, news
):
    club.joining = Joining.REQUEST
    club.save()
    for _ in range(2):
        joining.join(club, outsider)
    assert told(owner) == told(moderator) == ["Otto is asking to join Harbour Aces"] and not told(member)
    joining.answer(club, moderator, outsider.pk, accept)
    (notice,) = told(outsider)
    assert notice.startswith(f"{news} Harbour Aces")


def test_people_hear_of_a_new_role_and_of_their_removal_with_a_link_that_opens(
    client_for, private_club, owner, moderator, member
):
    members.set_moderator(private_club, owner, member, True)
    members.hand_over(private_club, owner, member)
    members.remove(private_club, member, moderator)
    assert told(member) == ["You are now a moderator of Kitchen Table", "You are now the owner of Kitchen Table"]
    assert told(moderator) == ["You were removed from Kitchen Table"]
    assert {client_for(notice.user).get(notice.path).status_code for notice in Notice.objects.all()} == {200}


def test_an_heir_hears_that_the_club_is_theirs(club, owner, moderator):
    delete_account(owner)
    assert told(moderator) == ["You are now the owner of Harbour Aces"]
