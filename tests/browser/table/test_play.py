"""Whole rounds and matches, through the real page and a real server."""

import json

import pytest
from playwright.sync_api import expect

from games.services.lesson import learners_deck
from tests.browser.table.hands import (
    Keys,
    Mouse,
    Touch,
    assert_accessible,
    expect_cards,
    expect_phase,
    next_pile,
    piles,
)
from tests.harness.player import SHORT_MATCH, Player
from tests.harness.tables import deck, stacked_tables
from tests.harness.waiting import wait_until

INPUTS = [Touch, Mouse, Keys]
# The pile to play, where to drag it if anywhere, and what then shows.
ROUND = [
    ("nertz", None, {"f0": "AS", "nertz": "8H"}),
    ("w2", "f0", {"f0": "2S", "w2": ""}),
    ("nertz", None, {"w0": "9S 8H", "nertz": "KD"}),
    ("nertz", None, {"w2": "KD", "nertz": "4S"}),
    ("w0", "w1", {"w0": "", "w1": "TD 9S 8H"}),
    ("stock", None, {"waste": "JH 6D 3S"}),
    ("waste", None, {"f0": "3S", "waste": "JH 6D"}),
    ("nertz", None, {"f0": "4S", "nertz": "7C"}),
    ("nertz", None, {"w1": "TD 9S 8H 7C", "nertz": ""}),
    ("nertz", None, {}),
]


def play(hands, moves):
    for source, target, shown in moves:
        hands.move(source, target) if target else hands.play(source)
        expect_cards(hands.page, **shown)


@pytest.fixture(scope="module")
def rounds(site):
    """Two players, and a two-round match for each input."""
    deals = [[list(learners_deck()), deck()], [deck("5S", "4S", "3S", "2S", "AS"), deck()]]
    players, paths = stacked_tables(site, {"nertz_size": 5, "max_rounds": 2}, deals, tables=len(INPUTS))
    return players, dict(zip(INPUTS, paths, strict=True))


@pytest.mark.parametrize("kind", INPUTS)
def test_a_match_is_won_by_one_input_alone_over_a_slow_connection(link, seated, rounds, kind):
    (player, rival), paths = rounds
    other = seated(rival, paths[kind])
    page = seated(player, paths[kind], through=link(delay=0.15).url, phone=kind is Touch)
    hands = kind(page)
    expect_phase(page, "playing")
    play(hands, ROUND)
    expect_phase(page, "scores")
    expect(other.get_by_text("called Nertz in round 1")).to_be_visible()
    Keys(other).ready()
    hands.ready()
    expect_phase(page, "countdown")
    expect_phase(page, "playing")
    play(hands, [("nertz", None, {"nertz": card}) for card in ("2S", "3S", "4S", "5S", "")] + ROUND[-1:])
    expect(page.get_by_role("heading", name="You win!")).to_be_visible()


def test_the_guided_round_leads_through_each_kind_of_move_to_a_win(site, visitor):
    page = visitor(site.url, phone=True)
    page.locator('form[action$="/lesson/"] button').first.tap()
    coach = page.get_by_role("region", name="Guided round")
    expect(coach).to_contain_text("1 of 10")
    assert_accessible(page)
    hands = Touch(page)
    dealt = piles(page)
    hands.play("stock")
    hands.play("w0")
    assert piles(page) == dealt, "a move that is not this step's is held back"
    play(hands, ROUND[:4])
    page.reload()
    expect(coach).to_contain_text("A run moves together.")
    play(Touch(page), ROUND[4:])
    expect(page.get_by_role("heading", name="You win!")).to_be_visible()
    expect(page.get_by_role("button", name="Play a real match")).to_be_visible()


def test_the_guided_round_can_be_skipped(site, seated):
    player = Player(site.url)
    page = seated(player, player.post("/lesson/"))
    page.get_by_role("button", name="Skip").click()
    expect(page.locator(".seat")).to_have_count(4)


def test_two_visitors_and_two_bots_play_a_match_to_its_winner(any_site, seated, visitor):
    first = Player(any_site.urls[0])
    path = first.post("/play/friends/", **SHORT_MATCH | {"seats": 4, "bots": 2, "max_rounds": 2, "pace_ms": 250})
    host, friend = seated(first, path), visitor(any_site.urls[-1] + path, phone=True)
    friend.get_by_role("button", name="Take a seat").tap()
    expect(host.get_by_text("4 of 4 seats")).to_be_visible()
    host.get_by_role("button", name="Start", exact=True).click()

    def take_turns():
        phases = [page.locator("[data-phase]").get_attribute("data-phase") for page in (host, friend)]
        for page, phase in zip((host, friend), phases, strict=True):
            if phase == "playing":
                Keys(page).play(next_pile(page))
            elif phase == "scores":
                Keys(page).ready()
        return phases == ["finished", "finished"]

    wait_until(take_turns, 150, "the match to end")
    totals = [page.locator('[data-part="total"]').all_text_contents() for page in (host, friend)]
    assert totals[0] == totals[1] and len(totals[0]) == 4
    winner = host.locator('.sums [data-part="name"]').first.text_content()
    for page in (host, friend):
        mine = page.locator('.sums .mine [data-part="name"]').text_content()
        expect(page.get_by_role("heading", name="You win!" if mine == winner else f"{winner} wins!")).to_be_visible()
    friend.get_by_role("link", name="Match page").tap()
    expect(friend.get_by_role("main")).to_contain_text(winner)
    rounds = json.loads(first.record(path))["rounds"]
    assert len(rounds) >= 2
    assert {event.get("seat") for round in rounds for event in round["events"]} >= {0, 1, 2, 3}
