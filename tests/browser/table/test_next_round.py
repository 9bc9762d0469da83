from playwright.sync_api import expect

from tests.browser.table.hands import assert_accessible, expect_cards, expect_phase, pile
from tests.harness.tables import deck, stacked_tables

RUNS_OUT = deck("5S", "4S", "3S", "2S", "AS")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).locator("visible=true").click()


def run_out(page):
    expect_phase(page, "playing")
    for card in ("AS", "2S", "3S", "4S", "5S"):
        expect_cards(page, nertz=card)
        page.keyboard.press("q")


def test_a_head_start_a_latecomer_a_seat_that_sits_out_and_a_last_round(site, seated, visitor):
    rules = {"nertz_size": 9, "call": "auto"}
    players, [table] = stacked_tables(site, rules, [[RUNS_OUT] * 2] * 2, size=4)
    host, friend = seated(players[0], table, phone=True), seated(players[1], table)
    press(host, "Head starts")
    host.get_by_role("dialog").get_by_role("combobox").first.select_option("5")
    expect(friend.get_by_text("(5 cards)").locator("visible=true")).to_be_visible()
    assert_accessible(host)
    press(host, "Done")
    press(host, "Start")
    expect(pile(friend, "nertz")).to_have_attribute("data-count", "9")
    expect(friend.locator(".seat", has_text="head start")).to_have_count(1)

    late = visitor(phone=True)
    late.goto(site.url + table)
    press(late, "Play next round")
    press(late, "Take a seat")
    expect(late.get_by_text("You play next round.").locator("visible=true")).to_be_visible()
    expect(late.locator("[data-mine]")).to_have_count(0)
    expect(friend.locator(".seat:visible")).to_have_count(2)
    run_out(host)

    press(friend, "Sit out")
    expect(host.get_by_role("row").filter(has_text="sitting out")).to_have_count(1)
    press(host, "Ready")
    press(host, "Host options")
    expect(host.get_by_role("button", name="Head starts")).to_be_visible()
    press(late, "Ready")
    expect(pile(late, "nertz")).to_have_attribute("data-count", "9")
    expect(host.get_by_role("dialog")).to_be_hidden()
    expect(friend.get_by_role("button", name="Deal me in")).to_be_visible()
    expect(friend.locator("[data-mine]")).to_have_count(0)
    press(host, "Menu")
    press(host, "Make this round the last")
    expect(friend.get_by_text("The host has made this round the last.")).to_be_visible()
    host.keyboard.press("Escape")
    run_out(host)
    expect(host.get_by_role("heading", name="You win!")).to_be_visible()

    friend.get_by_role("link", name="Match page").click()
    expect(friend.get_by_text("Not playing")).to_have_count(2)
    friend.get_by_role("link", name="Replay of round 2").click()
    expect(friend.locator(".seat:visible")).to_have_count(2)


def test_on_a_phone_the_hosts_panel_fits_between_rounds(site, seated):
    [player], [table] = stacked_tables(site, {"nertz_size": 5, "call": "auto"}, [[RUNS_OUT, *[deck()] * 3]], bots=3)
    host = seated(player, table, phone=True, viewport={"width": 360, "height": 640})
    run_out(host)
    expect(host.get_by_role("button", name="Sit out")).to_be_visible()
    expect(host.locator("[data-part=scores]")).to_be_in_viewport(ratio=1)
    press(host, "Host options")
    expect(host.get_by_role("button", name="Make the next round the last")).to_be_in_viewport()
    press(host, "Change Pip the Panda")
    expect(host.get_by_label("Level")).to_be_visible()
