"""Reading the table by its page hooks, and playing it by one kind of input."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from games.engine.cards import builds_on, follows

KEYS = {"nertz": "KeyQ", "waste": "KeyW", "stock": "Space"} | {f"w{index}": f"Digit{index + 1}" for index in range(6)}
READ_PILES = """() => Object.fromEntries([...document.querySelectorAll('[data-mine], [data-pile^=f]')]
    .map(({dataset}) => [dataset.pile, dataset.cards.split(' ').filter(Boolean)]))"""


def sign_in(page, player):
    """Gives the page a `Player`'s cookies, which hold on every port of the host."""
    cookies = [{"name": name, "value": value, "url": player.url} for name, value in player.cookies.items()]
    page.context.add_cookies(cookies)
    return page


def pile(page, name):
    return page.locator(f'[data-pile="{name}"]' + ("" if name.startswith("f") else "[data-mine]"))


def piles(page):
    return page.evaluate(READ_PILES)


def expect_cards(page, **cards):
    for name, shown in cards.items():
        expect(pile(page, name)).to_have_attribute("data-cards", shown)


def expect_phase(page, phase):
    expect(page.locator("[data-phase]")).to_have_attribute("data-phase", phase)


def assert_accessible(page):
    page.evaluate("document.getAnimations().forEach((animation) => animation.cancel())")
    results = Axe().run(page)
    assert not results.violations_count, results.generate_report()


def spot(page, name):
    """A point on the pile's lowest card, which shows even under a run."""
    box = pile(page, name).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + 8


class Mouse:
    def __init__(self, page):
        self.page = page

    def play(self, name):
        pile(self.page, name).click()

    def move(self, source, target):
        mouse = self.page.mouse
        mouse.move(*spot(self.page, source))
        mouse.down()
        mouse.move(*spot(self.page, target), steps=3)
        mouse.up()

    def ready(self):
        self.page.get_by_role("button", name="Ready").click()


class Touch:
    def __init__(self, page):
        self.page = page
        self.browser = page.context.new_cdp_session(page)

    def fingers(self, change, *points):
        points = [{"x": x, "y": y, "id": index} for index, (x, y) in enumerate(points)]
        self.browser.send("Input.dispatchTouchEvent", {"type": f"touch{change}", "touchPoints": points})

    def play(self, name):
        pile(self.page, name).tap()

    def move(self, source, target):
        self.fingers("Start", spot(self.page, source))
        self.fingers("Move", spot(self.page, target))
        self.fingers("End")

    def ready(self):
        self.page.get_by_role("button", name="Ready").tap()


class Keys:
    def __init__(self, page):
        self.page = page

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def play(self, name):
        self.press(KEYS[name])

    def move(self, source, target):
        whole_run = ["ArrowUp"] * (len(piles(self.page)[source]) - 1)
        self.press(f"Shift+{KEYS[source]}", *whole_run, "KeyF" if target.startswith("f") else KEYS[target])

    def ready(self):
        self.press("Enter")


def next_pile(page):
    """The pile that a simple player would play now."""
    seen = piles(page)
    tops = [cards[-1] for name, cards in seen.items() if name.startswith("f")]
    work = [cards for name, cards in seen.items() if name[1:].isdigit() and name[0] == "w"]
    for name, cards in seen.items():
        if cards and name in KEYS and (cards[-1][0] == "A" or any(follows(cards[-1], top) for top in tops)):
            return name
    if not seen["nertz"] or any(not cards or builds_on(seen["nertz"][0], cards[-1]) for cards in work):
        return "nertz"
    return "stock"
