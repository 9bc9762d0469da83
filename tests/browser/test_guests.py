from playwright.sync_api import expect

from tests.browser.test_lobby import assert_accessible, flip, press, sign_up


def test_a_guest_logs_in_during_a_match_and_plays_on_in_the_same_seat(site, visitor):
    laptop = visitor(f"{site.url}/accounts/signup/")
    sign_up(laptop, "Returning Rita")
    phone = visitor(site.url, phone=True)
    press(phone, "Play now")
    flip(phone)
    table = phone.url

    phone.goto(f"{site.url}/accounts/login/?next={table.removeprefix(site.url)}")
    phone.locator("[name=login]").fill("Returning Rita")
    phone.locator("[type=password]").fill("thirteen cards to go")
    phone.locator("main").get_by_role("button", name="Log in").click()
    expect(phone.get_by_role("heading", name="Are these your games?")).to_be_visible()
    expect(phone.get_by_text("1 seat at a table")).to_be_visible()
    assert_accessible(phone)
    press(phone, "Yes, add them to my account")
    expect(phone).to_have_url(table)
    expect(phone.locator("[data-mine][data-pile=waste]")).not_to_have_attribute("data-cards", "")
    expect(phone.locator("[data-phase=playing]")).to_be_visible()
    laptop.goto(site.url)
    expect(laptop.get_by_role("link", name="Back to your table")).to_be_visible()


def test_a_player_whom_the_host_removes_is_told_at_once(site, visitor):
    host = visitor(site.url)
    press(host, "Play with friends")
    friend = visitor(host.get_by_label("The room’s link").input_value(), phone=True)
    friend.get_by_label("Your name").fill("Unwanted Ulf")
    press(friend, "Take a seat")
    expect(friend.get_by_text("You are in!")).to_be_visible()
    host.once("dialog", lambda question: question.accept())
    press(host, "Remove Unwanted Ulf")
    expect(friend.locator("[data-part=toasts]")).to_have_text("You were removed from this table.")
    expect(friend.get_by_text("so you can only watch it")).to_be_visible()
