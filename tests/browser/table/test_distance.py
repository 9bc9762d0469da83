"""Slow lines, against a real server."""

from playwright.sync_api import expect

from games.engine.hand import Hand
from tests.browser.table.hands import expect_cards, expect_phase
from tests.harness.tables import deck, stacked_tables

DEAL = deck()
SMALL_STOCK = {"nertz_size": 20, "work_piles": 6}
# The press and the look are one task, so no answer from the server can come between them.
FLIP_AND_LOOK = """() => {
    document.body.dispatchEvent(new KeyboardEvent("keydown", {code: "Space", key: " ", bubbles: true}));
    return document.querySelector('[data-mine][data-pile="waste"]').dataset.cards;
}"""
ALL_ANSWERED = """async () => {
    const {store} = await import(document.querySelector('[src*="js/main"]').src);
    if (store.pending.length) await new Promise((done) => store.subscribe(() => store.pending.length || done()));
}"""


def fan(hand):
    return " ".join(hand.waste[len(hand.waste) - hand.fan :])


def test_at_600_ms_a_card_shown_once_needs_no_wait_after_a_turn_over_a_rotation_or_a_reload(site, link, seated):
    (player, other), (path,) = stacked_tables(site, SMALL_STOCK, [[DEAL, DEAL]])
    line = link()
    rival, page = seated(other, path), seated(player, path, through=line.url)
    expect_phase(page, "playing")
    rival.close()
    line.delay = 0.3
    hand = Hand.deal(tuple(DEAL), **SMALL_STOCK)

    def flip_without_waiting(times):
        nonlocal hand
        for _ in range(times):
            hand = hand.flip(3)
            assert page.evaluate(FLIP_AND_LOOK) == fan(hand)

    while hand.stock:
        hand = hand.flip(3)
        assert page.evaluate(FLIP_AND_LOOK) == "", "a new face has to come from the server"
    expect_cards(page, waste=fan(hand))
    flip_without_waiting(1 + 9)  # the turn-over, and the whole second pass

    page.get_by_role("button", name="Stuck").click()
    expect(page.get_by_text("gone to the bottom")).to_be_visible()
    hand = hand.rotate()
    flip_without_waiting(4)

    page.evaluate(ALL_ANSWERED)
    line.delay = 0
    page.reload()
    expect_phase(page, "playing")
    line.delay = 0.3
    flip_without_waiting(5 + 1 + 2)
