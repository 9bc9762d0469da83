"""A phone set to Spanish, at one table with a player in English."""

import json

from playwright.sync_api import expect

from tests.browser.table.hands import Keys, Touch, expect_cards, expect_phase
from tests.browser.table.stage import CONNECTION, ME, crowded, renamed, view
from tests.browser.table.test_play import ROUND, play
from tests.harness.player import Player, match_page
from tests.harness.tables import deck

SPANISH_PHONE = {"phone": True, "locale": "es-MX", "viewport": {"width": 360, "height": 640}}
OPEN_A_ROOM = """
    import json
    from django.test import Client
    from accounts.models import User
    from clubs.models import DEFAULT_SLUG, Club
    from clubs.scope import club_scope
    from games.engine.rules import Rules
    from games.kinds import KINDS
    from games.services.tables import Setup, open_table

    host, client = User.objects.create_user("Hal", is_guest=True), Client()
    client.force_login(host)
    setup = Setup(rules=Rules(nertz_size=5, max_rounds=2), size=2, decks={})
    with club_scope(club := Club.objects.get(slug=DEFAULT_SLUG)):
        table = open_table(club, KINDS["casual"], [host], setup)
        print(json.dumps([client.session.session_key, table.room.url]))
"""
# Each visible text that runs out of the screen, out of its button, or out of a box that hides the rest.
# A phone's innerWidth grows with a page that is too wide, so the screen is measured by clientWidth.
CUT_OFF = """() => {
    const { clientWidth, scrollWidth } = document.documentElement;
    const found = [], texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), range = new Range();
    while (texts.nextNode()) {
        const { currentNode: text, currentNode: { parentElement: parent } } = texts;
        const visible = parent.checkVisibility({ visibilityProperty: true }) && !parent.closest(".visually-hidden");
        if (!visible || !text.data.trim() || parent.closest("[data-part=name]")) continue;
        range.selectNode(text);
        const { left, right } = range.getBoundingClientRect();
        let cut = left < -1 || right > clientWidth + 1;
        for (let box = parent; box; box = box.parentElement) {
            const edges = box.getBoundingClientRect();
            const confines = box.matches("button, .button, th, td") || getComputedStyle(box).overflowX !== "visible";
            cut ||= confines && (left < edges.left - 1 || right > edges.right + 1);
        }
        if (cut) found.push(text.data.trim());
    }
    return scrollWidth > clientWidth ? ["the page", ...found] : found;
}"""
# A headline comes in larger than the screen.
FINISH_ANIMATIONS = """document.getAnimations()
    .filter(({ effect }) => effect.getComputedTiming().endTime < 1000).forEach((animation) => animation.finish())"""


def assert_nothing_is_cut_off(page):
    page.evaluate(FINISH_ANIMATIONS)
    assert page.evaluate(CUT_OFF) == []


def win_the_round(page):
    expect_phase(page, "playing")
    for uncovered in ("2S", "3S", "4S", "5S", ""):
        Touch(page).play("nertz")
        expect_cards(page, nertz=uncovered)
    assert_nothing_is_cut_off(page)
    Touch(page).play("nertz")


