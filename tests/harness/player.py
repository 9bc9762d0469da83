"""A player without a browser: real HTTP, a real socket, and legal moves chosen from the public view."""

import asyncio
import itertools
import json
import re
from contextlib import asynccontextmanager, suppress
from http.cookiejar import Cookie, CookieJar
from urllib.parse import urlencode, urlsplit
from urllib.request import HTTPCookieProcessor, HTTPSHandler, ProxyHandler, Request, build_opener

from websockets import ConnectionClosed
from websockets.asyncio.client import connect

from games.engine.cards import builds_on, follows
from games.live.protocol import COMMANDS_A_SECOND

SHORT_MATCH = {"nertz_size": 5, "work_piles": 6, "flip": 1, "max_rounds": 1, "pace_ms": 100}
PATIENCE_SECONDS = 60


class Player:
    """One person's cookies. `url` is the web process that they use; `tls` trusts its certificate."""

    def __init__(self, url, tls=None, session=None):
        self.url, self.tls = url, tls
        self.jar = CookieJar()
        if session:
            self.jar.set_cookie(session_cookie(urlsplit(url).hostname, session))
        self.opener = build_opener(ProxyHandler({}), HTTPSHandler(context=tls), HTTPCookieProcessor(self.jar))

    @property
    def cookies(self):
        return {cookie.name: cookie.value for cookie in self.jar}

    @property
    def session(self):
        """Its key. Each site names its cookie differently, and all of them read one called "sessionid" too."""
        own = (value for name, value in self.cookies.items() if re.fullmatch(r"nertz_session_[0-9a-f]+", name))
        return next(own, self.cookies.get("sessionid"))

    def request(self, path, data=None, headers=None):
        """Follows redirects, and returns the last path with its text."""
        with self.opener.open(Request(self.url + path, data, headers or {}), timeout=PATIENCE_SECONDS) as response:
            return urlsplit(response.url).path, response.read().decode()

    def get(self, path, headers=None):
        return self.request(path, headers=headers)[1]

    def post(self, path, **form):
        """Presses a button, and returns the path that it leads to."""
        if "csrftoken" not in self.cookies:
            self.get("/")
        headers = {"X-CSRFToken": self.cookies["csrftoken"], "Origin": self.url}
        return self.request(path, urlencode(form).encode(), headers)[0]

    def record(self, table):
        return self.get(f"{match_page(table)}record.json").encode()

    @asynccontextmanager
    async def at(self, table, origin=None):
        """Opens the socket of the table whose page is at this path."""
        address = self.url.replace("http", "ws", 1) + table.replace("/t/", "/ws/t/")
        cookie = {"Cookie": "; ".join(f"{name}={value}" for name, value in self.cookies.items())}
        options = {"origin": origin or self.url, "additional_headers": cookie, "ssl": self.tls, "proxy": None}
        async with connect(address, open_timeout=PATIENCE_SECONDS, ping_interval=None, **options) as socket:
            tab = Tab(socket)
            try:
                await tab.until(lambda: tab.table)
                yield tab
            finally:
                await socket.close()
                await tab.reader


def session_cookie(host, key):
    return Cookie(0, "sessionid", key, None, False, host, False, False, "/", True, False, None, True, None, None, {})


def match_page(table):
    return table.replace("/t/", "/m/")


class Tab:
    """An open socket. It keeps every frame, and the table as the frames describe it."""

    def __init__(self, socket):
        self.socket = socket
        self.frames = []
        self.table = self.seq = self.user = None
        self.numbers = itertools.count(1)
        self.changed = asyncio.Event()
        self.reader = asyncio.create_task(self.read())

    @property
    def place(self):
        """The seat, and which of its people."""
        seats = enumerate(seat["pair"] or [seat] for seat in self.table["seats"])
        return next((at, by) for at, people in seats for by, one in enumerate(people) if one["user"] == self.user)

    @property
    def seat(self):
        return self.place[0]

    @property
    def hand(self):
        return self.table["hands"][self.seat]

    @property
    def cards(self):
        return self.table["hands"], self.table["foundations"]

    async def read(self):
        try:
            with suppress(ConnectionClosed):
                async for text in self.socket:
                    self.frames.append(frame := json.loads(text))
                    if frame["type"] == "beat":
                        await self.socket.send(json.dumps({"type": "ack", "beat": frame["beat"]}))
                    elif "seq" in frame:
                        self.apply(frame)
                    self.changed.set()
        finally:
            self.changed.set()

    def apply(self, frame):
        if frame["type"] == "snapshot":
            self.user = frame["user"]
        elif self.table is None:
            return
        else:
            assert frame["seq"] == self.seq + 1, f"After event {self.seq} came {frame}"
        self.seq = frame["seq"]
        if "table" in frame:
            self.table = json.loads(json.dumps(frame["table"]))  # a copy, since moves change it
        elif frame["type"] == "move":
            self.table["hands"][frame["seat"]] = frame["hand"]
            if (pile := frame.get("pile")) is not None:
                self.table["foundations"][pile : pile + 1] = [{"top": frame["card"], "seat": frame["seat"]}]

    async def until(self, condition):
        """Returns the first true value of `condition()`; raises ConnectionClosed if the socket closes first."""
        async with asyncio.timeout(PATIENCE_SECONDS):
            while not (value := condition()):
                if self.reader.done():
                    self.reader.result()
                    await self.socket.recv()
                self.changed.clear()
                await self.changed.wait()
        return value

    async def phase(self, *names):
        await self.until(lambda: self.table["phase"] in names)

    async def send(self, type, **fields):
        number = next(self.numbers)
        await self.socket.send(json.dumps({"type": type, "n": number, "round": self.table["round"], **fields}))
        return number

    async def move(self, type, **fields):
        """Returns the answer: the move, its refusal, or the table after a move that ended the round."""
        seen, number = len(self.frames), await self.send(type, **fields)

        def is_answer(frame):
            if frame["type"] == "update":
                return frame["table"]["phase"] != "playing"
            is_own = "seat" not in frame or (frame["seat"], frame.get("by", 0)) == self.place
            return frame.get("n") == number and is_own

        return await self.until(lambda: next(filter(is_answer, self.frames[seen:]), None))

    def choose(self):
        hand = self.hand
        if not hand["nertz"]:
            return {"type": "call"}
        for card in [hand["top"], *(pile[-1] for pile in hand["work"] if pile), *hand["waste"][-1:]]:
            if card[0] == "A" or any(follows(card, pile["top"]) for pile in self.table["foundations"]):
                return {"type": "play", "card": card, "to": "f"}
        for index, pile in enumerate(hand["work"]):
            if not pile or builds_on(hand["top"], pile[-1]):
                return {"type": "play", "card": hand["top"], "to": f"w{index}"}
        return {"type": "flip"}

    async def play_round(self):
        await self.phase("playing", "scores", "finished")
        while self.table["phase"] == "playing":
            await asyncio.gather(self.move(**self.choose()), asyncio.sleep(1 / COMMANDS_A_SECOND))

    async def play_match(self):
        while self.table["phase"] != "finished":
            if self.table["phase"] == "scores":
                await self.send("ready")
                await self.until(lambda: self.table["phase"] != "scores")
            await self.play_round()
