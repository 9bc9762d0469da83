"""Takes the README's pictures of the table, in the middle of real rounds against bots, into docs/images/."""

import sys
import tempfile
from contextlib import closing
from pathlib import Path

from playwright.sync_api import Page

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from tests.browser.table.hands import Keys, next_pile, piles, sign_in  # noqa: E402
from tests.harness.chromium import Chromium, Visitors  # noqa: E402
from tests.harness.player import Player  # noqa: E402
from tests.harness.site import Site  # noqa: E402

IMAGES = ROOT / "docs/images"
PICTURES = {"table-desktop.jpg": (4, {}), "table-phone.jpg": (6, {"phone": True, "device_scale_factor": 2})}
BUSY_PILES, MOST_TURNS = 9, 400
OPEN_TABLE = """
    from accounts.models import User
    from clubs.models import DEFAULT_SLUG, Club
    from clubs.scope import club_scope
    from games.bots.profile import Profile
    from games.services.casual import open_casual
    from games.services.tables import Setup

    with club_scope(club := Club.objects.get(slug=DEFAULT_SLUG)):
        bots = [Profile(level, pace_ms=900, reaction_ms=600) for level in (4, 7, 2, 9, 5, 3, 6)[: {seats} - 1]]
        print(open_casual(club, User.objects.get(), Setup(bots=bots, auto_start=True)).url)
"""


def play_until_busy(page: Page) -> None:
    """Until the middle has filled up, and the player has a fanned waste and cards left to play."""
    for _ in range(MOST_TURNS):
        if page.locator("[data-phase=playing]").count():
            seen = piles(page)
            if sum(name.startswith("f") for name in seen) >= BUSY_PILES and len(seen["waste"]) == 3 and seen["nertz"]:
                return
            Keys(page).play(next_pile(page))
        else:
            Keys(page).ready()
        page.wait_for_timeout(600)
    sys.exit("No round filled the middle. Please run this again.")


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, closing(Chromium()) as chromium, chromium.in_use():
        site = Site(Path(folder))
        try:
            player = Player(site.start().url)
            player.post("/play/friends/", name="Robin")
            for name, (seats, options) in PICTURES.items():
                with closing(Visitors(chromium.browser)) as visitor:
                    page = sign_in(visitor(**options), player)
                    page.context.add_cookies([{"name": "sessionid", "value": player.session, "url": site.url}])
                    page.goto(site.url + site.shell(OPEN_TABLE.format(seats=seats)))
                    play_until_busy(page)
                    page.screenshot(path=IMAGES / name, quality=88, animations="disabled")
                    print(IMAGES / name)
        finally:
            site.kill()


if __name__ == "__main__":
    main()