def test_a_match_from_an_invitation_to_the_final_scores_in_each_players_language(site, seated, visitor):
    deal = [deck(), deck("5S", "4S", "3S", "2S", "AS")]
    session, invitation = json.loads(site.shell(OPEN_A_ROOM.format([deal, deal])))
    host = seated(Player(site.url, session=session), invitation)
    friend = visitor(site.url + invitation, **SPANISH_PHONE)
    expect(friend.locator("html")).to_have_attribute("lang", "es")
    friend.get_by_label("Tu nombre").fill("Inés")
    expect(friend.locator(".room-seats")).to_contain_text("5 cartas en la pila de nertz")
    assert_nothing_is_cut_off(friend)
    friend.locator(".room-join .hot").tap()
    expect(host.locator(".room-seats")).to_contain_text("Inés")
    expect(host.locator(".room-seats")).to_contain_text("5 cards in the nertz pile")
    expect(friend.locator(".room-seats[data-inviting]")).to_be_visible()
    assert_nothing_is_cut_off(friend)

    for page in (host, friend):
        page.get_by_role("button", name="Chat", exact=True).click()
        expect(page.locator(".chat-log[data-may-speak]")).to_be_visible()
    friend.get_by_role("button", name="¡Hola!").tap()
    host.get_by_role("button", name="Good luck!").click()
    expect(host.locator(".chat-log bdi")).to_have_text(["Hello!", "Good luck!"])
    expect(friend.locator(".chat-log bdi")).to_have_text(["¡Hola!", "¡Suerte!"])
    assert_nothing_is_cut_off(friend)
    friend.get_by_role("button", name="Cerrar el chat").tap()
    host.get_by_role("button", name="Close the chat").click()

    host.get_by_role("button", name="Start", exact=True).click()
    expect_phase(friend, "countdown")
    expect(friend.locator("[data-part=rules-line]")).to_contain_text("5 cartas en la pila de nertz")
    assert_nothing_is_cut_off(friend)
    expect(friend.get_by_role("button", name="Tu pila de nertz, 5 cartas, as de picas")).to_be_visible()
    win_the_round(friend)
    expect(friend.get_by_text("Cantaste Nertz en la ronda 1.")).to_be_visible()
    expect(host.get_by_text("Inés called Nertz in round 1.")).to_be_visible()
    expect(friend.locator("#room-sit-out")).to_be_visible()
    assert_nothing_is_cut_off(friend)

    friend.get_by_role("button", name="Menú").tap()
    assert_nothing_is_cut_off(friend)
    friend.get_by_role("link", name="Salir de la mesa").last.tap()
    expect(friend.get_by_text("Un bot jugará en tu asiento.")).to_be_visible()
    assert_nothing_is_cut_off(friend)
    friend.get_by_role("button", name="Quedarme").tap()

    friend.get_by_role("button", name="Listo").tap()
    Keys(host).ready()
    win_the_round(friend)
    expect(friend.get_by_role("heading", name="¡Ganaste!")).to_be_visible()
    expect(host.get_by_role("heading", name="Inés wins!")).to_be_visible()
    expect(friend.get_by_role("link", name="Ver la partida")).to_be_visible()
    assert_nothing_is_cut_off(friend)

    replay = friend.context.new_page()
    replay.goto(match_page(friend.url) + "1/replay/")
    expect(replay.get_by_role("button", name="Copiar enlace")).to_be_visible()
    assert_nothing_is_cut_off(replay)
    replay.close()

    friend.get_by_role("button", name="Menú").tap()
    friend.get_by_role("button", name="English").tap()
    expect(friend.get_by_role("heading", name="You win!")).to_be_visible()


def test_the_tightest_places_fit_in_spanish(staged):
    stage = staged(**SPANISH_PHONE)
    table = view(renamed(crowded(4), "Robin", "Ada", "Pip the Panda", "Mo the Penguin"))
    table["seats"][0]["total"] = -26
    table["jam"] = {"may_vote": [0, 1], "votes": [1], "warning_ms": None, "jams": 0}
    stage.event(type="snapshot", user=ME, connection=CONNECTION, table=table)
    page = stage.page
    expect(page.locator(".seat[title='Pip el Panda']")).to_be_visible()
    assert_nothing_is_cut_off(page)

    score = {"played": 25, "left": 13, "bonus": 15, "points": 14}
    table |= {"phase": "scores", "results": [{"end": "called", "caller": 2, "scores": [score] * 4}]}
    stage.event(type="update", cause="moved", table=table)
    expect(page.get_by_text("Pip el Panda cantó Nertz")).to_be_visible()
    assert_nothing_is_cut_off(page)

    page.get_by_role("button", name="Listo").evaluate("(button) => (button.textContent = 'Listo'.repeat(20))")
    assert page.evaluate(CUT_OFF), "the check notices text that does not fit"


def test_each_step_of_the_guided_round_fits_in_spanish(site, seated):
    player = Player(site.url)
    page = seated(player, player.post("/lesson/"), **SPANISH_PHONE)
    coach = page.get_by_role("region", name="Ronda guiada")
    for step, move in enumerate(ROUND, 1):
        expect(coach).to_contain_text(f"{step} de 10")
        assert coach.get_by_role("status").bounding_box()["height"] < coach.bounding_box()["height"] - 4, step
        play(Touch(page), [move])
    expect(page.get_by_role("button", name="Jugar de verdad")).to_be_visible()
    assert_nothing_is_cut_off(page)

    page.goto(site.url + "/rules/")
    page.locator("main").evaluate("(main) => (main.style.width = '420px')")
    assert "the page" in page.evaluate(CUT_OFF), "the check notices a page that is too wide"
