"""What each gesture and key sends, and what the page shows before any answer."""

from playwright.sync_api import expect

from tests.browser.table.hands import Keys, Mouse, Touch, expect_cards, pile, piles, spot
from tests.browser.table.stage import Stage, hand, playing, view
from tests.harness.player import Player


def recovered(page):
    expect(page.locator(".missed")).to_have_count(0)


def rival_lands(stage, card, pile=0):
    stage.event(type="move", t=1, seat=1, n=0, card=card, to="f", pile=pile, hand=view(playing())["hands"][1])


def test_a_tap_prefers_a_foundation_then_the_leftmost_pile_then_a_space(staged):
    stage = staged()
    for mine, tops, tapped, sent in [
        (hand(nertz="8H", work="|9S|9C|4C"), "7H", "nertz", ["8H f"]),
        (hand(nertz="8H", work="|9S|9C|4C"), "", "nertz", ["8H w1"]),
        (hand(nertz="2H", work="9S||9C|"), "", "nertz", ["2H w1"]),
        (hand(nertz="", work="9S||9C|", waste="2H"), "", "waste", ["2H w1"]),
        (hand(nertz="", work="9S||9C|"), "", "nertz", ["call"]),
        (hand(nertz="5D", work="9S||9C|", waste="2H"), "", "waste", []),
    ]:
        Mouse(stage.show(playing(mine, tops))).play(tapped)
        assert stage.sent == sent


def test_a_tap_takes_the_card_under_the_finger_with_its_run(staged):
    stage = staged(phone=True)
    page = stage.show(playing(hand(work="9S 8H 7C|TD|8D|4C")))
    page.touchscreen.tap(*spot(page, "w0"))
    assert stage.sent == ["9S w1"]
    assert piles(page)["w1"] == ["TD", "9S", "8H", "7C"]


def test_a_number_plays_the_top_card_up_or_else_the_longest_run(staged):
    stage = staged()
    mine = hand(work="9S 8H 7C|8D|9C|")
    for tops, sent in [("6C", "7C f"), ("", "8H w2")]:
        Keys(stage.show(playing(mine, tops))).play("w0")
        assert stage.sent == [sent]


def test_the_arrows_choose_how_much_of_a_run_and_escape_cancels(staged):
    stage = staged()
    keys = Keys(stage.show(playing(hand(work="9S 8H 7C|8D|9C|"))))
    keys.press("Shift+Digit1", "Escape", "KeyF", "Shift+Digit1", "ArrowUp", "ArrowUp", "ArrowDown", "Digit4")
    assert stage.sent == ["8H w3"]


def test_a_held_card_goes_where_the_next_tap_says(staged):
    stage = staged(phone=True)
    page = stage.show(playing(hand(nertz="8H", work="9S|9C|KD|4C")))
    touch = Touch(page)
    touch.fingers("Start", spot(page, "nertz"))
    expect(page.locator(".selected")).to_have_attribute("data-card", "8H")
    touch.fingers("End")
    touch.play("w1")
    assert stage.sent == ["8H w1"]


def test_a_drop_anywhere_on_the_foundations_finds_the_pile_or_takes_the_one_aimed_at(staged):
    stage = staged()
    for aimed, expected in [("f0", {"f1": "2H", "f2": "AH"}), ("f2", {"f1": "AH", "f2": "2H"})]:
        page = stage.show(playing(hand(nertz="2H"), "5C AH AH"))
        Mouse(page).move("nertz", aimed)
        expect_cards(page, **expected)


def test_one_thumb_flips_while_the_other_drags(staged):
    stage = staged(phone=True)
    page = stage.show(playing())
    touch, target = Touch(page), spot(page, "w0")
    touch.fingers("Start", spot(page, "w1"))
    touch.fingers("Move", target)
    touch.fingers("Start", target, spot(page, "stock"))
    touch.fingers("End")
    assert stage.sent == ["flip", "8H w0"]


def test_the_stock_flips_on_the_press_and_every_tap_counts_once(staged):
    stage = staged(phone=True)
    page = stage.show(playing())
    touch, stock = Touch(page), spot(page, "stock")
    touch.fingers("Start", stock)
    assert stage.sent == ["flip"]
    touch.fingers("End")
    for _ in range(9):
        page.touchscreen.tap(*stock)
    assert stage.sent == ["flip"] * 10
    assert pile(page, "stock").get_attribute("data-count") == "1"


