import gzip
from itertools import combinations, pairwise
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.table.stage import crowded, playing, renamed

# A screen, the least width of an own card, and the least size of a foundation as a target.
SCREENS = [
    ((360, 640), 54, (40, 44)),
    ((390, 664), 58, (44, 44)),
    ((844, 390), 54, (44, 44)),
    ((1366, 768), 88, (56, 56)),
    ((1920, 1080), 120, (80, 80)),
]
BOXES = """(selector) => [...document.querySelectorAll(selector)]
    .map((element) => ({...element.getBoundingClientRect().toJSON(), ...element.dataset}))"""
SCROLLS = """(page = document.documentElement,
    page.scrollWidth > page.clientWidth || page.scrollHeight > page.clientHeight)"""
OWN_CARDS = ".cards [data-card]:not(.founded, .mini, .tile)"


def boxes(page, selector):
    return page.evaluate(BOXES, selector)


def overlap(a, b, by=1):
    across = min(a["right"], b["right"]) - max(a["left"], b["left"])
    return min(across, min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])) > by


def assert_everything_fits(page, width, height):
    assert not page.evaluate(SCROLLS)
    for box in boxes(page, "[data-pile], .cards .card, .seat, .live-scores:not([hidden])"):
        assert box["left"] >= -1 and box["right"] <= width + 1 and box["top"] >= 0 and box["bottom"] <= height + 1, box
    for a, b in combinations(boxes(page, "[data-mine], [data-pile^=f], .seat:not(.own), .live-scores"), 2):
        assert not overlap(a, b), (a, b)


@pytest.mark.parametrize("seats", [2, 4, 8])
def test_a_full_table_keeps_its_least_sizes_on_every_screen(staged, seats):
    stage = staged()
    page = stage.show(crowded(seats))
    for screen, card, (target_width, target_height) in SCREENS:
        stage.resize(*screen)
        assert_everything_fits(page, *screen)
        foundations = boxes(page, "[data-pile^=f]")
        assert len(foundations) == 4 * seats
        assert all(box["width"] >= target_width and box["height"] >= target_height for box in foundations), screen
        [width] = {box["width"] for box in boxes(page, f"[data-mine], {OWN_CARDS}")}
        assert width >= card, screen
        [first_pile] = boxes(page, '[data-mine][data-pile="w0"]')
        tops = sorted(box["top"] for box in boxes(page, OWN_CARDS) if box["left"] == first_pile["left"])
        assert len(tops) == 13
        assert (tops[-1] - tops[0]) / 12 >= 0.295 * width, "a run's ranks and suits stay readable"


def test_six_work_piles_in_large_print_fit_and_mirror_for_the_left_hand(staged):
    stage = staged()
    page = stage.show(crowded(8, work_piles=6))
    page.get_by_role("button", name="Menu").click()
    page.get_by_label("Left-handed").check()
    page.get_by_label("Large print").check()
    page.keyboard.press("Escape")
    for screen in [(640, 360), (768, 1024), (1024, 768), (1280, 600), *(screen for screen, _, _ in SCREENS)]:
        stage.resize(*screen)
        assert_everything_fits(page, *screen)
        left = {box["pile"]: box["left"] for box in boxes(page, "[data-mine]")}
        assert left["stock"] < left["w0"] < left["w5"] < left["nertz"]


def test_a_foundation_too_squat_for_its_pips_shows_only_its_rank_and_suit(staged):
    stage = staged(phone=True)
    for seats in range(2, 9):
        whole_faces = boxes(stage.show(crowded(seats)), ".founded:not(.tile)")
        assert all(box["height"] >= 1.35 * box["width"] for box in whole_faces), seats


def test_an_opponents_count_score_and_card_never_cover_each_other_on_a_phone(staged):
    stage = staged(phone=True)
    stage.resize(360, 640)
    for seats in range(2, 9):
        page = stage.show(playing(seats=seats))
        for a, b in combinations(boxes(page, ".chip [data-part=count], .chip .points, .cards .tile"), 2):
            assert not overlap(a, b, by=3), (seats, a, b)


def test_seven_opponents_can_be_read_and_told_apart_on_a_small_phone(staged):
    stage = staged(phone=True)
    stage.resize(360, 640)
    names = ["Robin", "Bright Otter", "Bright Owl", "Christopher1", "Christopher2", "Pip the Panda", "Mo", "W" * 24]
    page = stage.show(renamed(crowded(8), *names))
    shown = ["B. Otter", "B. Owl", "Ch…er1", "Ch…er2", "Pip", "Mo", "W" * 24]
    expect(page.locator(".chip [data-part=name]")).to_have_text(shown)

    def least_size(selector):
        sizes = "(all) => all.map((each) => parseFloat(getComputedStyle(each).fontSize))"
        return min(page.locator(selector).evaluate_all(sizes))

    assert least_size(".chip [data-part=name]") >= 13 and least_size(".chip [data-part=points]") >= 12
    assert page.locator(".table-status").evaluate("(status) => status.scrollWidth <= status.clientWidth")
    page.get_by_role("button", name="Menu").click()
    page.get_by_label("Large print").check()
    assert least_size(".chip [data-part=name]") >= 15 and least_size(".chip [data-part=points]") >= 14


@pytest.mark.parametrize("seats", [2, 5, 8])
def test_a_wide_screen_has_the_foundations_in_the_center_and_every_opponents_cards(staged, seats):
    page = staged().show(crowded(seats))
    foundations = boxes(page, "[data-pile^=f]")
    left, right = min(box["left"] for box in foundations), max(box["right"] for box in foundations)
    assert (left + right) / 2 == pytest.approx(1366 / 2, abs=2)
    assert page.locator(".place.open[data-pile=w3]").count() == seats - 1
    expect(page.locator(".live-scores .who").first).to_contain_text("Robin")


def test_an_opponents_long_run_shows_its_first_and_last_cards_readably(staged):
    stage = staged()
    stage.show(crowded(4), user=2)
    for screen in [(768, 1024), (1366, 768), (1920, 1080)]:
        stage.resize(*screen)
        [place] = boxes(stage.page, '.place.open[data-count="13"][data-pile=w0]')
        run = [box for box in boxes(stage.page, ".mini") if overlap(box, place)]
        steps = [(b - a) / place["width"] for a, b in pairwise(sorted(box["top"] for box in run))]
        assert len(steps) == 12 and steps[0] >= 0.34
        assert all(step >= 0.34 or step <= 0.07 for step in steps), "a rank shows whole, or not at all"
        assert max(box["bottom"] for box in run) <= place["bottom"] + 1


def test_no_pile_moves_as_the_round_fills_up(staged):
    stage = staged(phone=True)

    def places(table):
        found = boxes(stage.show(table), "[data-mine], [data-pile=f0]")
        return {box["pile"]: (box["x"], box["y"], box["width"], box["height"]) for box in found}

    assert places(playing(tops="AS", seats=8)) == places(crowded(8))


@pytest.mark.parametrize("locale", ["en-US", "es-MX"])
def test_the_scripts_and_styles_weigh_at_most_60_kb_gzipped(visitor, some_table, locale):
    page, responses = visitor(locale=locale), []
    page.on("response", lambda response: responses.append(response))
    page.goto(some_table)
    paths = {urlsplit(response.url).path: response for response in responses}
    counted = {path: got for path, got in paths.items() if path.endswith((".js", ".css")) and "htmx" not in path}
    assert any(path.endswith("/pointer.js") for path in counted)
    assert not any("lesson" in path for path in counted)
    assert sum(len(gzip.compress(response.body())) for response in counted.values()) <= 60_000
