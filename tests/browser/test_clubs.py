import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect


def assert_accessible(page, *schemes):
    assert page.evaluate("document.documentElement.scrollWidth <= visualViewport.width"), page.url
    for scheme in schemes:
        page.emulate_media(color_scheme=scheme)
        result = Axe().run(page)
        assert not result.violations_count, f"{page.url}, {scheme}: {result.generate_report()}"


def test_the_front_page_offers_play_without_scrolling_and_is_accessible(site, visitor):
    page = visitor(site.url, phone=True, reduced_motion="reduce")
    for width, height in [(1366, 768), (844, 390), (360, 640)]:
        page.set_viewport_size({"width": width, "height": height})
        for name in ("Play now", "Play with friends"):
            expect(page.get_by_role("button", name=name, exact=True)).to_be_in_viewport(ratio=1)
    assert_accessible(page, "light", "dark")
    page.get_by_role("link", name="Read the rules").click()
    expect(page.get_by_role("heading", name="How to play Nertz")).to_be_visible()
    assert_accessible(page, "light")


def test_a_private_club_is_founded_joined_by_link_and_hidden_again_from_a_removed_member(site, visitor):
    founder = visitor(f"{site.url}/accounts/signup/?next=/clubs/new/", phone=True, timezone_id="Europe/Oslo")
    founder.locator("[name=username]").fill("Club Founder")
    for field in founder.locator("[type=password]").all():
        field.fill("thirteen cards to go")
    founder.locator("main").get_by_role("button", name="Sign up").click()
    expect(founder.get_by_text("You’re logged in as")).to_be_visible()
    founder.get_by_label("Name", exact=True).fill("Attic Players")
    founder.get_by_label("Private").check()
    founder.get_by_label("Plum").check()
    expect(founder.get_by_label("Time zone")).to_have_value("Europe/Oslo")
    assert_accessible(founder, "dark")
    founder.get_by_role("button", name="Create the club").click()
    founder.get_by_role("button", name="Make a link").click()
    founder.get_by_role("button", name="Copy").click()
    expect(founder.get_by_role("button", name="Copied")).to_be_visible()

    friend = visitor(founder.get_by_label("Invitation link").input_value(), allow=["404"])
    friend.get_by_label("Your name").fill("Attic Nana")
    friend.get_by_role("button", name="Join the club").click()
    expect(friend.get_by_role("button", name="Play now")).to_be_visible()
    expect(friend).to_have_url(re.compile("/c/attic-players-"))

    founder.get_by_role("link", name="Members", exact=True).click()
    founder.get_by_label("Manage Attic Nana").click()
    assert_accessible(founder, "light")
    founder.once("dialog", lambda question: question.accept())
    founder.get_by_role("button", name="Remove from the club").click()
    expect(founder.get_by_text("Attic Nana is no longer a member.")).to_be_visible()
    assert friend.reload().status == 404
