"""What the table says in each state, and that axe finds nothing in any of them."""

import pytest
from playwright.sync_api import expect

from games.bots.profile import Profile
from games.engine.cards import DECK
from games.engine.moves import Call, Flip, Play
from games.live import entries as e
from games.live.fold import fold
from tests.browser.table.hands import Keys, Mouse, assert_accessible, expect_phase
from tests.browser.table.stage import crowded, hand, log, playing, renamed
from tests.harness.player import Player


def called(*then, **options):
    moves = [e.Moved(1, 0, Play("AS", "f")), e.Moved(2, 0, Call())]
    return playing(hand(nertz="AS"), seats=4, then=[*moves, *then], **options)


STATES = [
    ("waiting", fold(log()), "Classic"),
    ("waiting", fold([*log(kind="ranked"), e.Readied(0, 1)]), "Ada: ready"),
    ("countdown", fold([*log(flip=1), e.Dealt(0, (DECK, DECK))]), "Flip 1 at a time"),
    ("playing", crowded(8), "bot L8"),
    ("playing", playing(hand(nertz=""), then=[e.Warned(0)]), "Everybody is stuck"),
    ("paused", playing(then=[e.Paused(0, 1)]), "Ada paused the game"),
    ("scores", called(e.Readied(3, 1), call_bonus=10), "Waiting for you. The deal is in"),
    ("finished", called(max_rounds=1), "You win!"),
    ("finished", playing(then=[e.Closed(0, "closed")]), "A moderator closed this table"),
]


@pytest.mark.parametrize("options", [{"phone": True}, {"color_scheme": "dark"}], ids=["light phone", "dark desktop"])
def test_every_state_says_what_is_happening_and_passes_axe(staged, options):
    stage = staged(**options)
    for phase, table, words in STATES:
        page = stage.show(table)
        expect_phase(page, phase)
        expect(page.get_by_text(words).filter(visible=True).first).to_be_visible()
        assert_accessible(page)
    assert_accessible(stage.show(playing(), user=None))
    stage.show(playing())
    for button in ("Chat", "Menu", "How to play", "Controls and keys"):
        page.get_by_role("button", name=button, exact=True).last.click()
        assert_accessible(page)


def test_the_scores_show_each_seats_sum_against_the_target(staged):
    stage = staged()
    page = stage.show(called(call_bonus=10))
    expect(page.get_by_role("row", name="Robin").get_by_role("cell")).to_have_text(["+1", "0", "+10", "+11", "11"])
    expect(page.get_by_role("row", name="Ada").get_by_role("cell")).to_have_text(["0", "13 (−26)", "", "−26", "−26"])
    expect(page.get_by_role("columnheader", name="Total")).to_contain_text("of 100")
    expect(page.get_by_text("Waiting for you and Ada.")).to_be_visible()
    Keys(page).press("Space", "Enter")
    assert stage.sent == ["ready"]


def test_the_bar_names_each_figure_and_no_target_that_is_out_of_reach(staged):
    stage = staged()
    expect(stage.show(playing()).locator(".table-status")).to_have_text(
        "Round 1 Total 0 / 100 This round −4", use_inner_text=True
    )
    expect(stage.show(playing(max_rounds=2)).locator(".table-status")).to_have_text(
        "Round 1 of 2 Total 0 This round −4", use_inner_text=True
    )


def test_enter_means_ready_after_the_chat_or_a_dialog_but_presses_a_button_reached_by_tab(staged):
    stage = staged()
    for button in ("Chat", "Menu"):
        page = stage.show(called())
        page.get_by_role("button", name=button, exact=True).click()
        Keys(page).press("Escape", "Enter")
        assert stage.sent == ["ready"]
    Keys(stage.show(called())).press("Shift+Tab", "Tab", "Enter")
    expect(page.get_by_role("dialog", name="This table")).to_be_visible()
    assert stage.sent == []


def test_a_changed_bot_does_not_take_the_credit_for_the_last_round(staged):
    stage = staged()
    changes = [e.BotSet(3, 2, e.NamedBot(Profile(level).name, Profile(level))) for level in (8, 9)]
    page = stage.show(called(*changes))
    expect(page.get_by_role("rowheader", name="Panda")).to_have_text("Pandabot, level 3 · Fox takes over")
    page = stage.show(called(*changes, e.Dealt(4, (DECK,) * 4)))
    expect(page.locator('.seat[data-seat="2"] .who')).to_have_text("Fox bot, level 9")


def test_the_longest_names_leave_ready_on_a_small_screen(staged):
    stage = staged(phone=True)
    stage.resize(360, 640)
    page = stage.show(renamed(called(), *(letter * 24 for letter in "WMWM")), user=2, connection="there")
    expect(page.get_by_role("button", name="Ready")).to_be_in_viewport(ratio=1)
    page.evaluate("document.getAnimations().forEach((animation) => animation.cancel())")  # the call starts oversize
    assert page.locator("[data-panel=scores]").evaluate("(panel) => panel.scrollWidth <= panel.clientWidth")


