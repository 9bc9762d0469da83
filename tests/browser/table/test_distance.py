"""Slow lines, against a real server."""

import re

from playwright.sync_api import expect

from games.engine.hand import Hand
from games.live import entries as e
from tests.browser.table.hands import Keys, assert_accessible, expect_cards, expect_phase
from tests.browser.table.stage import playing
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
TIME_A_FLIP = f"""async () => {{
    const pressedAt = performance.now();
    ({FLIP_AND_LOOK})();
    await ({ALL_ANSWERED})();
    return performance.now() - pressedAt;
}}"""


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


def test_in_ranked_play_a_near_player_waits_for_a_new_face_as_a_far_one_does_and_both_are_told(site, link, seated):
    players, (path,) = stacked_tables(site, SMALL_STOCK, [[DEAL, DEAL]], kind="ranked")
    near, far = seated(players[0], path), seated(players[1], path, through=link(delay=0.1).url, phone=True)
    for page in (near, far):
        page.get_by_role("button", name="Ready", exact=True).click()
    expect_phase(near, "playing")
    expect(far.get_by_text(re.compile(r"Slow connection: \d+0 ms"))).to_be_visible()
    expect(near.get_by_text("Evened out for a distant player")).to_be_visible()
    assert_accessible(far)
    assert max(near.evaluate(TIME_A_FLIP) for _ in range(2)) >= 190

    far.close()
    expect(near.locator("[data-part=line]")).to_be_empty()


def test_a_browser_whose_heartbeats_are_stalled_to_seem_far_away_still_holds_its_moves(staged):
    page = (stage := staged()).show(playing(kind="ranked", then=[e.Timed(0, 0, 170)]))
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 1)
    page.evaluate("stage.hear({type: 'beat', seq: stage.seq, beat: 0, round_trip_ms: 170})")
    Keys(page).play("stock")
    assert stage.sent == ["flip"], "on a line that is really so slow, nothing is held"
    page.clock.run_for(20)
    page.evaluate("stage.hear({type: 'refused', n: 1, reason: 'busy'})")

    Keys(page).play("stock")
    page.clock.run_for(100)
    Keys(page).play("w1")
    expect_cards(page, w0="9S 8H")
    page.clock.run_for(40)
    assert stage.sent == ["flip"]
    page.clock.run_for(20)
    assert stage.sent == ["flip", "flip"]
    page.clock.run_for(100)
    assert stage.sent == ["flip", "flip", "8H w0"]
