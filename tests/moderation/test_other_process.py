"""With Redis and PostgreSQL, what is decided on one web process reaches the sockets on another."""

import asyncio
import json

import pytest
from websockets import ConnectionClosed

from games.consumers.patrol import RECHECK_S
from games.live.protocol import CloseCode
from tests.harness.player import Player

SET_UP = """
    import json
    from django.test import Client
    from accounts.models import User
    from clubs.members import admit, found
    from clubs.models import Club
    from clubs.scope import club_scope
    from games.bots.profile import Profile
    from games.services.casual import CASUAL
    from games.services.tables import Setup, open_table

    users = [User.objects.create_user(f"Faraway {name}") for name in ("Olga", "Troy", "Mia")]
    with club_scope(club := found(Club(name="Faraway Club"), users[0])):
        for user in users[1:]:
            admit(club, user)
        table = open_table(club, CASUAL, users[1:], Setup(bots=[Profile(1)], auto_start=True))
    clients = [Client() for _ in users]
    for client, user in zip(clients, users):
        client.force_login(user)
    urls = [table.url, club.url("mod_player", users[1].pk), club.url("club_close")]
    print(json.dumps([urls, [client.session.session_key for client in clients]]))
"""


async def close_code(tab):
    """Sooner than the patrol would find the socket by itself."""
    with pytest.raises(ConnectionClosed) as closed:
        async with asyncio.timeout(RECHECK_S / 3):
            await tab.until(lambda: False)
    return closed.value.rcvd.code


async def test_a_ban_and_a_clubs_closing_reach_sockets_on_another_web_process(full_site):
    (table, troys_page, close_club), sessions = json.loads(full_site.shell(SET_UP))
    here, there = full_site.urls
    owner = Player(here, session=sessions[0])
    async with (
        Player(there, session=sessions[1]).at(table) as troy,
        Player(there, session=sessions[2]).at(table) as mia,
    ):
        await mia.phase("playing")
        await asyncio.to_thread(owner.post, troys_page, kind="ban", ground="spam", lasts="24")
        assert await close_code(troy) == CloseCode.FORBIDDEN
        await mia.until(lambda: mia.table["seats"][0]["bot"])
        assert (await mia.move("flip"))["type"] == "move"

        await asyncio.to_thread(owner.post, close_club)
        assert await close_code(mia) == CloseCode.FORBIDDEN
    async with Player(there, session=sessions[2]).at(table) as watcher:
        await watcher.phase("finished")
        assert watcher.table["ending"] == "closed"
