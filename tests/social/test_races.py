"""Presses that arrive together end as if they had come in turn."""

from functools import partial

import pytest

from accounts import blocks, friends
from accounts.models import FriendRequest, Friendship
from clubs.scope import all_clubs
from social.models import Invitation
from social.services import friendships, inviting
from tests.games.challenges.attempts import notices
from tests.social.steps import befriend
from tests.threads import at_once, is_allowed

pytestmark = pytest.mark.django_db(transaction=True)


def test_crossed_and_doubled_requests_make_one_friendship_and_a_block_wins(ann, ben, cat, default_club):
    at_once(*[partial(friendships.ask, *pair, default_club) for pair in [(ann, ben), (ben, ann)] * 2])
    assert Friendship.objects.count() == 2 and not FriendRequest.objects.exists()

    friendships.ask(cat, ann, default_club)
    at_once(partial(is_allowed, friendships.accept, ann, cat), partial(blocks.block, cat, ann))
    assert not friends.are_friends(ann, cat) and not friends.requests_to(ann)


@pytest.mark.parametrize("send", [inviting.to_table, inviting.to_challenge])
def test_several_tabs_send_one_invitation(ann, ben, default_club, send):
    befriend(ann, ben)
    assert len(set(at_once(*[partial(send, default_club, ann, ben)] * 3, club=default_club))) == 1
    with all_clubs():
        assert Invitation.objects.count() == len(notices(ben)) == 1
