import asyncio
import signal

import pytest
from redis.exceptions import ResponseError

from games.live import redis_pipe
from games.live.redis_pipe import RedisPipe
from games.live.store import StoreUnavailable
from tests.harness.services import RedisServer


@pytest.fixture
def redis(tmp_path):
    server = RedisServer(tmp_path).start()
    yield server
    server.kill()


@pytest.fixture
async def pipe(redis):
    pipe = RedisPipe(redis.url)
    yield pipe
    await pipe.close()


async def test_each_caller_gets_its_own_answer_past_refusals_and_callers_who_gave_up(pipe):
    await pipe.call("PING")
    calls = [asyncio.create_task(pipe.call("NONSENSE" if n == 2 else "ECHO", n)) for n in range(5)]
    await asyncio.sleep(0)
    calls[1].cancel()
    answers = await asyncio.gather(*calls, return_exceptions=True)
    assert [answers[0], type(answers[2]), *answers[3:]] == [b"0", ResponseError, b"3", b"4"]


async def test_it_fails_while_redis_is_down_and_works_again_when_it_is_back(pipe, redis):
    await pipe.call("PING")
    redis.kill()
    for _ in range(2):
        with pytest.raises(StoreUnavailable):
            await pipe.call("PING")
    redis.start()
    assert await pipe.call("ECHO", "back") == b"back"


async def test_it_gives_up_on_a_redis_that_hangs_and_takes_no_late_answer_for_a_new_one(pipe, redis, monkeypatch):
    with monkeypatch.context() as hurry:
        await pipe.call("PING")
        hurry.setattr(redis_pipe, "TIMEOUT_S", 0.05)
        redis.process.send_signal(signal.SIGSTOP)
        with pytest.raises(StoreUnavailable, match="no answer"):
            await pipe.call("ECHO", "late")
    redis.process.send_signal(signal.SIGCONT)
    assert await pipe.call("ECHO", "new") == b"new"


async def test_it_logs_in_to_the_database_that_the_address_names(pipe, redis):
    await pipe.call("CONFIG", "SET", "requirepass", "s@fe")
    right, wrong = (RedisPipe(f"redis://:{password}@127.0.0.1:{redis.port}/3") for password in ("s%40fe", "guess"))
    assert b" db=3 " in await right.call("CLIENT", "INFO")
    await right.close()
    with pytest.raises(StoreUnavailable, match="WRONGPASS"):
        await wrong.call("PING")
