"""Redis over TLS with a restricted user, PostgreSQL behind pgbouncer, and a mail server that asks for a log-in."""

import asyncio
import json
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from urllib.error import HTTPError
from urllib.request import Request

import psycopg
import pytest

from games.live.store import group_of
from tests.accounts.steps import PASSWORD, link_in
from tests.faults.live_match import live_match
from tests.harness.player import Player
from tests.harness.waiting import eventually, wait_until

pytestmark = pytest.mark.slow

REGISTERED_SESSIONS = """
    from django.test import Client
    from accounts.models import User

    for name in "Ida Jon Kim Lou Max Ned Ora Pam".split():
        client = Client()
        client.force_login(User.objects.create_user(name))
        print(client.session.session_key)
"""


def health(url):
    try:
        return 200, json.loads(Player(url).get("/healthz"))
    except HTTPError as error:
        with error:
            return error.code, json.load(error)


def test_no_lock_is_left_behind_the_pooler_to_hang_the_next_start(hosted):
    with psycopg.connect(hosted.direct_database_url) as database:
        assert not database.execute("SELECT 1 FROM pg_locks WHERE locktype = 'advisory'").fetchall()


def test_mail_goes_through_redis_over_tls_and_out_over_starttls_from_the_sites_domain(hosted):
    details = {"username": "Zoe", "email": "zoe@example.org", "password1": PASSWORD, "password2": PASSWORD}
    Player(hosted.url).post("/accounts/signup/", **details)
    [mail] = wait_until(lambda: hosted.mailbox)
    assert (mail["From"], mail["To"]) == ("Nertz <nertz@nertz.example.org>", "zoe@example.org")
    assert "/confirm-email/" in link_in(mail.get_content())


def test_forty_people_open_tables_within_thirty_redis_connections(hosted):
    with ThreadPoolExecutor(10) as threads:
        tables = set(threads.map(lambda url: Player(url).post("/play/friends/"), hosted.urls * 20))
    assert len(tables) == 40
    assert hosted.redis.primary.call("INFO")["rejected_connections"] == 0


async def test_eight_who_queue_through_two_processes_get_two_tables_and_one_seat_each(hosted):
    sessions = hosted.shell(REGISTERED_SESSIONS).split()
    players = [Player(url, session=key) for url, key in zip(hosted.urls * 4, sessions, strict=True)]

    def table_after_polling(player):
        headers = {"X-CSRFToken": player.cookies["csrftoken"], "Origin": player.url}
        with player.opener.open(Request(f"{player.url}/ranked/poll/", b"", headers)) as response:
            return response.headers["HX-Redirect"]

    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda player: player.get("/ranked/"), players))  # first, so that they join within a moment
        list(threads.map(lambda player: player.post("/ranked/join/"), players))
        tables = list(threads.map(lambda player: wait_until(lambda: table_after_polling(player)), players))
    assert sorted(Counter(tables).values()) == [4, 4]

    seated, present = {}, defaultdict(set)
    for player, table in zip(players, tables, strict=True):
        async with player.at(table) as tab:
            seated[table] = {seat["user"] for seat in tab.table["seats"]}
            present[table].add(tab.user)
    assert seated == present


async def test_a_socket_outlives_the_idle_time_out_of_redis(hosted):
    ann, bob = map(Player, hosted.urls)
    table, primary = ann.post("/play/friends/"), hosted.redis.primary
    subscribers_lost = hosted.log.count("channels_redis")
    async with ann.at(table) as tab:

        def connections():
            return {line.split()[0] for line in primary.call("CLIENT", "LIST").splitlines() if "user=site" in line}

        before = connections()
        with hosted.redis.configured("timeout", 2):
            await eventually(lambda: before - connections(), what="Redis to close idle connections")
            beats = sum(frame["type"] == "beat" for frame in tab.frames)
            await tab.until(lambda: sum(frame["type"] == "beat" for frame in tab.frames) >= beats + 3)
        await asyncio.to_thread(bob.post, f"{table}sit/")
        await tab.until(lambda: len(tab.table["seats"]) == 2)
        assert (await asyncio.to_thread(ann.post, "/play/friends/")).startswith("/t/")
    assert hosted.log.count("channels_redis") == subscribers_lost


def test_a_redis_that_is_out_of_memory_fails_the_health_check_and_is_logged(hosted):
    with hosted.redis.configured("maxmemory", 1):
        status, parts = health(hosted.url)
        assert (status, parts["store"]) == (503, False)
    assert "Moves cannot be saved" in hosted.log
    assert health(hosted.url)[0] == 200


async def test_a_match_goes_on_through_a_failover_and_every_connection_follows(hosted):
    processes = [server.children for server in hosted.servers]
    async with live_match(hosted) as match:
        await asyncio.to_thread(hosted.redis.fail_over)
        await match.flowing()
        primary = hosted.redis.primary
        await eventually(lambda: not hosted.redis.replica.call("PUBSUB", "CHANNELS", "nertz*"))
        table_group = f"nertz__group__{group_of(match.table.split('/')[2])}"
        await eventually(lambda: primary.call("PUBSUB", "NUMSUB", table_group)[1] == 3, what="each process to listen")
        for url in hosted.urls:
            assert (await asyncio.to_thread(Player(url).post, "/play/friends/")).startswith("/t/")
        assert not await match.finish()
        assert [len(person.tabs) for person in match.people] == [1, 1]
    assert "Moves cannot be saved" in hosted.log
    assert [server.children for server in hosted.servers] == processes
