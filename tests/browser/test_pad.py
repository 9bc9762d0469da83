"""An evening with real cards: one phone keeps score through a reload and a lost signal, and another follows."""

from playwright.sync_api import expect

from tests.browser.table.hands import assert_accessible

SMALL_PHONE = {"width": 360, "height": 640}


def tap(page, keys):
    for key in keys.split():
        page.get_by_role("dialog").get_by_role("button", name=key, exact=True).tap()


def expect_totals(page, *totals):
    expect(page.locator("[data-total]")).to_have_text(list(totals))


def test_a_match_is_kept_through_a_reload_and_a_lost_signal_and_followed_live(site, visitor):
    phone = visitor(site.url, phone=True, viewport=SMALL_PHONE, allow=["WebSocket", "net::ERR", "422"])
    phone.get_by_role("link", name="Start a score pad").tap()
    phone.get_by_label("Player 1").fill("Ann")
    phone.reload()
    phone.get_by_label("Player 2").fill("Bob")
    phone.get_by_label("Rules", exact=True).select_option("Sprint")
    phone.get_by_role("button", name="Start scoring").tap()
    phone.get_by_role("button", name="Enter round 1").tap()
    follower = visitor(phone.url)

    # A box moves on by itself, and a Next out of habit skips nothing.
    tap(phone, "6 0")
    expect(phone.get_by_role("dialog")).to_contain_text("A deck has 52 cards.")
    tap(phone, "2 0 Next 0 4")
    phone.reload()
    expect(phone.get_by_label("Ann: played")).to_have_value("20")
    phone.get_by_label("Bob: played").tap()
    tap(phone, "5 0 4 Save")
    expect(phone.get_by_role("dialog")).to_contain_text("Bob can’t have 50 played and 4 left in round 1")
    assert_accessible(phone)
    tap(phone, "9 Save")
    expect_totals(follower, "20", "1")

    # The server gets round 2 but its answer is lost, and then nothing gets through.
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    phone.route("**/round/", lose_the_answer)
    phone.get_by_role("button", name="Enter round 2").tap()
    tap(phone, "1 2 3 Next 1 5 0 Save")
    expect_totals(follower, "26", "16")
    phone.unroute_all(behavior="ignoreErrors")
    phone.context.set_offline(True)
    phone.get_by_role("button", name="Enter round 3").tap()
    tap(phone, "3 0 0 7 Next 2 Save")
    expect(phone.get_by_text("Round 3 is safe on this device")).to_be_visible()
    expect_totals(phone, "56", "19")
    address = phone.url
    phone.close()
    phone.context.set_offline(False)
    phone = phone.context.new_page()
    phone.goto(address)
    for page in (phone, follower):
        expect(page.get_by_role("heading", level=1)).to_have_text("Ann wins!")
        expect_totals(page, "56", "19")
    assert_accessible(phone)

    phone.get_by_role("button", name="Correct round 1").tap()
    phone.keyboard.type("10")
    tap(phone, "Save")
    expect(follower.get_by_role("heading", level=1)).to_have_text("After round 3")
    expect_totals(follower, "46", "19")
    expect(follower.locator("[data-enter]")).to_have_count(0)
