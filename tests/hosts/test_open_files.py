import sys
from contextlib import AsyncExitStack

import pytest
from websockets import ConnectionClosed

from games.live.protocol import CloseCode
from tests.harness.player import Player

FEW_FILES = """
import resource
from nertz_site.cli import main

resource.setrlimit(resource.RLIMIT_NOFILE, (64, 128))
main()
"""


async def test_the_limit_is_raised_and_the_site_is_full_before_it_runs_out_of_files(new_site):
    site = new_site(nertz=(sys.executable, "-c", FEW_FILES)).start()
    assert "only 128 files, so the site is full at 32 sockets" in site.log
    host = Player(site.url)
    table = host.post("/play/friends/")
    async with AsyncExitStack() as sockets:
        for _ in range(32):
            await sockets.enter_async_context(Player(site.url).at(table))
        for _ in range(128):
            with pytest.raises(ConnectionClosed) as closed:
                await sockets.enter_async_context(Player(site.url).at(table))
            assert closed.value.rcvd.code == CloseCode.FULL
        assert "Play now" in host.get("/")
