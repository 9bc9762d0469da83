from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.harness.waiting import wait_until


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def sign_up(page, name):
    page.locator("[name=username]").fill(name)
    for field in page.locator("[type=password]").all():
        field.fill("thirteen cards to go")
    page.locator("main").get_by_role("button", name="Sign up").click()
    expect(page.get_by_text("You’re logged in as")).to_be_visible()


def assert_accessible(page):
    assert page.evaluate("document.documentElement.scrollWidth <= visualViewport.width")
    result = Axe().run(page)
    assert not result.violations_count, result.generate_report()


def flip(page):
    """The waste's face comes from the server, so this is a move that it accepted."""
    expect(page.locator("[data-phase=playing]")).to_be_visible()
    page.keyboard.press("Space")
    expect(page.locator("[data-mine][data-pile=waste]")).not_to_have_attribute("data-cards", "")


def watch_bubbles(page):
    """A bubble is brief, so the page keeps a list of them."""
    page.evaluate("""() => {
        const board = document.querySelector("[data-part=board]");
        window.bubbles = [];
        document.body.addEventListener("nertz:said", ({ detail: { text } }) => {
            if (board.innerText.includes(text)) bubbles.push(text);
        });
    }""")
    return lambda: wait_until(lambda: page.evaluate("bubbles"))


def test_a_public_table_appears_in_a_visitors_lobby_and_they_join_chat_and_play(site, visitor):
    stranger = visitor(f"{site.url}/lobby/", phone=True)
    stranger.get_by_label("Got a room code?").fill("half typ")
    host = visitor(f"{site.url}/accounts/signup/?next=/lobby/new/")
    sign_up(host, "Lobby Hostess")
    host.get_by_label("Rules", exact=True).select_option("Sprint")
    press(host, "Open the table")

    listed = stranger.get_by_role("article").filter(has_text="Lobby Hostess’s table")
    expect(listed).to_contain_text("Sprint")
    expect(listed).to_contain_text("3 free seats")
    expect(stranger.get_by_label("Got a room code?")).to_have_value("half typ")
    assert_accessible(stranger)
    press(host, "Rules and seats")
    host.get_by_text("House rules", exact=True).last.click()
    host.get_by_label("Points to win").fill("30")
    listed.get_by_role("button", name="Join").click()
    expect(host.get_by_text("2 of 4 seats")).to_be_attached()
    press(host, "Save")
    expect(stranger.locator(".room-rules")).to_contain_text("Play to 30")

    press(host, "Start")
    flip(host)
    flip(stranger)
    bubbles = watch_bubbles(host)
    press(stranger, "Chat")
    expect(stranger.get_by_label("Message", exact=True)).to_be_hidden()
    press(stranger, "Good luck!")
    assert bubbles() == ["Good luck!"]


def test_a_private_club_plays_unseen_by_an_outsider(site, visitor):
    founder = visitor(f"{site.url}/accounts/signup/?next=/clubs/new/")
    sign_up(founder, "Cellar Founder")
    founder.get_by_label("Name", exact=True).fill("Cellar Players")
    founder.get_by_label("Private").check()
    press(founder, "Create the club")
    press(founder, "Make a link")
    member = visitor(founder.get_by_label("Invitation link").input_value(), phone=True)
    member.get_by_label("Your name").fill("Cellar Cousin")
    press(member, "Join the club")

    founder.get_by_role("link", name="Lobby").click()
    lobby = founder.url
    press(founder, "Quick join")
    press(founder, "Copy")
    expect(founder.get_by_role("button", name="Copied")).to_be_visible()
    code = founder.locator(".room-code").inner_text().lower()
    member.get_by_label("Got a room code?").fill(code)
    member.keyboard.press("Enter")  # The club's home may list the table by now, with a Join of its own.
    member.get_by_label("Your name").fill("Cellar Nana")
    press(founder, "Add a bot")
    expect(member.get_by_text("2 of 4 seats")).to_be_visible()
    assert_accessible(member)
    press(member, "Take a seat")
    expect(founder.get_by_role("button", name="Remove Cellar Nana")).to_be_visible()

    outsider = visitor(f"{site.url}/lobby/", allow=["404"])
    expect(outsider.locator("main")).not_to_contain_text("Cellar")
    outsider.get_by_label("Got a room code?").fill(code)
    outsider.get_by_label("Got a room code?").press("Enter")
    expect(outsider.get_by_role("alert")).to_contain_text("No room has that code")
    assert [outsider.goto(url).status for url in (lobby, founder.url)] == [404, 404]
    outsider.close()

    press(founder, "Start")
    flip(founder)
    flip(member)
    bubbles = watch_bubbles(member)
    press(founder, "Chat")
    founder.get_by_label("Message", exact=True).fill("<b>just us</b>")
    founder.keyboard.press("Enter")
    expect(founder.get_by_label("Message", exact=True)).to_have_value("")
    assert bubbles() == ["<b>just us</b>"]

    press(member, "Chat")
    press(member, "Nice one!")
    founder.locator(".chat-log").get_by_role("button", name="Mute, block or report Cellar Nana").click()
    press(founder, "Mute")
    expect(founder.get_by_role("button", name="Cellar Nana (hidden)")).to_be_visible()
    founder.evaluate("document.body.addEventListener('nertz:chat', ({ detail }) => (window.came = detail.lines))")
    press(member, "Chat")
    press(member, "Oops!")
    wait_until(lambda: founder.evaluate("String(window.came).includes('Oops!')"))
    expect(founder.locator(".chat-log bdi")).to_have_text(["<b>just us</b>"])


def test_a_refresh_that_finds_the_site_busy_is_tried_again(site, visitor):
    page = visitor(site.url, allow=["503"])
    page.route("**/room/", lambda route: route.fulfill(status=503, headers={"Retry-After": "1"}))
    with page.expect_response("**/room/"):
        press(page, "Play with friends")
    page.wait_for_load_state("networkidle")  # which outlasts the page's own first fetches
    page.unroute("**/room/")
    expect(page.get_by_role("heading", name="Your table")).to_be_visible()
