import json
import random
from contextlib import suppress
from functools import partial

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.serializers.json import DjangoJSONEncoder

from accounts.models import User
from accounts.services import delete_account, personal_data
from accounts.signals import access_changed
from clubs import joining, members
from clubs.models import AuditEntry, Club, Membership, Role
from clubs.permissions import role_of
from clubs.scope import club_scope
from tests.threads import at_once, is_allowed


def log_of(club):
    with club_scope(club):
        return [(entry.actor, entry.action, entry.target) for entry in AuditEntry.objects.all()]


def owners_of(club):
    with club_scope(club):
        return [row.user for row in Membership.objects.filter(role=Role.OWNER)]


@pytest.fixture
def told():
    ids = []

    def note(user_id, **kwargs):
        ids.append(user_id)

    access_changed.connect(note)
    yield ids
    access_changed.disconnect(note)


def test_namesakes_and_names_in_any_script_get_addresses_of_their_own(default_club, owner):
    slugs = [members.found(Club(name=name), owner).slug for name in ("Les Écureuils", "les ecureuils", "紙牌", "Main")]
    assert slugs[0] == "les-ecureuils"
    assert [slug.rpartition("-")[0] for slug in slugs[1:]] == ["les-ecureuils", "club", "main"]


def test_founding_a_namesake_does_not_reveal_a_private_club(owner, outsider):
    members.found(Club(name="Smiths", listed=False), owner)
    assert members.found(Club(name="Smiths"), outsider).slug == "smiths"


def test_a_player_at_the_limit_of_clubs_founds_nothing(club, owner, monkeypatch):
    monkeypatch.setattr(members, "CLUBS_A_PLAYER", 1)
    with pytest.raises(ValidationError, match="at most 1 clubs"):
        members.found(Club(name="One more"), owner)
    assert not Club.objects.filter(name="One more").exists()


def test_sockets_are_told_of_a_removal_or_a_leaving_only_after_commit(
    club, owner, moderator, member, told, django_capture_on_commit_callbacks
):
    with django_capture_on_commit_callbacks(execute=True):
        members.remove(club, moderator, member)
        members.leave(club, moderator)
        assert told == []
    assert told == [member.pk, moderator.pk]
    assert role_of(member, club) is role_of(moderator, club) is None
    assert log_of(club) == [(moderator, "removed", member)]


def test_a_removed_moderator_cannot_return_by_their_own_link(private_club, owner, moderator):
    invite = joining.create_invite(private_club, moderator, None)
    members.remove(private_club, owner, moderator)
    with pytest.raises(ValidationError, match="revoked"):
        joining.accept_invite(private_club, invite.token, moderator)


def test_an_owner_leaves_only_after_handing_over(club, owner, member):
    with pytest.raises(ValidationError, match="needs an owner"):
        members.leave(club, owner)
    members.hand_over(club, owner, member)
    assert (role_of(owner, club), role_of(member, club)) == (Role.MODERATOR, Role.OWNER)
    members.leave(club, owner)
    assert log_of(club) == [(owner, "handed the club over to", member)]


def test_guests_and_outsiders_get_no_office(club, owner, guest, outsider, enrol):
    for user, reason in [(enrol(guest, club), "sign up first"), (outsider, "not a member")]:
        with pytest.raises(ValidationError, match=reason):
            members.hand_over(club, owner, user)
        with pytest.raises(ValidationError, match=reason):
            members.set_moderator(club, owner, user, True)


def test_a_deleted_owner_is_followed_by_a_moderator_then_a_member_then_the_administrators(
    club, owner, member, moderator, administrator
):
    for leaving, heirs in [(owner, [moderator]), (moderator, [member]), (member, [])]:
        delete_account(leaving)
        assert owners_of(club) == heirs
    club.refresh_from_db()
    assert club.closed
    assert role_of(administrator, club) == Role.OWNER


def test_the_data_download_has_a_players_clubs_and_names_nobody_else(club, other_club, owner, member):
    members.set_moderator(club, owner, member, True)
    data = personal_data(member)
    assert [(row["club__name"], row["role"]) for row in data["clubs"]] == [(club.name, "moderator")]
    assert [row["by_you"] for row in data["audit_log"]] == [False]
    assert owner.username not in json.dumps(data, cls=DjangoJSONEncoder)


@pytest.mark.parametrize("seed", range(4))
def test_whatever_people_do_a_club_has_one_registered_owner_or_only_guests(club, owner, moderator, member, guest, seed):
    chance = random.Random(seed)
    people = [owner, moderator, member, guest, User.objects.create_user("Extra")]
    steps = [
        lambda a, b: members.leave(club, a),
        lambda a, b: members.remove(club, a, b),
        lambda a, b: members.hand_over(club, a, b),
        lambda a, b: members.set_moderator(club, a, b, chance.random() < 0.5),
        lambda a, b: joining.accept_invite(club, joining.create_invite(club, a, None).token, b),
        lambda a, b: delete_account(a),
    ]
    for step in chance.choices(steps, weights=[3, 3, 5, 3, 5, 1], k=40):
        with suppress(ValidationError, PermissionDenied):
            step(chance.choice(people), chance.choice(people))
        club.refresh_from_db()
        owners = [(user.is_active, user.is_guest) for user in owners_of(club)]
        with club_scope(club):
            has_only_guests = not Membership.objects.filter(user__is_guest=False).exists()
        assert club.closed or owners == ([] if has_only_guests else [(True, False)])


@pytest.mark.django_db(transaction=True)
def test_handing_over_to_somebody_who_is_leaving_keeps_one_owner(owner, outsider, enrol):
    for number in range(8):
        club = members.found(Club(name=f"Race {number}"), owner)
        enrol(outsider, club)
        handing, leaving = (members.hand_over, club, owner, outsider), (members.leave, club, outsider)
        handed, left = at_once(partial(is_allowed, *handing), partial(is_allowed, *leaving))
        assert handed != left
        assert owners_of(club) == [outsider if handed else owner]
