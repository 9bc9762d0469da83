import json
import re
from pathlib import Path

from playwright.sync_api import expect

RECORDS = Path(__file__).parents[1] / "games" / "engine" / "records"
RECORD = RECORDS / "racing-demon-4.json"


def uploaded(site, visitor, **options):
    page = visitor(f"{site.url}/history/upload/", **options)
    page.get_by_label("Match record").set_input_files(RECORD)
    page.get_by_role("button", name="Open the match").click()
    expect(page.get_by_role("heading", name="Uploaded record")).to_be_visible()
    return page


def cards(page):
    """Every face on the table, and where it comes to rest."""
    expect(page.locator(".cards [data-card]").first).to_be_attached()
    faces = page.locator(".cards [data-card]")
    return sorted(faces.evaluate_all("all => all.map(card => card.dataset.card + card.style.transform)"))


def test_a_replay_plays_pauses_steps_scrubs_changes_seat_and_links_to_a_moment(site, visitor):
    page = uploaded(site, visitor)
    page.get_by_role("link", name="Watch the replay").click()
    time, caption = page.locator("[data-part=time]"), page.locator("[data-part=caption]")
    expect(caption).to_contain_text(re.compile("flips|plays"))
    page.get_by_role("button", name="Pause").click()

    page.get_by_label("Time", exact=True).fill("20000")
    expect(time).to_have_text("0:20.0")
    at_twenty = cards(page)
    page.get_by_role("button", name="Step forward").click()
    expect(page).not_to_have_url(re.compile("t=20000$"))
    page.keyboard.press("ArrowLeft")
    assert cards(page) == at_twenty

    page.get_by_label("Seat", exact=True).select_option("2")
    expect(page.locator(".seat.own")).to_have_attribute("data-seat", "2")
    page.get_by_label("Time", exact=True).fill("30000")
    page.get_by_role("button", name="Copy link").click()
    link = page.get_by_label("Link to this moment").input_value()
    assert link.endswith("/1/replay/?seat=2&t=30000")
    friend = visitor(link)
    expect(friend.locator("[data-part=time]")).to_have_text("0:30.0")
    assert cards(friend) == cards(page) != at_twenty

    page.get_by_label("Speed").select_option("8")
    scrubber = page.get_by_label("Time", exact=True)
    scrubber.fill(str(int(scrubber.get_attribute("max")) - 25_000))  # longer than the test would wait at 1×
    page.get_by_role("button", name="Play", exact=True).click()
    expect(caption).to_contain_text("calls Nertz!")
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()
    ended = json.loads(RECORD.with_suffix(".outcome.json").read_text())["rounds"][0]
    expect(page.locator(".seat [data-part=count]")).to_have_text(
        [str(len(one["nertz"].split())) for one in ended["hands"]]
    )


def test_a_line_of_a_review_jumps_to_its_card_on_a_phone(site, visitor):
    page = uploaded(site, visitor, phone=True)
    page.get_by_role("link", name="Review of round 2").click()
    line = page.locator(".moments a").last
    card, at = line.locator(".card").get_attribute("data-card"), line.locator(".at").inner_text()
    line.click()
    expect(page.locator("[data-part=time]")).to_contain_text(at)
    expect(page.locator(".cards .selected")).to_have_attribute("data-card", card)
    expect(page.get_by_role("button", name="Copy link")).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="Step forward").click()
    expect(page.locator(".cards .selected")).to_have_count(0)
