from playwright.sync_api import expect

from tests.browser.table.hands import assert_accessible, expect_phase, pile, sign_in
from tests.browser.test_evening import PILE, press, win_the_round
from tests.harness.tables import deck, stacked_tables

NERTZ_PILE = PILE[1:]  # five spades, which go straight to the foundations
SMALL_PHONE = {"phone": True, "viewport": {"width": 320, "height": 640}}


class NewsSocket:
    """A page's socket for news, which is lost while its phone sleeps."""

    def __init__(self, page):
        self.page, self.asleep, self.latest = page, False, None
        page.route_web_socket("**/ws/news/", self.open)

    def open(self, socket):
        if self.asleep:
            socket.close()
        else:
            self.latest = socket
            socket.connect_to_server()

    def sleep(self):
        self.asleep = True
        self.latest.close()

    def wake(self):
        self.asleep = False
        self.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


def press_for_friend(page, name):
    page.locator(".person").get_by_role("button", name=name).click()


def test_two_players_become_friends_after_a_match_and_meet_again_by_an_invitation(site, visitor):
    stacked = deck(*reversed(NERTZ_PILE))
    players, [table] = stacked_tables(site, {"nertz_size": 5, "max_rounds": 1}, [[stacked, stacked]])
    ann, ben = pages = [sign_in(visitor(**SMALL_PHONE), player) for player in players]
    bens_news = NewsSocket(ben)
    for page in pages:
        page.goto(site.url + table)
    expect_phase(ben, "playing")
    pile(ben, "stock").tap()
    win_the_round(ann, cards=NERTZ_PILE)

    expect(ben.get_by_role("button", name="Add friend")).to_be_visible()
    press(ann, "Add friend")
    expect(ann.get_by_text("Request sent")).to_be_visible()
    press(ben, "Accept")
    for page in pages:
        expect(page.get_by_text("You’re friends")).to_be_visible()
    press(ben, "Leave")
    expect(ben.get_by_role("heading", name="Up next")).to_be_visible()

    # A challenge arrives at once. He hides it, and it waits on his home page.
    ann.goto(site.url + "/friends/")
    press_for_friend(ann, "Challenge")
    invitation = ben.get_by_role("region", name="Invitation")
    expect(invitation).to_contain_text("challenged you")
    expect(ben.locator("#up-next")).to_contain_text("’s challenge")
    assert_accessible(ben)
    press(ben, "Not now")
    expect(invitation).to_be_hidden()

    # An invitation that is sent while his phone sleeps is there when it wakes.
    ann.get_by_text("More", exact=True).click()
    ann.get_by_role("link", name="Friends", exact=True).click()
    expect(ann.get_by_text("Online", exact=True)).to_be_visible()
    assert_accessible(ann)
    bens_news.sleep()
    press_for_friend(ann, "Invite")
    expect(ann.get_by_text("Invitation sent")).to_be_visible()
    bens_news.wake()
    expect(invitation).to_contain_text("invited you to play")
    press(invitation, "Join")
    expect(ben).to_have_url(ann.url)
    expect(ann.get_by_role("button", name="Start", exact=True)).to_be_in_viewport(ratio=1)
