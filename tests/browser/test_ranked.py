import re
import sys

from playwright.sync_api import expect

from tests.browser.test_clubs import assert_accessible
from tests.harness.waiting import wait_until

# The real site, except that two people need not wait for a third, and every nertz pile runs from the ace up.
QUICK_SITE = """
from games.engine.cards import DECK
from games.live import deadlines
from games.ranked import grouping
from nertz_site.cli import main

grouping.PATIENCE_S[2] = 0
deadlines.shuffled_deck = lambda chance: DECK[4::-1] + DECK[5:]
main()
"""
SHORT_RULES = 'from clubs.models import Club; Club.objects.update(ranked_rules={"nertz_size": 5, "max_rounds": 1})'
ANSWERED = 'import("/static/games/js/main.js").then(({ store }) => !store.pending.length)'


def sign_up_and_queue(page, name):
    page.get_by_role("link", name="Ranked match").click()
    page.get_by_role("link", name="Sign up to play ranked").click()
    page.locator("[name=username]").fill(name)
    for field in page.locator("[type=password]").all():
        field.fill("thirteen cards to go")
    page.locator("main").get_by_role("button", name="Sign up").click()
    page.get_by_role("button", name="Play ranked").click()


def play_from_the_nertz_pile(page, cards):
    expect(page.locator("[data-phase=playing]")).to_be_visible()
    for _ in range(cards):
        page.keyboard.press("q")
        wait_until(lambda: page.evaluate(ANSWERED), what="the server to turn up the next card")


def test_two_new_players_queue_play_and_find_their_ratings_the_leaderboard_the_match_and_its_replay(new_site, visitor):
    site = new_site(nertz=(sys.executable, "-c", QUICK_SITE))
    site.shell(SHORT_RULES)
    site.start()
    ann, ben = visitor(site.url, phone=True), visitor(site.url)
    sign_up_and_queue(ann, "Ann")
    expect(ann.get_by_text("You are the only one waiting")).to_be_visible()
    assert_accessible(ann, "light")
    ann.get_by_role("button", name="Play bots while you wait").click()
    expect(ann.get_by_role("link", name="In the ranked queue")).to_be_visible()
    sign_up_and_queue(ben, "Ben")

    ann.get_by_role("link", name="Join now").click()
    for page in (ann, ben):
        page.get_by_role("button", name="Ready", exact=True).click()
    play_from_the_nertz_pile(ben, cards=1)
    play_from_the_nertz_pile(ann, cards=5)
    ann.keyboard.press("q")  # Nertz!

    shown = {"Ann": "1611", "Ben": "1389"}
    for page in (ann, ben):
        rows = page.get_by_role("table", name="Rating changes").locator("tbody tr")
        expect(rows).to_have_text([re.compile(r"1st\s+Ann\s+1611\s+\+111"), re.compile(r"2nd\s+Ben\s+1389\s+−111")])

    ben.get_by_role("link", name="Leaderboard").click()
    for name, rating in shown.items():
        expect(ben.get_by_role("row", name=name)).to_contain_text(rating)
    assert_accessible(ben, "dark")
    ann.get_by_role("link", name="Match page").click()
    expect(ann.get_by_role("heading", name="Ranked match")).to_be_visible()
    expect(ann.get_by_role("row", name="Ann").first).to_contain_text(shown["Ann"])
    ann.get_by_role("link", name="Watch the replay").click()
    ann.get_by_role("button", name="Step forward").click()
    expect(ann.get_by_role("slider", name="Time")).to_have_value(re.compile("^[1-9]"))
    expect(ann.locator("[data-card]").first).to_be_visible()
