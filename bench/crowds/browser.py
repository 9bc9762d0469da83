"""As much of a browser as a server can feel: cookies, cached files, the page's socket, and htmx's fetches."""

import asyncio
import json
import re
import time
from html import unescape
from urllib.parse import urljoin

from aiohttp import ClientSession, ClientWebSocketResponse, CookieJar, FormData, TCPConnector

FILES = re.compile(r'(?:src|href)="(/static/[^"]+)"')
IMPORTS = re.compile(r'^import .*?"(\.[^"]+)";', re.MULTILINE)
FRAGMENTS = re.compile(r'(class="room-live" )?hx-get="([^"]+)" hx-trigger="([^"]+)"')
TOKEN = re.compile(r'"X-CSRFToken": "([^"]+)"')
HTMX = {"HX-Request": "true"}
CONNECTIONS = 6  # to one host


class Browser:
    def __init__(self, url: str, address: str, cookies: dict[str, str] | None = None) -> None:
        """`address` is the loopback address that it comes from, since the site limits what one address may do."""
        connector = TCPConnector(limit=CONNECTIONS + 1, local_addr=(address, 0))
        self._http = ClientSession(url, connector=connector, cookie_jar=CookieJar(unsafe=True), cookies=cookies)
        self.files: dict[str, int] = {}  # and the bytes that each took
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._again: set[str] = set()
        self._socket: ClientWebSocketResponse | None = None
        self.path = self.html = ""
        self.heard: list[tuple[float, str]] = []  # news and fragments, with when they came
        self.seated = False
        self.failures = 0  # of fetches in the background

    @property
    def dropped(self) -> bool:
        return self._socket is not None and self._socket.closed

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
        at_table = "/t/" in self.path
        self._socket = await self._http.ws_connect(self.path.replace("/t/", "/ws/t/") if at_table else "/ws/news/")
        if not at_table:
            await self._socket.send_json({"lobby": 1 if "data-lobby-page" in self.html else None})
        self._trigger("load")
        await self._hear(self._socket, await self._socket.receive_str())
        self._tasks["socket"] = asyncio.create_task(self._listen(self._socket))

    async def close(self) -> None:
        await self._stop()
        await self._http.close()

    async def _stop(self) -> None:
        while self._tasks:
            self._tasks.popitem()[1].cancel()
        if self._socket:
            await self._socket.close()

    async def _listen(self, socket: ClientWebSocketResponse) -> None:
        async for message in socket:
            await self._hear(socket, message.data)

    async def _hear(self, socket: ClientWebSocketResponse, text: str) -> None:
        frame = json.loads(text)
        if frame.get("type") == "beat":
            await socket.send_json({"type": "ack", "beat": frame["beat"]})
        elif "table" in frame:
            if frame["type"] == "snapshot":
                self.seated = any(seat["user"] == frame["user"] is not None for seat in frame["table"]["seats"])
            self._trigger("nertz:table")
        elif "lines" in frame or "parts" in frame:
            self.heard.append((time.monotonic(), text))
        elif "topic" in frame:
            self._trigger(f"nertz:{frame['topic']}")

    def _trigger(self, event: str) -> None:
        for is_waiting_room, path, triggers in FRAGMENTS.findall(self.html):
            # The other parts that follow the table are out of sight, and so wait.
            if event in triggers and (event not in ("nertz:table", "nertz:result") or is_waiting_room):
                self._again.add(path)
                if path not in self._tasks:
                    self._tasks[path] = asyncio.create_task(self._fetch(path))

    async def _fetch(self, path: str) -> None:
        """As htmx does: one request at a time, and one more if it was triggered meanwhile."""
        while path in self._again:
            self._again.remove(path)
            async with self._http.get(unescape(path), headers=HTMX) as response:
                text = await response.text()
            self.heard.append((time.monotonic(), text))
            self.failures += not response.ok
        del self._tasks[path]
