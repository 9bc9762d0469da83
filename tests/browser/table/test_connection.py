"""Races, lost connections and second tabs, against a real server."""

from itertools import pairwise

import pytest
from playwright.sync_api import expect

from tests.browser.table.hands import Keys, expect_cards, expect_phase, pile, piles
from tests.browser.table.stage import playing
from tests.harness.tables import deck, stacked_tables

DEAL = deck("7D", "6D", "5D", "9H", "AS", "2S", "KC", "QD", "4C")
CUT_OFF = ["WebSocket", "net::ERR", "htmx:"]


@pytest.fixture(scope="module")
def tables(site):
    players, paths = stacked_tables(site, {"nertz_size": 5}, [[DEAL, DEAL]], tables=3)
    return players, iter(paths)


@pytest.fixture
def pair(tables, link, seated):
    """A player behind a link with 150 ms each way, their rival, and the link."""
    (one, other), paths = tables
    path, slow = next(paths), link(delay=0.15)
    rival, page = seated(other, path), seated(one, path, through=slow.url, allow=CUT_OFF)
    expect_phase(page, "playing")
    Keys(page).play("nertz")
    expect_cards(page, nertz="9H")
    expect_cards(rival, f0="AS")
    return page, rival, slow


def test_moves_never_wait_and_a_lost_race_slides_back_with_what_depended_on_it(pair):
    page, rival, link = pair
    winner = rival.locator('.seat.own [data-part="name"]').text_content()
    link.up.clear()
    Keys(page).press("Space", "Digit1", "KeyQ", "Digit3")
    assert piles(page) | {"f0": ["2S"], "w0": ["9H"], "w1": ["KC", "QD"], "nertz": [], "waste": []} == piles(page)
    assert pile(page, "waste").get_attribute("data-count") == "3"

    Keys(rival).play("w0")
    expect_cards(page, w0="2S", nertz="9H")
    link.up.set()
    expect(page.get_by_text(f"{winner} got there first")).to_be_visible()
    expect_cards(page, f0="2S", w0="2S", nertz="9H", w1="KC QD", waste="3S 4S 5S")


def test_a_cut_a_silent_link_and_a_reload_each_end_in_the_same_seat_with_the_same_cards(pair):
    page, rival, link = pair
    notice, cards = page.get_by_text("Reconnecting…"), piles(page)

    link.cut()
    expect(notice).to_be_visible()
    Keys(page).play("w2")
    assert piles(page) == cards, "nothing is played while it cannot count"
    Keys(rival).play("w0")
    link.restore()
    expect(notice).to_be_hidden()
    assert piles(page) == cards | {"f0": ["2S"]}

    link.down.clear()
    expect(notice).to_be_visible()
    link.restore()
    expect(notice).to_be_hidden()

    page.reload()
    expect_phase(page, "playing")
    Keys(page).play("stock")
    expect_cards(page, f0="2S", nertz="9H", waste="3S 4S 5S")


def test_a_second_tab_a_pause_and_a_leaver(pair):
    page, rival, link = pair
    link.delay = 0
    second = page.context.new_page()
    second.goto(page.url)
    expect(page.get_by_text("You are playing in another tab.")).to_be_visible()
    page.get_by_role("button", name="Take it back").click()
    expect(second.get_by_text("You are playing in another tab.")).to_be_visible()
    second.close()

    rival.get_by_role("button", name="Pause").click()
    expect_phase(page, "paused")
    expect(page.locator(".cards [data-card]")).to_have_count(0)
    Keys(page).press("Enter")
    expect_phase(rival, "playing")
    expect_cards(page, nertz="9H")

    rival.get_by_role("link", name="Leave the table").click()
    rival.get_by_role("button", name="Leave", exact=True).click()
    expect(page.locator(".seat:not(.own)")).to_contain_text("a bot stands in")
    expect(rival.get_by_role("button", name="Play now")).to_be_visible()


def test_silence_is_noticed_within_5_seconds_and_retries_back_off_from_100_ms_to_5_s(staged):
    page = staged().show(playing())
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 1)
    page.evaluate("""() => {
        stage.hear({type: "news", topic: "last words"});
        stage.hear = () => {};
        window.tries = [Date.now()];
        window.WebSocket = class {
            constructor() { tries.push(Date.now()); queueMicrotask(() => this.onclose({code: 1006})); }
            close() {}
        };
    }""")
    page.clock.run_for(4999)
    expect(page.get_by_text("Reconnecting…")).to_be_visible()
    page.clock.run_for(30_000)
    tries = page.evaluate("tries")
    gaps = [later - earlier for earlier, later in pairwise(tries)]
    assert gaps[0] == 4500 + 100
    assert gaps[1:] == sorted(gaps[1:]) and gaps[1] < 250 and gaps[-1] == 5000

    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    assert len(page.evaluate("tries")) == len(tries) + 1, "a phone that wakes tries at once"
