import time

from games.engine.record import read_record
from tests.games.challenges.sites import TERMS, stack
from tests.harness.player import Player
from tests.harness.waiting import eventually

SECONDS = 10


async def test_a_round_whose_deadline_passed_during_an_outage_is_played_out(new_site):
    site = new_site("standalone")
    site.start()
    player = Player(site.url)
    challenge = player.post("/challenges/new/", **TERMS)
    stack(site, challenge, SECONDS)
    deadline = time.time() + SECONDS
    table = player.post(f"{challenge}play/")
    async with player.at(table) as tab:
        await tab.phase("playing")
        await tab.move("play", card="AS", to="f")
        site.kill()
    await eventually(lambda: time.time() > deadline)
    site.restart()

    assert "finish your round" in player.get(challenge)
    async with player.at(table) as tab:
        await tab.phase("playing")
        for card in ("2S", "3S", "4S", "5S"):
            await tab.move("play", card=card, to="f")
        await tab.move("call")
    await eventually(lambda: "Final standings" in player.get(challenge))
    assert "You scored 5" in player.get(challenge)
    assert player.get("/inbox/").count("The results are in") == 1
    first, second, *_ = read_record(player.record(table)).rounds[0].events
    assert second.t - first.t < SECONDS * 500, "the time that the site was down is not the player's"
