"""Taps, Back, second tabs and bad lines, as a guest on a phone meets them."""

import re
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.browser.table.link import Link
from tests.harness.chromium import Visitors
from tests.harness.waiting import wait_until

A_TABLE = re.compile("/t/")
CUT_OFF = ["WebSocket", "net::ERR", "htmx:"]
PASSWORD = "thirteen cards to go"


def button(page, name):
    return page.locator("main").get_by_role("button", name=name, exact=True)


def tap_twice(page, name, apart_ms):
    """On the spot, as a finger does: Playwright's own tap would wait for the first one's outcome."""
    button(page, name).scroll_into_view_if_needed()
    box = button(page, name).bounding_box()
    spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.touchscreen.tap(*spot)
    page.wait_for_timeout(apart_ms)
    page.touchscreen.tap(*spot)


def fill_sign_up(page, name):
    page.locator("[name=username]").fill(name)
    for field in page.locator("[type=password]").all():
        field.fill(PASSWORD)


def say(page, text):
    page.get_by_label("Message", exact=True).fill(text)
    page.get_by_label("Message", exact=True).press("Enter")


@pytest.fixture
def slow_line(site):
    with closing(Link(site.url, delay=0.15)) as link:
        yield link


def test_play_now_works_again_after_back_with_the_back_forward_cache(site, chromium, browser):
    with closing(chromium.launch(back_forward_cache=True)) as caching, closing(Visitors(caching)) as visitors:
        page = visitors(site.url, phone=True)
        page.evaluate("addEventListener('pageshow', event => window.cached = event.persisted)")
        spot = button(page, "Play now").bounding_box()
        # Playwright's locators do not follow a page out of the cache, so this asks Chromium itself.
        devtools = page.context.new_cdp_session(page)

        def ask(expression):
            return devtools.send("Runtime.evaluate", {"expression": expression})["result"].get("value")

        def play_now():
            page.touchscreen.tap(spot["x"] + 20, spot["y"] + 20)
            wait_until(lambda: ask("document.readyState == 'complete' && location.pathname.startsWith('/t/')"))
            return ask("location.pathname"), {cookie["value"] for cookie in page.context.cookies()}

        first_table, cookies = play_now()
        ask("history.back()")
        wait_until(lambda: ask("window.cached"))
        second_table, same_cookies = play_now()
        assert second_table != first_table and same_cookies == cookies


def test_double_taps_on_a_slow_line_act_once(site, slow_line, visitor):
    host = visitor(slow_line.url, phone=True)
    tap_twice(host, "Play with friends", apart_ms=400)  # after the first one's answer, and before its page
    expect(host).to_have_url(A_TABLE)
    tap_twice(host, "Add a bot", apart_ms=150)
    expect(host.get_by_role("button", name=re.compile("^Remove "))).to_have_count(1)

    friend = visitor(host.url, phone=True)
    friend.locator(".room-join [name=name]").fill("Double Dora")
    tap_twice(friend, "Take a seat", apart_ms=400)
    expect(host.get_by_role("button", name="Remove Double Dora")).to_be_visible()
    expect(friend.locator("[data-signed-in]")).to_be_attached()

    host.goto(f"{slow_line.url}/accounts/signup/")
    fill_sign_up(host, "Double Dan")
    tap_twice(host, "Sign up", apart_ms=250)
    expect(host.get_by_text("You’re logged in as Double Dan.")).to_be_visible()
    made = site.shell(
        "from games.models import Table, TableSeat\n"
        "tables = Table._base_manager.filter(seats__user__username='Double Dan')\n"
        "print(tables.count(), TableSeat._base_manager.filter(table__in=tables).count())"
    )
    assert made.split() == ["1", "3"]


def test_open_pages_work_after_signing_up_in_another_tab_and_a_failure_keeps_what_was_typed(site, visitor):
    front = visitor(site.url, allow=CUT_OFF)
    table, sign_up = front.context.new_page(), front.context.new_page()
    table.goto(site.url)
    button(table, "Play with friends").click()
    expect(table).to_have_url(A_TABLE)
    sign_up.goto(f"{site.url}/accounts/signup/")
    fill_sign_up(sign_up, "admin")
    button(sign_up, "Sign up").click()
    expect(sign_up.get_by_text("reserved")).to_be_visible()

    fill_sign_up(sign_up, "Tabbed Tess")
    sign_up.context.set_offline(True)
    button(sign_up, "Sign up").click()
    expect(sign_up.get_by_role("alert").filter(has_text="You are offline")).to_be_visible()
    expect(sign_up.locator("[name=password1]")).to_have_value(PASSWORD)
    sign_up.context.set_offline(False)
    button(sign_up, "Sign up").click()
    expect(sign_up.get_by_text("You’re logged in as Tabbed Tess.")).to_be_visible()

    button(front, "Play now").click()
    expect(front).to_have_url(A_TABLE)

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    table.get_by_role("button", name="Chat", exact=True).click()
    table.route("**/chat/say/", lose_the_answer, times=1)
    say(table, "Anybody there?")
    expect(table.get_by_role("alert").filter(has_text="did not answer")).to_be_visible()
    expect(table.get_by_label("Message", exact=True)).to_have_value("Anybody there?")
    table.get_by_label("Message", exact=True).press("Enter")
    expect(table.get_by_label("Message", exact=True)).to_have_value("")
    say(table, "Hello")
    expect(table.locator("[data-message] bdi", has_text="Hello")).to_be_visible()
    expect(table.locator("[data-message]", has_text="Anybody there?")).to_have_count(1)
    expect(table.locator(".form-failure")).to_have_count(0)


def test_preferences_chosen_while_watching_outlast_taking_a_seat(site, visitor):
    host = visitor(site.url)
    button(host, "Play with friends").click()
    expect(host).to_have_url(A_TABLE)
    friend = visitor(host.url, phone=True)
    friend.get_by_role("button", name="Menu").click()
    friend.get_by_label("Large print").check()
    friend.get_by_label("Theme").select_option("dark")
    friend.keyboard.press("Escape")
    button(friend, "Take a seat").click()
    expect(friend.locator("[data-signed-in]")).to_be_attached()
    expect(friend.get_by_label("Large print")).to_be_checked()
    expect(friend.locator("html")).to_have_attribute("data-theme", "dark")
