from playwright.sync_api import expect

from tests.browser.table.hands import expect_cards, expect_phase, pile, sign_in
from tests.harness.tables import deck, stacked_tables

RUNS_OUT, STUCK = deck("5S", "4S", "3S", "2S", "AS"), deck("KS", "KH", "KD", "KC", "QS")


def test_a_ranked_leaver_reads_the_cost_and_the_one_who_stays_is_told_and_wins(site, visitor):
    rules = {"nertz_size": 5, "max_rounds": 1}
    players, [table] = stacked_tables(site, rules, [[RUNS_OUT, STUCK]], kind="ranked")
    leader, other = pages = [visitor(site.url, phone=True) for _ in players]
    for page, player in zip(pages, players, strict=True):
        sign_in(page, player)
        page.goto(site.url + table)
    for page in pages:
        page.get_by_role("button", name="Ready", exact=True).click()
    for page in pages:
        expect_phase(page, "playing")
        page.keyboard.press("Space")
        expect(pile(page, "waste")).to_have_attribute("data-count", "3")
    for next_card in ("2S", "3S", "4S", "5S"):
        leader.keyboard.press("q")
        expect_cards(leader, nertz=next_card)

    leader.get_by_role("button", name="Menu").click()
    leader.get_by_role("dialog").get_by_role("link", name="Leave").click()
    expect(leader.get_by_text("If you don’t, you are placed last")).to_be_visible()
    leader.get_by_role("button", name="Leave", exact=True).click()
    expect(other.get_by_text("is gone, and a bot is playing their seat")).to_contain_text("you win")

    expect(other.get_by_role("heading", name="You win!")).to_be_visible(timeout=60_000)
    expect(other.get_by_text("Whoever left is placed behind those who stayed.")).to_be_visible()
    expect(other.get_by_role("table", name="Rating changes")).to_contain_text("+111")
    other.get_by_role("link", name="Match page").click()
    expect(other.locator("tr.mine")).to_contain_text("Won")
