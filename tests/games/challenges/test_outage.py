import time

from games.engine.record import read_record
from tests.games.challenges.sites import TERMS, stack
from tests.harness.player import Player
from tests.harness.waiting import eventually

SECONDS = 10


async def test_a_deadline_that_passed_during_an_outage_scores_the_round_as_it_stood(new_site):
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

    await eventually(lambda: "Final standings" in player.get(challenge))
    assert "You scored −7" in player.get(challenge)
    assert player.get("/inbox/").count("The result is in") == 1
    *_, last_move, end = read_record(player.record(table)).rounds[0].events
    assert (end.do, end.t) == ("stall", last_move.t), "the time that the site was down is not the player's"