def test_an_invitation_says_how_to_play(visitor, some_table):
    page = visitor(some_table, phone=True)
    page.get_by_role("button", name="How to play").tap()
    expect(page.get_by_role("dialog", name="How to play")).to_contain_text("Empty your nertz pile")


def test_a_finished_pile_shows_the_back_of_its_king(staged):
    king = staged().show(playing(tops="KS")).locator(".founded")
    assert "repeating-linear-gradient" in king.evaluate("(card) => getComputedStyle(card, '::after').backgroundImage")


def test_stuck_waits_until_the_waste_has_been_turned_over(staged):
    stage = staged()
    Keys(stage.show(playing())).press("KeyS")
    assert stage.sent == []
    Keys(stage.show(playing(hand(stock="", waste="2H"), then=[e.Moved(1, 0, Flip())]))).press("KeyS")
    assert stage.sent == ["stuck"]


def test_a_watcher_sees_from_any_seat_and_can_play_none(staged):
    stage = staged()
    page = stage.show(playing(), user=None)
    Keys(page).press("Space", "Digit2")
    page.get_by_role("button", name="Watch from Ada’s seat").click()
    expect(page.locator(".seat.own")).to_contain_text("Ada")
    assert page.locator("[data-mine]").count() == 0
    assert stage.sent == []


def test_a_seat_that_a_bot_is_playing_can_be_taken_back(staged):
    stage = staged()
    page = stage.show(playing(then=[e.Left(0, 0)]))
    expect(page.get_by_text("A bot is playing your seat.")).to_be_visible()
    Keys(page).press("Space")
    page.get_by_role("button", name="Take it back").click()
    assert stage.sent == ["claim"]


def test_a_stand_in_keeps_the_persons_name_and_has_no_bots_face(staged):
    stage = staged()
    seat = stage.show(playing(seats=4, then=[e.Left(0, 1)])).locator('.seat[data-seat="1"]')
    expect(seat.locator(".who")).to_have_text("Ada left, a bot stands in")
    expect(seat.locator("img")).to_be_hidden()
    stage.resize(360, 640)
    expect(seat.locator(".who")).to_have_text("Ada left")


def test_the_page_passes_on_what_was_said_and_what_went_wrong(staged):
    page = staged().show(playing())
    said = "document.body.dispatchEvent(new CustomEvent('nertz:said', {detail: {user: 2, text: '<b>Hi</b>'}}))"
    page.evaluate(said)
    expect(page.locator(".bubble")).to_have_text("<b>Hi</b>")
    page.evaluate("stage.hear({type: 'news', topic: 'rewound'}); stage.botsPaused = true")
    expect(page.get_by_text("A server problem lost the last few moves.")).to_be_visible()
    expect(page.get_by_text("The bots are paused")).to_be_visible()
    page.evaluate("stage.close(4409)")
    expect(page.get_by_text("You have too many tabs open.")).to_be_visible()


def test_a_gap_in_the_events_asks_for_a_snapshot(staged):
    stage = staged()
    stage.show(playing()).evaluate("stage.seq++")
    stage.event(type="lost", t=1, seat=0, card="2S", winner=1, by_ms=5)
    assert stage.sent[0] == "sync"
    assert stage.page.get_by_text("got there first").count() == 0


def test_the_screen_is_kept_awake_for_the_round_only(staged):
    stage = staged()
    stage.page.evaluate("""() => {
        window.held = 0;
        navigator.wakeLock.request = async () => (held++, {release: () => held--});
    }""")
    assert stage.show(playing()).evaluate("held") == 1
    assert stage.show(called()).evaluate("held") == 0


def test_a_wake_lock_that_was_refused_or_taken_back_is_asked_for_at_the_next_gesture(staged):
    stage = staged()
    stage.page.evaluate("""() => {
        window.locks = [];
        navigator.wakeLock.request = async () => {
            if (!window.event?.isTrusted) throw new DOMException("Only within a gesture", "NotAllowedError");
            locks.push({release() {}});
            return locks.at(-1);
        };
    }""")
    page = stage.show(playing())
    assert page.evaluate("locks.length") == 0
    Mouse(page).play("stock")
    Mouse(page).play("stock")
    assert page.evaluate("locks.length") == 1
    page.evaluate("locks[0].onrelease()")
    Keys(page).play("stock")
    assert page.evaluate("locks.length") == 2


def test_preferences_follow_a_player_to_another_browser_and_stay_with_a_watcher(site, seated, visitor):
    player = Player(site.url)
    path = player.post("/play/friends/")
    page, watcher = seated(player, path), visitor(site.url + path)
    for each in (page, watcher):
        each.get_by_role("button", name="Menu").click()
    with page.expect_response("**/preferences/"):
        page.get_by_label("Theme").select_option("dark")
    watcher.get_by_label("Four-color suits").check()
    watcher.reload()
    expect(watcher.locator(".board")).to_contain_class("four-colour")
    expect(seated(player, path).locator("html")).to_have_attribute("data-theme", "dark")
