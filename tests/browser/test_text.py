from playwright.sync_api import expect

GREETING = "שלום לכולם!"
ENDS_ON_THE_LEFT = """element => {
    const [text, range] = [element.firstChild, document.createRange()];
    const left = (at) => (range.setStart(text, at), range.setEnd(text, at + 1), range.getBoundingClientRect().left);
    return left(text.length - 1) < left(text.length - 2);
}"""


def press(page, name):
    page.locator("main").get_by_role("button", name=name, exact=True).click()


def test_an_address_a_time_zone_and_hebrew_come_through_a_browser(site, visitor):
    page = visitor(f"{site.url}/accounts/signup/?next=/clubs/new/", phone=True, timezone_id="Asia/Kolkata")
    page.locator("[name=username]").fill("דנה ק.")
    page.locator("[name=email]").fill("dana@müller.example\u200e")
    for field in page.locator("[type=password]").all():
        field.fill("thirteen cards to go")
    press(page, "Sign up")
    expect(page.get_by_label("Time zone")).to_have_value("Asia/Kolkata")  # which Chromium calls Asia/Calcutta

    page = visitor(f"{site.url}/accounts/login/", phone=True)
    page.locator("[name=login]").fill("dana@müller.example")
    page.locator("[name=password]").fill("thirteen cards to go")
    press(page, "Log in")
    press(page, "Play now")
    expect(page.locator("[data-phase=playing]")).to_be_visible(timeout=15_000)
    page.get_by_role("button", name="Chat", exact=True).click()
    page.get_by_label("Message", exact=True).fill(GREETING)
    page.keyboard.press("Enter")
    assert page.locator(".bubble").evaluate(ENDS_ON_THE_LEFT)
