import pytest
from pytest_django.asserts import assertContains, assertNotContains

from games.services import logs
from tests.games.sitting import Sitting
from tests.games.test_table_views import table_at

QUICK, FULL = ("3 rounds",), ("Play to 100",)


def dealt(client, **form):
    return logs.look(table_at(client.post("/play/", form))).rules_text


def test_play_now_is_quick_until_a_full_match_is_chosen_and_remembers_each_choice(client, default_club):
    assertContains(client.get("/"), "Or play a full match")
    assert [dealt(client), dealt(client, length="full"), dealt(client)] == [QUICK, FULL, FULL]
    assertContains(client.get("/"), "Or play a quick match")
    assert [dealt(client, length="quick"), dealt(client)] == [QUICK, QUICK]


@pytest.mark.parametrize(
    ("form", "rules"),
    [
        ({"preset": "Classic"}, FULL),
        ({"target": 30}, ("Play to 30",)),
        ({"max_rounds": 7, "length": "quick"}, ("Play to 100", "Ends after round 7")),
        ({"flip": 1}, ("3 rounds", "Flip 1 at a time")),
    ],
)
def test_rules_in_the_request_hold(client, default_club, form, rules):
    assert dealt(client, **form) == rules


def test_a_club_that_says_when_its_matches_end_is_followed(client, default_club):
    default_club.default_rules = {"target": 40}
    default_club.save()
    assert dealt(client) == ("Play to 40",)
    assertNotContains(client.get("/"), "Or play a")


def test_keep_playing_deals_three_more_rounds_and_adds_the_matches_up(client, default_club):
    def play_out(response):
        table = table_at(response)
        match = Sitting(table, {table.host: 10}).play().archive()
        assert table.fixed_rounds and match.ending == "played"
        return table, client.get(f"{table.url}result/")

    first, result = play_out(client.post("/play/", {"nertz_size": 5, "seats": 2, "level": 10}))
    assertContains(result, "Keep playing")
    assertContains(result, "Play a full match")
    assertNotContains(result, "This evening")
    second, result = play_out(client.post(f"{first.url}rematch/"))
    views = [logs.look(table) for table in (first, second)]
    assert [len(view.results) for view in views] == [3, 3]
    assertContains(result, "2 matches")
    for before, after in zip(*(view.seats for view in views), strict=True):
        total = str(before.total + after.total).replace("-", "−")
        assertContains(result, f"<td>{total}</td>")
