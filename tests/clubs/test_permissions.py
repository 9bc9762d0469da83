import pytest
from django.contrib.auth.models import AnonymousUser

from clubs.models import Role
from clubs.permissions import can_see, has_power_over, role_of, why_cannot_play


def test_everybody_belongs_to_the_default_club_and_administrators_own_it(default_club, guest, owner, administrator):
    assert role_of(guest, default_club) == role_of(owner, default_club) == Role.MEMBER
    assert role_of(administrator, default_club) == Role.OWNER
    assert role_of(AnonymousUser(), default_club) is None
    assert why_cannot_play(guest, default_club) is None


def test_a_role_holds_only_in_its_own_club(club, other_club, owner, outsider, administrator):
    assert (role_of(owner, club), role_of(owner, other_club)) == (Role.OWNER, None)
    assert role_of(outsider, club) is role_of(administrator, club) is None


def test_visitors_look_at_a_listed_club_but_only_members_play(club, member, outsider):
    assert can_see(AnonymousUser(), club)
    assert "Join the club" in why_cannot_play(outsider, club)
    assert why_cannot_play(member, club) is None


def test_a_closed_club_is_seen_by_its_members_and_played_by_nobody(club, member, outsider):
    club.closed = True
    assert can_see(member, club)
    assert not can_see(outsider, club)
    assert why_cannot_play(member, club) == "This club is closed."


def test_a_closed_account_is_a_member_of_nothing(private_club, default_club, member):
    member.is_active = False
    assert not can_see(member, private_club)
    assert why_cannot_play(member, default_club) == "This account is closed."


@pytest.mark.parametrize(
    ("actor", "over"),
    [("owner", {"moderator", "member", "outsider"}), ("moderator", {"member", "outsider"}), ("member", set())],
)
def test_staff_have_power_only_over_those_below_them(request, club, other_club, actor, over):
    people = {name: request.getfixturevalue(name) for name in ("owner", "moderator", "member", "outsider")}
    assert {name for name, user in people.items() if has_power_over(people[actor], user, club)} == over
    assert not has_power_over(people["outsider"], people["member"], club)
