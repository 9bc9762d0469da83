"""The shared screen."""

from playwright.sync_api import expect

from tests.browser.table.hands import assert_accessible
from tests.browser.table.stage import Stage, crowded
from tests.harness.player import Player

QUICK_MATCH = {"bots": 4, "level": 10, "pace_ms": 100, "nertz_size": 5, "max_rounds": 1, "call_bonus": 50}
CUT_OFF = """() => [...document.querySelectorAll('.screen-seat, .screen-seat *, .screen-foundations > *')]
    .filter((part) => {
        const [box, frame] = [part, part.closest('.screen-seat') ?? part.closest('.screen-middle')]
            .map((element) => element.getBoundingClientRect());
        return box.width && (box.left < frame.left - 1 || box.right > frame.right + 1 || box.top < frame.top - 1
            || box.bottom > Math.min(frame.bottom + 1, innerHeight));
    }).map((part) => part.outerHTML)"""


def test_a_host_names_themselves_and_puts_the_game_on_a_television(site, seated, visitor):
    player = Player(site.url)
    host = seated(player, player.post("/play/friends/", **QUICK_MATCH), phone=True)
    host.get_by_label("what do your friends call you?").fill("Mom")
    host.get_by_role("button", name="Save").click()
    expect(host.locator("#host-name")).to_have_count(0)
    host.get_by_role("button", name="Show on a TV").click()
    code = host.locator("dialog .room-code").inner_text()
    with host.context.expect_page() as opened:
        host.get_by_role("link", name="Open it in a new tab").click()
    expect(opened.value.locator(".screen-list")).to_contain_text("Mom")

    television = visitor()
    television.goto(f"{site.url}/tv")
    television.get_by_label("Show a game on this screen").fill(code)
    television.keyboard.press("Enter")
    expect(television.locator(".screen-join")).to_contain_text(code)
    expect(television.locator(".screen-list")).to_contain_text("Mom")

    host.keyboard.press("Escape")
    host.get_by_role("button", name="Start", exact=True).click()
    expect(television.locator(".screen-seat").first).to_contain_text("Mom")
    expect(television.locator(".screen-foundations")).to_be_visible()
    expect(host.get_by_role("button", name="Take it back")).to_be_hidden()  # their own tab of it only watches

    host.get_by_role("button", name="Play again").click(timeout=90_000)
    expect(television.locator(".screen-list")).to_contain_text("Who’s playing")
    expect(television.locator(".screen-tally li")).to_have_count(5)
    expect(television.locator(".screen-join")).to_contain_text(code)


def test_every_foundation_and_seat_fits_and_is_large(visitor, some_table):
    stage = Stage(visitor(), f"{some_table}screen/")
    stage.resize(1366, 768)
    for seats in (2, 5, 8):
        table = crowded(seats)
        page = stage.show(table)
        shown = page.locator(".screen-foundations .card:last-child").evaluate_all(
            "(all) => all.map((one) => one.dataset.card)"
        )
        assert sorted(shown) == sorted(pile[-1].card for pile in table.round.foundations)
        expect(page.locator(".screen-seat .count b")).to_have_text([str(len(hand.nertz)) for hand in table.round.hands])
        assert page.locator(".screen-foundations .card").first.bounding_box()["width"] > 75
        assert page.evaluate(CUT_OFF) == []
    assert_accessible(page)
