from playwright.sync_api import expect

from games.engine.cards import DECK
from tests.browser.table.hands import assert_accessible, expect_phase, pile
from tests.browser.test_evening import PILE, press, win_the_round
from tests.harness.tables import stacked_tables

NERTZ_PILE = PILE[:0:-1]  # five spades, which go straight to the foundations
STACKED = [*NERTZ_PILE, *(card for card in DECK if card not in NERTZ_PILE)]
SMALL_PHONE = {"phone": True, "viewport": {"width": 320, "height": 640}}


def test_two_players_become_friends_after_a_match_and_meet_again_by_an_invitation(site, visitor):
    players, [table] = stacked_tables(site, {"nertz_size": 5, "max_rounds": 1}, [[STACKED, STACKED]])
    ann, ben = pages = [visitor(**SMALL_PHONE) for _ in players]
    for page, player in zip(pages, players, strict=True):
        page.context.add_cookies([{"name": "sessionid", "value": player.session, "url": site.url}])
        page.goto(site.url + table)
    expect_phase(ben, "playing")
    pile(ben, "stock").tap()
    win_the_round(ann, cards=PILE[1:])

    press(ann, "Add friend")
    expect(ann.get_by_text("Request sent")).to_be_visible()
    press(ben, "Accept request")
    for page in pages:
        expect(page.get_by_text("You’re friends")).to_be_visible()
    for page in pages:
        press(page, "Leave")
        expect(page.get_by_role("heading", name="Up next")).to_be_visible()
    assert_accessible(ben)

    ann.get_by_text("More", exact=True).click()
    ann.get_by_role("link", name="Friends", exact=True).click()
    expect(ann.get_by_text("Online", exact=True)).to_be_visible()
    assert_accessible(ann)
    ann.get_by_role("button", name="Invite").click()
    expect(ann.get_by_text("Invitation sent")).to_be_visible()

    invitation = ben.get_by_role("region", name="Invitation")
    expect(invitation).to_contain_text("invited you to play")
    invitation.get_by_role("button", name="Join").click()
    expect(ben).to_have_url(ann.url)
    press(ann, "Start")
    expect_phase(ben, "playing")
