from collections import Counter
from functools import partial

import pytest

from accounts.blocks import block
from accounts.models import User
from games.bots.profile import Profile
from games.engine.rules import Rules
from games.live import decide
from games.live import protocol as p
from games.services import logs, quick_join
from tests.threads import at_once


@pytest.fixture
def alone(scene):
    """alone(user) is the table that Quick join opens for somebody who finds none."""
    return lambda user: scene(user, public=True, auto_start=True)


@pytest.mark.django_db(transaction=True)
def test_96_who_press_together_fill_24_tables(default_club):
    users = User.objects.bulk_create(User(username=f"P{number}") for number in range(96))

    def press(group):
        return [quick_join.join(default_club, user) for user in group]

    groups = at_once(*(partial(press, users[first::8]) for first in range(8)), club=default_club)
    tables = Counter(table for group in groups for table in group)
    assert list(tables.values()) == [4] * 24
    assert {seat.user for table in tables for seat in logs.look(table).seats} == {user.pk for user in users}


def test_two_who_wait_alone_are_brought_together(alone, owner, member):
    first, second = alone(owner), alone(member)
    assert second.url("table_regroup") in second.get(member, "room").text
    assert second.client(member).post(second.url("table_regroup")).url == first.table.url
    assert (first.names, second.names) == (["Olive", "Mabel"], [])
    assert first.url("table_regroup") not in first.get(owner, "room").text


def test_pressing_again_while_alone_finds_company(alone, owner, member):
    first, second = alone(owner), alone(member)
    assert second.client(member).post("/lobby/quick/").url == first.table.url


@pytest.mark.parametrize("reason", ["a block", "a bot", "other rules", "unlisted", "not by Quick join", "a watcher"])
def test_nobody_is_moved_because_of(scene, alone, owner, member, outsider, reason):
    first, second = alone(owner), scene(member, public=True) if reason == "not by Quick join" else alone(member)
    commands = {"a bot": p.AddBot(bot=Profile()), "other rules": p.SetRules(rules=Rules(flip=1), size=4)}
    if reason in commands:
        second.submit(decide.host_command, user=member.pk, command=commands[reason])
    elif reason == "a block":
        block(member, owner)
    elif reason == "unlisted":
        second.post(member, "table_public", public="False")
    asker = outsider if reason == "a watcher" else member
    assert second.client(asker).post(second.url("table_regroup")).status_code == 204
    assert (first.names, second.names[0]) == (["Olive"], "Mabel")
