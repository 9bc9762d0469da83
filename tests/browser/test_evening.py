"""A family's whole evening in one room, through the pages alone. Only the shuffle is rigged."""

import sys

from playwright.sync_api import expect

from games.engine.record import read_record
from games.engine.replay import outcome
from tests.browser.table.hands import assert_accessible, expect_cards, expect_phase, pile
from tests.harness.player import match_page
from tests.harness.waiting import wait_until

# Every nertz pile goes straight to the foundations: AH AS 2S 3S 4S 5S, or without the first for a head start.
STACKED_SITE = """
from games.engine.cards import DECK
from games.live import deadlines
from nertz_site.cli import main

nertz_pile = ("5S", "4S", "3S", "2S", "AS", "AH")
deadlines.shuffled_deck = lambda chance: (*nertz_pile, *(card for card in DECK if card not in nertz_pile))
deadlines.COUNTDOWN_MS = 500
deadlines.READY_MS = deadlines.STAND_IN_MS = 600_000  # a busy machine must not take anybody's turn
main()
"""
PILE = ["AH", "AS", "2S", "3S", "4S", "5S"]


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def in_dialog(page):
    return page.locator("dialog[open]")


def expect_told(page, text):
    expect(page.get_by_text(text).locator("visible=true").first).to_be_visible()


def win_the_round(*pages, cards=PILE):
    """Partners take turns, and each waits to see the other's move."""
    for turn, card in enumerate(cards):
        page = pages[turn % len(pages)]
        expect_phase(page, "playing")
        expect_cards(page, nertz=card)
        pile(page, "nertz").tap()

    def call():
        page.keyboard.press("q")  # which is no call for a moment after a partner's move
        return page.locator("[data-phase]").get_attribute("data-phase") != "playing"

    wait_until(call, what="the round to be called")


def totals_on(page):
    """By the names on the scores."""
    rows = page.locator("[data-part=rows] tr")
    names, totals = (rows.locator(f"[data-part={part}]").all_inner_texts() for part in ("name", "total"))
    return {name: int(total.replace("−", "-")) for name, total in zip(names, totals, strict=True)}


def replayed_totals(page):
    record = read_record(page.request.get(f"{match_page(page.url)}record.json").body())
    return {seat.name: total for seat, total in zip(record.seats, outcome(record)["totals"], strict=True)}


def test_an_evening_of_two_matches_by_one_link(new_site, visitor):
    site = new_site(nertz=(sys.executable, "-c", STACKED_SITE)).start()

    def phone(url):
        return visitor(url, phone=True, reduced_motion="reduce")

    def sit_down(name):
        page = phone(link)
        page.get_by_label("Your name").fill(name)
        press(page, "Take a seat")
        expect_told(page, "You are in!")
        return page

    # Mom opens a room, names it, and sends its link.
    mom = phone(site.url)
    press(mom, "Play with friends")
    mom.get_by_label("First, what do your friends call you?").fill("Mom")
    press(mom, "Save")
    expect(mom.get_by_label("First, what do your friends call you?")).to_be_hidden()
    press(mom, "Room name and settings")
    mom.get_by_label("Room name").fill("Friday night")
    press(in_dialog(mom), "Save")
    expect(mom.get_by_role("heading", name="Friday night")).to_be_attached()
    press(mom, "Rules and seats")
    mom.get_by_text("House rules", exact=True).last.click()
    mom.get_by_label("Cards in the nertz pile").fill(str(len(PILE)))
    press(in_dialog(mom), "Save")
    link = mom.get_by_label("The room’s link").input_value()
    television = visitor(f"{link}screen/")

    # Two pairs and two singles. Grandma has a head start.
    kit, dad, sam, grandma, teen = (sit_down(name) for name in ("Kit", "Dad", "Sam", "Grandma", "Teen"))
    press(kit, "Be a partner")
    kit.get_by_label("Play with").select_option(label="Mom")
    press(kit, "Ask")
    press(mom, "Accept")
    expect(mom.get_by_role("button", name="Split up Mom & Kit")).to_be_visible()
    press(mom, "Make a pair")
    mom.get_by_label("Player", exact=True).select_option(label="Dad")
    mom.get_by_label("Their partner").select_option(label="Sam")
    press(mom, "Pair them")
    expect(mom.get_by_role("button", name="Split up Dad & Sam")).to_be_visible()
    press(mom, "Head starts")
    in_dialog(mom).get_by_label("Grandma").select_option("5")
    press(mom, "Done")
    expect(in_dialog(mom)).to_be_hidden()
    expect(teen.locator(".room-seats")).to_contain_text("Head start: Grandma (5 cards)")
    press(mom, "Start")

    # Uncle comes in the first round, by the same link, and plays the second. Mom makes it the last.
    expect_phase(mom, "playing")
    uncle = phone(link)
    press(uncle, "Play next round")
    in_dialog(uncle).get_by_label("Your name").fill("Uncle")
    press(in_dialog(uncle), "Take a seat")
    expect_told(uncle, "You play next round.")
    family = [mom, kit, dad, sam, grandma, teen, uncle]
    win_the_round(mom, kit)
    press(mom, "Host options")
    press(mom, "Make the next round the last")
    expect_told(uncle, "The next round is the last.")
    press(in_dialog(mom), "Close")
    for page in family:
        page.get_by_role("button", name="Ready").tap()
    expect_phase(uncle, "playing")
    expect_cards(grandma, nertz="AS")
    win_the_round(uncle)
    expect(dad.get_by_role("button", name="Play again")).to_be_visible()
    first = totals_on(dad)
    assert first == replayed_totals(dad) == {"Uncle": 6, "Mom & Kit": -6, "Grandma": -20, "Dad & Sam": -24, "Teen": -24}

    # One of them presses Play again, and all are at the next table as they were.
    first_table = mom.url
    press(dad, "Play again")
    for page in family:
        page.wait_for_url(lambda url: url != first_table)
    expect(mom.locator(".room-seats")).to_contain_text("5 of 8 seats")
    expect(mom.get_by_text("Not here yet")).to_be_hidden()
    expect(mom.get_by_role("table")).to_contain_text("1 match")
    assert_accessible(mom)
    press(mom, "Start")
    expect_phase(mom, "playing")
    press(mom, "Menu")
    press(mom, "Make this round the last")
    expect(mom.get_by_role("button", name="Play the full match")).to_be_visible()
    press(mom, "Room link and tally")
    expect(in_dialog(mom).get_by_label("The room’s link")).to_have_value(link)
    press(in_dialog(mom), "Close")
    win_the_round(grandma, cards=PILE[1:])
    expect(sam.get_by_role("table").filter(has_text="This evening")).to_contain_text("2 matches")
    second = totals_on(sam)
    assert second == replayed_totals(sam) == dict.fromkeys(first, -12) | {"Grandma": 5}

    # The television, which nobody has touched since the start, has the evening's wins and points.
    tally = ["Uncle 1 −6", "Grandma 1 −15", "Mom & Kit 0 −18", "Dad & Sam 0 −36", "Teen 0 −36"]
    expect(television.locator(".screen-tally li")).to_have_text(tally)
