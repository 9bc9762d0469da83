"""Safari's engine and Firefox, with real presses and keys."""

import json

import pytest

from games.services.lesson import learners_deck
from tests.browser.table.hands import READ_PILES
from tests.browser.table.test_play import ROUND
from tests.harness.engines import firefox, webkit
from tests.harness.tables import deck, stacked_tables
from tests.harness.waiting import wait_until

PLAY_NOW = "form[action$='/play/'] button"
DOWN, UP = {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}


class Hands:
    def __init__(self, browser):
        self.browser = browser

    def read(self, selector, attribute):
        return self.browser.evaluate(f"document.querySelector({json.dumps(selector)})?.{attribute}")

    def expect_phase(self, phase):
        wait_until(lambda: self.read("[data-phase]", "dataset.phase") == phase, what=f"the phase {phase}")

    def expect_cards(self, **cards):
        def are_shown():
            piles = self.browser.evaluate(f"({READ_PILES})()")
            return all(piles.get(name) == shown.split() for name, shown in cards.items())

        wait_until(are_shown, what=cards)

    def mouse(self, first, *then):
        """Presses near the top of the first element, and lets go over the last."""
        boxes = [self.read(selector, "getBoundingClientRect().toJSON()") for selector in (first, *then)]
        moves = [
            {"type": "pointerMove", "x": int(box["x"] + box["width"] / 2), "y": int(box["y"] + 12)} for box in boxes
        ]
        self.browser.perform({"type": "pointer", "id": "mouse", "actions": [moves[0], DOWN, *moves[1:], UP]})

    def key(self, key):
        actions = [{"type": change, "value": key} for change in ("keyDown", "keyUp")]
        self.browser.perform({"type": "key", "id": "keys", "actions": actions})


def place(name):
    return f"[data-pile={name}]" + ("" if name.startswith("f") else "[data-mine]")


@pytest.fixture(scope="module")
def in_webkit(tmp_path_factory):
    with webkit(tmp_path_factory.mktemp("webkit")) as browser:
        yield browser


@pytest.fixture
def in_firefox(tmp_path):
    with firefox(tmp_path) as browser:
        yield browser


@pytest.mark.parametrize("engine", ["in_firefox", "in_webkit"])
def test_a_round_is_won_by_clicks_drags_and_keys(site, request, engine):
    browser = request.getfixturevalue(engine)
    hands = Hands(browser)
    rules, deals = {"nertz_size": 5, "max_rounds": 1}, [[list(learners_deck()), deck()]]
    # At a lesson's table the bot waits, so the round is the same every time.
    [player], [path] = stacked_tables(site, rules, deals, bots=1, kind="lesson")
    browser.goto(site.url + "/rules/")
    for name, value in player.cookies.items():
        browser.evaluate(f"document.cookie = '{name}={value}; path=/'")
    browser.goto(site.url + path)
    hands.expect_phase("playing")
    for source, target, shown in ROUND:
        if source == "stock":
            hands.key(" ")
        else:
            hands.mouse(*map(place, filter(None, [source, target])))
        hands.expect_cards(**shown)
    hands.expect_phase("finished")
    assert hands.read("[data-part=title]", "textContent") == "You win!"


def test_the_front_page_and_the_table_both_work_after_back_in_webkit(site, in_webkit):
    hands = Hands(in_webkit)
    in_webkit.goto(site.url)
    hands.mouse(PLAY_NOW)
    wait_until(lambda: hands.read(place("nertz"), "dataset.count"), what="the deal")
    in_webkit.back()
    wait_until(lambda: hands.read(PLAY_NOW, "textContent"), what="the front page")
    hands.mouse(PLAY_NOW)
    hands.expect_phase("playing")
    in_webkit.goto(site.url + "/rules/")
    in_webkit.back()

    def flips():
        hands.key(" ")
        return hands.read(place("waste"), "dataset.cards")

    wait_until(flips, what="a flip to be answered")
