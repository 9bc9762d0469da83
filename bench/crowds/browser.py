"""As much of a browser as a server can feel: cookies, cached files, the page's socket, and htmx's fetches."""

import asyncio
import json
import random
import re
import time
from collections.abc import Callable
from typing import Any, TypeVar
from urllib.parse import urljoin

from aiohttp import ClientSession, ClientWebSocketResponse, CookieJar, FormData, TCPConnector

from bench.crowds.markup import FOLLOWS, MOMENT, NEWS, Fragment, fragments_in

T = TypeVar("T")

FILES = re.compile(r'(?:src|href)="(/static/[^"]+)"')
IMPORTS = re.compile(r'^import .*?"(\.[^"]+)";', re.MULTILINE)
TOKEN = re.compile(r'"X-CSRFToken": "([^"]+)"')
HTMX = {"HX-Request": "true"}
CONNECTIONS = 6  # to one host


class Browser:
    def __init__(self, url: str, address: str, cookies: dict[str, str] | None = None) -> None:
        """`address` is the loopback address that it comes from, since the site limits what one address may do."""
        connector = TCPConnector(limit=CONNECTIONS + 1, local_addr=(address, 0))
        self._http = ClientSession(url, connector=connector, cookie_jar=CookieJar(unsafe=True), cookies=cookies)
        self._url = url
        self.files: dict[str, int] = {}  # and the bytes that each took
        self._fragments: list[Fragment] = []
        self._moment: list[str] = []
        self._delayed: dict[str, asyncio.TimerHandle] = {}
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._again: set[str] = set()
        self._socket: ClientWebSocketResponse | None = None
        self._was_dropped = False  # on an earlier page
        self._changed = asyncio.Event()
        self.path = self.html = ""
        self.table: dict[str, Any] = {}  # as of its last update
        self.heard: list[tuple[float, str]] = []  # news and fragments, with when they came
        self.seated = False
        self.failures = 0  # of fetches in the background

    @property
    def dropped(self) -> bool:
        return self._was_dropped or (self._socket is not None and self._socket.closed)

    @property
    def _token(self) -> dict[str, str]:
        return {"X-CSRFToken": TOKEN.findall(self.html)[0]}

    async def get(self, path: str) -> None:
        async with self._http.get(path, raise_for_status=True) as response:
            self.path, self.html = response.url.path, await response.text()

    async def post(self, path: str, file: tuple[str, bytes] | None = None, **fields: str) -> None:
        """Sends a form, and follows where it leads."""
        form = FormData(fields)
        if file:
            form.add_field(file[0], file[1], filename="file.json")
        async with self._http.post(path, data=form, headers=self._token, raise_for_status=True) as response:
            self.path, self.html = response.url.path, await response.text()

    async def send(self, path: str, **fields: str) -> None:
        """Sends a form as htmx does, and stays on the page."""
        async with self._http.post(path, data=fields, headers=self._token | HTMX, raise_for_status=True) as response:
            await response.read()

    async def load_files(self) -> None:
        """The page's styles, scripts and pictures, and what they import, unless it has them."""

        async def load(path: str) -> None:
            if path not in self.files:
                self.files[path] = 0
                async with self._http.get(path, raise_for_status=True) as response:
                    self.files[path] = response.content_length or 0
                    imports = IMPORTS.findall(await response.text(errors="replace"))
                await asyncio.gather(*(load(urljoin(path, name)) for name in imports))

        await asyncio.gather(*map(load, FILES.findall(self.html)))

    async def go_live(self) -> None:
        """Opens the page's socket, and returns once it has spoken. From then on the page fetches what it is told to."""
        await self._stop()
        self._fragments, self._moment = fragments_in(self.html), MOMENT.findall(self.html)
        if "/t/" in self.path:
            self._socket = await self._http.ws_connect(self.path.replace("/t/", "/ws/t/"))
        else:
            self._socket = await self._http.ws_connect(NEWS.findall(self.html)[0])
            lobby, follows = 1 if "data-lobby-page" in self.html else None, FOLLOWS.search(self.html)
            await self._socket.send_json({"lobby": lobby, "follows": follows and follows[1]})
        self._trigger("load")
        await self._hear(self._socket, await self._socket.receive_str())
        self._tasks["socket"] = asyncio.create_task(self._listen(self._socket))

    async def follow(self, path: str) -> None:
        """Follows a link. The old page lives until the new one has come."""
        await self.get(path)
        await self._stop()
        await self.load_files()
        await self.go_live()

    async def press_ready(self) -> None:
        assert self._socket
        await self._socket.send_json({"type": "ready", "n": 1, "round": self.table["round"]})

    async def until(self, condition: Callable[[], T | None]) -> T:
        """The first true value of the condition, which is tried whenever the page has heard something."""
        while not (value := condition()):
            self._changed.clear()
            await self._changed.wait()
        return value

    async def close(self) -> None:
        await self._stop()
        await self._http.close()

    async def _stop(self) -> None:
        for pending in (*self._tasks.values(), *self._delayed.values()):
            pending.cancel()
        self._tasks, self._delayed, self._again = {}, {}, set()
        self._was_dropped = self.dropped
        socket, self._socket = self._socket, None
        if socket:
            await socket.close()

    async def _listen(self, socket: ClientWebSocketResponse) -> None:
        async for message in socket:
            await self._hear(socket, message.data)

    async def _hear(self, socket: ClientWebSocketResponse, text: str) -> None:
        frame = json.loads(text)
        if frame.get("type") == "beat":
            await socket.send_json({"type": "ack", "beat": frame["beat"]})
        elif "table" in frame:
            self.table = frame["table"]
            if frame["type"] == "snapshot":
                self.seated = any(seat["user"] == frame["user"] is not None for seat in self.table["seats"])
            self._trigger("nertz:table")
        elif "lines" in frame or "parts" in frame:
            self.heard.append((time.monotonic(), text))
            if (moment := MOMENT.findall("".join(frame.get("parts", {}).values()))) and moment != self._moment:
                self._moment = moment
                self._trigger("nertz:moment")
        elif "topic" in frame:
            self._trigger(f"nertz:{frame['topic']}")
        self._changed.set()

    def _trigger(self, event: str) -> None:
        for fragment in self._fragments:
            if event in fragment.delays_s and self._is_in_sight(fragment, event):
                self._refresh_later(fragment.path, fragment.delays_s[event])

    def _is_in_sight(self, fragment: Fragment, event: str) -> bool:
        """The table's scripts hold back the fetches of parts that are not."""
        if "event-waiting" in fragment.classes:
            return self.table.get("phase") == "waiting"
        return event not in ("nertz:table", "nertz:result") or "room-live" in fragment.classes

    def _refresh_later(self, path: str, delay_s: float) -> None:
        """As in htmx, a delay starts over with each trigger."""
        if earlier := self._delayed.get(path):
            earlier.cancel()
        self._delayed[path] = asyncio.get_running_loop().call_later(delay_s, self._refresh, path)

    def _refresh(self, path: str) -> None:
        self._again.add(path)
        if path not in self._tasks:
            self._tasks[path] = asyncio.create_task(self._fetch(path))

    async def _fetch(self, path: str) -> None:
        """As htmx does: one request at a time, and one more if it was triggered meanwhile."""
        while path in self._again:
            self._again.remove(path)
            async with self._http.get(path, headers=HTMX | {"HX-Current-URL": self._url + self.path}) as response:
                text = await response.text()
            self.heard.append((time.monotonic(), text))
            self.failures += not response.ok
            if response.status == 503:  # as the site's forms.js does
                self._refresh_later(path, int(response.headers["Retry-After"]) * random.uniform(1, 2))
            self._changed.set()
        del self._tasks[path]
