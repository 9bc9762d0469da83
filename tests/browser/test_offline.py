from contextlib import closing

from playwright.sync_api import expect

from tests.browser.table.hands import assert_accessible
from tests.browser.table.link import Link

LOADED = """() => [...document.images].every((image) => image.naturalWidth)
    && [...document.querySelectorAll("[rel=stylesheet]")].every((link) => link.sheet.cssRules.length)"""


def test_with_no_network_the_site_shows_its_own_page_and_comes_back_by_itself(site, visitor):
    with closing(Link(site.url)) as link:
        page = visitor(link.url, phone=True, allow=["WebSocket", "net::ERR"])
        page.evaluate("navigator.serviceWorker.ready.then(() => {})")
        page.context.new_cdp_session(page).send("Network.clearBrowserCache")
        link.cut()

        page.goto(f"{link.url}/rules/")
        expect(page.get_by_role("heading", name="You’re offline")).to_be_visible()
        assert page.evaluate(LOADED)
        assert_accessible(page)
        with page.expect_navigation():
            page.get_by_role("link", name="Try again").click()
        expect(page).to_have_title("Offline · Nertz")

        page.context.set_offline(True)
        link.restore()
        page.context.set_offline(False)
        expect(page.get_by_role("heading", level=1)).to_contain_text("How to play")
        assert page.url == f"{link.url}/rules/"
