import asyncio
from contextlib import ExitStack

from nertz_site.serving import heap


async def test_garbage_is_collected_once_closed_sockets_outnumber_open_ones(monkeypatch):
    def come_and_go(sockets):
        for _ in range(sockets):
            with tidier.socket():
                pass
        return len(collections)

    tidier, collections = heap.Tidier(), []
    with monkeypatch.context() as patch, ExitStack() as staying:
        patch.setattr(asyncio.get_running_loop(), "call_later", lambda delay, collect: collections.append(collect))
        assert [come_and_go(99), come_and_go(1)] == [0, 1]
        for _ in range(500):
            staying.enter_context(tidier.socket())
        assert [come_and_go(499), come_and_go(1)] == [1, 2]
