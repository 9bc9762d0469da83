import asyncio
import json
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

from playwright.sync_api import expect
from websockets.sync.client import connect

from tests.browser.test_clubs import assert_accessible
from tests.browser.test_ranked import QUICK_SITE, play_from_the_nertz_pile
from tests.harness.player import PATIENCE_SECONDS, Player
from tests.harness.waiting import wait_until

ORGANIZER = """
    from django.test import Client
    from accounts.models import User

    client = Client()
    client.force_login(User.objects.create_user("Olive", is_superuser=True))
    print(client.session.session_key)
"""


class Entrant(Player):
    """Comes to each table that opens for them, and plays only one card if Ann is there, so that she wins."""

    is_ready = False
    matches_begun = 0

    def take_part(self, event):
        """Like a page, it looks at its own panel whenever it is nudged."""
        address, cookie = f"{self.url.replace('http', 'ws', 1)}/ws/news/", {"Cookie": f"sessionid={self.session}"}
        with connect(address, origin=self.url, additional_headers=cookie, proxy=None) as news:
            news.send("{}")
            while news.recv(PATIENCE_SECONDS):
                panel = self.get(f"{event}own/")
                if "You’re out" in panel or "You finished" in panel:
                    return
                if call := re.search(r'href="(/t/\w+/)">Join now', panel):
                    asyncio.run(self.play_at(call[1]))

    async def play_at(self, table):
        async with self.at(table) as tab:
            await tab.send("ready")
            await tab.until(lambda: tab.table["seats"][tab.seat]["ready"] or tab.table["phase"] != "waiting")
            self.is_ready = True
            await tab.phase("playing")
            await tab.move(**tab.choose())  # Whoever never moves counts as absent.
            self.matches_begun += 1
            if all(seat["name"] != "Ann" for seat in tab.table["seats"]):
                await tab.until(lambda: all(hand["nertz"] < 5 for hand in tab.table["hands"]))  # all have moved
                await tab.play_round()
            await tab.phase("finished")


def create_a_quick_knockout(olive):
    olive.get_by_role("link", name="Create an event").click()
    olive.get_by_label("Knockout").check()
    expect(olive.get_by_text("with 12 entrants")).to_be_visible()
    olive.get_by_label("Title").fill("Friday cup")
    olive.get_by_text("More options").click()
    olive.locator("[name=knockout_rounds]").select_option("1")
    olive.get_by_label("Break, in minutes").fill("0")
    olive.locator("summary", has_text="House rules").click()
    olive.locator("[name=nertz_size]").fill("5")
    olive.locator("[name=call]").select_option("auto")
    olive.get_by_role("button", name="Create the event").click()
    expect(olive.get_by_role("heading", name="Friday cup")).to_be_visible()
    return urlsplit(olive.url).path


def answer_the_call(page):
    page.get_by_role("link", name="Join now").click()
    page.get_by_role("button", name="Ready", exact=True).click()
    expect(page.get_by_role("button", name="Ready", exact=True)).to_be_hidden()


def win_after_the_first_moves(ann, others, matches_begun):
    wait_until(lambda: sum(entrant.matches_begun for entrant in others) == matches_begun, what="the others to move")
    play_from_the_nertz_pile(ann, cards=5)


def test_a_knockout_of_six_runs_to_its_podium_with_one_no_show(new_site, visitor):
    site = new_site(nertz=(sys.executable, "-c", QUICK_SITE))  # whose decks let a match end in five moves
    session = site.shell(ORGANIZER).strip()
    site.start()
    olive = visitor(timezone_id="America/Chicago")
    olive.context.add_cookies([{"name": "sessionid", "value": session, "url": site.url}])
    olive.on("dialog", lambda question: question.accept())
    olive.goto(f"{site.url}/events/")
    event = create_a_quick_knockout(olive)

    ann = visitor(site.url + event, phone=True)
    ann.get_by_label("Your name").fill("Ann")
    ann.get_by_role("button", name="Enter", exact=True).click()
    expect(ann.get_by_role("heading", name="You’re in")).to_be_visible()
    ann.goto(f"{site.url}/rules/")
    others = {name: Entrant(site.url) for name in ("Ben", "Cy", "Dee", "Eve", "Zed")}
    for name, entrant in others.items():
        entrant.post(f"{event}enter/", name=name)
    del others["Zed"]  # who never comes
    expect(olive.locator(".entrants li")).to_have_count(6)

    olive.get_by_role("link", name="Organize").click()
    olive.get_by_role("button", name="Start now").click()
    with ThreadPoolExecutor(len(others)) as threads:
        playing = [threads.submit(entrant.take_part, event) for entrant in others.values()]
        answer_the_call(ann)
        wait_until(lambda: all(entrant.is_ready for entrant in others.values()), what="the others to be ready")
        olive.locator(".organize-row", has_text="Zed").get_by_role("button", name="Start without the missing").click()
        expect(olive.get_by_text("No-show")).to_be_visible()
        olive.get_by_role("link", name="Back to the event").click()
        win_after_the_first_moves(ann, others.values(), matches_begun=4)
        answer_the_call(ann)
        expect(olive.locator(".bracket section", has_text="Final").locator("tbody tr")).to_have_count(4)
        win_after_the_first_moves(ann, others.values(), matches_begun=4 + 3)
        expect(ann.get_by_role("heading", name="You won the event!")).to_be_visible()
        for entrant in playing:
            entrant.result()

    expect(olive.locator(".podium .place-1")).to_contain_text("Ann")  # with no reload
    ann.get_by_role("link", name="See the podium").click()
    expect(ann.locator(".standings .mine")).to_contain_text("Ann")
    expect(ann.locator(".bracket tr", has_text="Zed")).to_contain_text("No-show")
    assert_accessible(ann, "light")
    standings = json.loads(Player(site.url).get(f"{event}results.json"))["standings"]
    assert [(row["name"], row["points"]) for row in (standings[0], standings[-1])] == [("Ann", 14), ("Zed", 0)]