def test_a_miss_stops_plays_but_not_flips_for_half_a_second(staged):
    stage = staged()
    page = stage.show(playing())
    # In one task, so that no pause of the machine can outlast the half second.
    press = """(codes) => codes.forEach((code) =>
        document.body.dispatchEvent(new KeyboardEvent("keydown", {code, bubbles: true})))"""
    page.evaluate(press, ["KeyQ", "Digit2", "Space"])
    assert stage.sent == ["flip"]
    recovered(page)
    Keys(page).play("w1")
    assert stage.sent == ["flip", "8H w0"]


def test_a_move_that_only_a_house_rule_forbids_names_the_rule(staged):
    stage = staged()
    mine = hand(work="9S 8H|TD|KD|")
    runs, spaces = "only the top card of a work pile can move", "only your nertz card can fill an empty work pile"
    for rules, attempt, words in [
        ({"move_runs": False}, lambda page: Mouse(page).move("w0", "w1"), runs),
        ({"fill": "nertz"}, lambda page: Mouse(page).move("w2", "w3"), spaces),
        ({"move_runs": False}, lambda page: page.mouse.click(*spot(page, "w0")), runs),
        ({"fill": "nertz"}, lambda page: Keys(page).move("w2", "w3"), spaces),
        ({"move_runs": False}, lambda page: Keys(page).play("w0"), runs),
        ({"move_runs": False}, lambda page: Mouse(page).move("w0", "w2"), ""),
    ]:
        page = stage.show(playing(mine, **rules))
        recovered(page)
        page.locator("[data-part=toasts]").evaluate("(toasts) => toasts.replaceChildren()")
        attempt(page)
        expect(page.locator("[data-part=toasts]")).to_have_text(words and f"House rule: {words}.")
        assert stage.sent == []


def test_no_touch_on_the_board_is_left_for_the_browser_to_zoom_on(staged):
    page = staged(phone=True).show(playing())
    actions = "(all) => [...new Set(all.map((each) => getComputedStyle(each).touchAction))]"
    assert page.locator(".board *").evaluate_all(actions) == ["none"]
    page.evaluate("addEventListener('touchend', (event) => (window.prevented = event.defaultPrevented))")
    Touch(page).play("stock")
    assert page.evaluate("prevented")


def test_just_losing_a_race_is_no_miss(staged):
    stage = staged()
    page = stage.show(playing(hand(nertz="2S"), "AS"))
    rival_lands(stage, "2S")
    Keys(page).press("KeyQ", "Digit2")
    assert stage.sent == ["2S f", "8H w0"]
    expect_cards(page, nertz="2S")


def test_a_move_is_under_way_by_the_next_frame_and_takes_at_most_150_ms(staged):
    page = staged().show(playing())
    moved, duration = page.evaluate("""async () => {
        const card = document.querySelector('.cards [data-card="8H"]:not(.mini)');
        const before = card.getBoundingClientRect().x;
        document.body.dispatchEvent(new KeyboardEvent("keydown", {code: "Digit2", bubbles: true}));
        const {duration} = card.getAnimations()[0].effect.getTiming();
        await new Promise(requestAnimationFrame);
        return [before - card.getBoundingClientRect().x, duration];
    }""")
    assert moved > 10
    assert duration <= 150


def test_keys_play_nothing_while_typing_in_the_chat(site, seated):
    player = Player(site.url)
    path = player.post("/play/friends/")
    stage = Stage(seated(player, "/"), site.url + path)
    page = stage.show(playing())
    page.get_by_role("button", name="Chat", exact=True).click()
    page.get_by_label("Message", exact=True).press_sequentially("2 q w?")
    expect(page.get_by_label("Message", exact=True)).to_have_value("2 q w?")
    assert stage.sent == []
    Keys(page).press("Escape", "Space")
    assert stage.sent == ["flip"]


def test_a_pile_can_be_played_by_focus_and_by_a_screen_readers_click(staged):
    stage = staged()
    page = stage.show(playing())
    page.get_by_role("button", name="Your work pile 2, 1 card, 8 of hearts").press("Enter")
    page.get_by_role("button", name="Your stock pile").evaluate("(pile) => pile.click()")
    assert stage.sent == ["8H w0", "flip"]


def test_highlighting_is_optional_and_off_in_ranked_play_and_challenges(staged):
    stage = staged()
    page = stage.show(playing())
    assert page.locator(".playable").count() == 0
    page.get_by_role("button", name="Menu").click()
    page.get_by_label("Highlight playable cards").check()
    expect(page.locator(".playable")).to_have_attribute("data-card", "8H")
    for kind in ("ranked", "challenge"):
        assert stage.show(playing(kind=kind)).locator(".playable").count() == 0
