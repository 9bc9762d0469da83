from playwright.sync_api import expect

from tests.browser.table.hands import Mouse, assert_accessible, expect_cards, expect_phase
from tests.games.challenges.sites import stack


def play_cards(page, *uncovered):
    for card in uncovered:
        Mouse(page).play("nertz")
        expect_cards(page, nertz=card)


def standings(page):
    expect(page.get_by_role("heading", name="Final standings")).to_be_visible()
    return [row.split() for row in page.locator(".standings tbody tr").all_inner_texts()]


def test_a_friend_plays_later_against_the_ghost_and_both_reach_the_same_standings(site, visitor):
    first = visitor(f"{site.url}/challenges/new/")
    for label, choice in {"Rounds": "1", "Bots": "1", "Bot level": "1"}.items():
        first.get_by_label(label, exact=True).select_option(choice)
    first.get_by_text("Change a rule").click()
    first.get_by_label("Cards in the nertz pile").fill("5")
    first.get_by_role("button", name="Create the challenge").click()
    link = first.get_by_label("Send this link").input_value()
    name = first.locator(".standings tbody th").inner_text().strip()
    stack(site, link)
    first.get_by_role("button", name="Play the challenge").click()
    expect_phase(first, "playing")
    play_cards(first, "2S", "3S", "4S", "5S", "")
    Mouse(first).play("nertz")
    expect(first.get_by_text("the score to beat")).to_be_visible()
    first.get_by_role("link", name="Standings").click()

    second = visitor(link, phone=True)
    expect(second.get_by_role("heading", name="Can you beat 5?")).to_be_visible()
    second.get_by_label("Your name").fill("Latecomer")
    second.get_by_role("button", name="Play the challenge").click()
    ghost = second.get_by_role("list", name="Ghosts").get_by_role("listitem")
    expect(ghost).to_have_text(f"{name}5 left−10 pts")
    expect_phase(second, "playing")
    play_cards(second, "2S", "3S")
    expect(ghost).to_have_text(f"{name}Nertz!5 pts")

    # Another tab takes the same attempt over, as it stands.
    table, tab = second.url, second.context.new_page()
    tab.goto(link)
    tab.get_by_role("button", name="Continue").click()
    expect(tab).to_have_url(table)
    expect(second.get_by_role("button", name="Take it back")).to_be_visible()
    expect_phase(tab, "playing")
    play_cards(tab, "4S", "5S", "")
    Mouse(tab).play("nertz")
    expect(tab.get_by_text("2nd of 2 so far")).to_be_visible()
    tab.get_by_role("link", name="Home").last.click()

    first.once("dialog", lambda question: question.accept())
    first.get_by_role("button", name="Everybody has played").click()
    tab.get_by_role("link", name="Inbox, 1 unread").click()
    tab.get_by_role("link", name=f"The results are in for {name}’s challenge").click()
    rows = standings(first)
    assert rows == standings(tab)
    assert [(row[0], row[1], row[-2]) for row in rows] == [("1", name.split()[0], "5"), ("2", "Latecomer", "5")]
    assert_accessible(tab)
    tab.get_by_role("link", name=f"Replay {name}’s round 1").click()
    assert tab.url.endswith("/1/replay/")
