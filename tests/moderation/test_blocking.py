import pytest

from accounts.blocks import block
from games.services import inbox, logs
from tests.games.challenges.attempts import challenge_in, notices
from tests.games.tables import table_for


def test_quick_join_does_not_lead_back_to_a_blocked_hosts_table(client_for, club, member, troll):
    table, browser = table_for(club, troll, member, size=4, public=True), client_for(member)
    assert browser.post(club.url("quick_join")).url == table.url
    block(member, troll)
    elsewhere = browser.post(club.url("quick_join")).url
    assert "/t/" in elsewhere and elsewhere != table.url
    assert [seat.user for seat in logs.look(table).seats] == [troll.pk]


@pytest.mark.parametrize("blocker", ["the invited player", "the challenger"])
def test_a_challenge_that_a_block_has_shut_is_neither_new_nor_offered(client_for, club, member, troll, owner, blocker):
    shut, still_open = challenge_in(club, troll, member), challenge_in(club, owner, member)
    block(*((member, troll) if blocker == "the invited player" else (troll, member)))
    assert inbox.unread(member) == 1 and notices(member) == ["Olive challenged you in Harbour Aces"]
    browser = client_for(member)
    listing = browser.get(club.url("challenges")).text
    assert still_open.url in listing and shut.url not in listing
    assert 'id="go"' in browser.get(still_open.url).text and 'id="go"' not in browser.get(shut.url).text
