"""Two people at one seat, each in a browser."""

import re

import msgspec
from playwright.sync_api import expect

from games.engine import moves
from games.live import entries as e
from games.live import public
from games.live.fold import apply
from games.live.seating import apply as reseat
from tests.browser.table.hands import Keys, assert_accessible, expect_cards, expect_phase, pile, spot
from tests.browser.table.stage import hand, playing
from tests.harness.player import Player
from tests.harness.tables import deck, stacked_tables

MISSED = re.compile("missed")


class Pair:
    """The staged page of somebody whose partner's moves the test makes."""

    def __init__(self, stage, mine, tops=""):
        self.stage, table = stage, playing(mine, tops)
        table = reseat(msgspec.structs.replace(table, stage="waiting"), e.Paired(0, 0, e.Person(9, "Pat")))
        self.table = apply(msgspec.structs.replace(table, stage="playing"), e.Connected(0, 0, "beside", "Pat", by=1))
        self.page = stage.show(self.table)
        self.page.clock.install()
        self.page.clock.pause_at(self.page.evaluate("Date.now()") / 1000 + 1)

    def confirm(self, move, n, by):
        entry, before = e.Moved(0, 0, move, n, by), self.table
        self.table = apply(before, entry)
        self.stage.event(**msgspec.to_builtins(public.event(before, entry, self.table)))


def test_an_unanswered_move_stays_when_the_partners_has_its_number_and_goes_back_when_that_spoils_it(staged):
    pair = Pair(staged(), hand(waste="3D JH 8D"))
    page = pair.page
    Keys(page).play("w1")
    pair.confirm(moves.Flip(), n=1, by=1)
    expect_cards(page, w0="9S 8H", w1="", waste="6H TC JD")
    pair.confirm(moves.Play("8H", "w0"), n=1, by=0)

    pair = Pair(staged(), hand(waste="3D JH 8D"))
    page = pair.page
    Keys(page).play("w1")
    pair.confirm(moves.Play("8D", "w0"), n=1, by=1)
    expect_cards(page, w0="9S 8D", w1="8H")
    pair.stage.event(type="refused", n=1, reason="does_not_fit")
    expect(page.locator(".toast")).to_have_count(0)


def test_a_tap_that_the_partner_has_just_spoiled_is_no_miss_and_no_call(staged):
    pair = Pair(staged(), hand(nertz="AC", waste="3D JH 8D"))
    page, board = pair.page, pair.page.locator(".board")
    pair.confirm(moves.Play("8D", "w0"), n=1, by=1)
    pair.confirm(moves.Play("AC", "f"), n=2, by=1)
    for name in ("w1", "waste", "nertz"):
        Keys(page).play(name)
    expect(board).not_to_have_class(MISSED)
    assert pair.stage.sent == []

    page.clock.run_for(800)
    Keys(page).play("w1")
    expect(board).to_have_class(MISSED)
    Keys(page).play("nertz")
    assert pair.stage.sent == ["call"]


def test_a_latecomer_asks_to_be_a_partner_and_each_sees_what_the_other_holds_and_plays(site, seated):
    deal = [deck("5S", "4S", "3S", "2S", "AS"), deck()]
    rules = {"nertz_size": 5, "max_rounds": 2, "call": "auto"}
    (ann, bob), (path,) = stacked_tables(site, rules, [deal] * 2)
    first, rival, second = seated(ann, path), seated(bob, path), seated(Player(site.url), path, phone=True)
    expect_phase(first, "playing")

    second.get_by_role("button", name="Be a partner").click()
    second.get_by_label("Your name").fill("Pat")
    assert_accessible(second)
    second.get_by_role("button", name="Ask", exact=True).click()
    expect(first.get_by_text("You can answer when the round ends.")).to_be_visible()
    for card in ("AS", "2S", "3S", "4S", "5S"):
        expect_cards(first, nertz=card)
        Keys(first).play("nertz")
    first.get_by_role("button", name="Accept").click()
    expect(second.get_by_text("You play next round.").locator("visible=true").first).to_be_visible()
    for page in (first, rival):
        page.get_by_role("button", name="Ready").click()
    expect_phase(second, "playing")

    first.mouse.move(*spot(first, "nertz"))
    first.mouse.down()
    expect(second.locator(".card.partners")).to_have_attribute("data-card", "AS")
    expect(rival.locator(".card.partners")).to_have_count(0)
    pile(second, "nertz").tap()
    expect_cards(first, nertz="2S")
    first.mouse.up()
    expect(second.locator(".card.partners")).to_have_count(0)
    for card, page in zip(("2S", "3S", "4S", "5S"), (first, second) * 2, strict=True):
        expect_cards(page, nertz=card)
        Keys(page).play("nertz")
    for page in (first, second, rival):
        expect(page.get_by_role("heading", name=re.compile(r"& .*Pat.* win!"))).to_be_visible()
