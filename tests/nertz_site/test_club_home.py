import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from pytest_django.asserts import assertContains, assertNotContains

from accounts import blocks
from clubs import members
from games.services import online
from social.services import friendships
from tests.games.matches import stored_match
from tests.games.tables import table_for


@pytest.fixture
def home(club, client_for):
    return lambda viewer: client_for(viewer).get(club.url("home"))


def test_a_new_clubs_home_offers_play_to_members_and_joining_to_visitors(club, member, outsider, home):
    for words in ("Play now", "No matches yet", "Nobody has points yet", "No tables are open"):
        assertContains(home(member), words)
    assertContains(home(outsider), "Join the club")
    for viewer in (outsider, None):
        assertNotContains(home(viewer), "Play now")


def test_members_see_every_result_and_visitors_only_the_public_ones(club, owner, member, outsider, home):
    private, public = (stored_match(club, [owner, member], public=public) for public in (False, True))
    assert [one.match for one in home(member).context["summaries"]] == [public, private]
    assert [one.match for one in home(outsider).context["summaries"]] == [public]


def test_it_shows_the_tables_that_the_lobby_would(club, owner, moderator, member, home, client_for):
    listed, private = table_for(club, owner, size=4, public=True), table_for(club, moderator)
    for page in (home(member), client_for(member).get(club.url("club_right_now"))):
        assertContains(page, club.url("sit", listed.id))
        assert private.id not in page.text and private.room.key not in page.text
    blocks.block(owner, member)
    assertNotContains(home(member), listed.id)


def test_it_counts_everybody_who_is_here_and_names_only_friends(club, owner, moderator, member, home):
    friendships.ask(member, owner, club)
    friendships.accept(owner, member)
    with online.visiting(club, owner.pk), online.visiting(club, moderator.pk), online.visiting(club, member.pk):
        assertContains(page := home(member), "3 people online")
        assert list(page.context["people"]) == [owner]
        assert not home(None).context["people"]


def test_a_closed_club_keeps_its_results_and_offers_nothing_to_do(club, owner, member, home):
    match = stored_match(club, [owner, member])
    members.close(club, owner)
    page = home(owner)
    assert match.url in page.text and len(page.context["rows"]) == 2 and "This club is closed" in page.text
    assert not any(words in page.text for words in ("Play now", "Here now", "Pin a notice"))


def test_its_queries_do_not_grow_with_the_club(club, owner, moderator, member, client_for):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            browser.get(club.url("home"))
        return len(captured)

    browser = client_for(member)
    stored_match(club, [owner, member], levels=[10, 1])
    table_for(club, owner, public=True)
    queries()  # fills the caches
    few = queries()
    stored_match(club, [owner, moderator, member])
    table_for(club, moderator, public=True)
    assert queries() == few
