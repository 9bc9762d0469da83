"""Static files, from memory and ahead of Django: a table's page has dozens, and none needs a turn or a thread.

They come straight from the apps' folders, since there is no build step to collect and compress them in.
"""

import asyncio
import gzip
import re
from functools import lru_cache
from typing import Any

from django.conf import settings
from django.contrib.staticfiles import finders
from servestatic import ServeStatic
from servestatic.responders import StaticFile

TEXT_TYPES = re.compile(r"text/|javascript|json|svg")
# Comments are a sixth of what the table's page would download. Only those that start a line can be told from code
# without parsing it, and only in our own files, where no string has a line that starts like one.
OWN_CODE = re.compile(r"/static/(games|site)/.*\.(js|css)")
COMMENT = re.compile(rb"^ *(//.*|/\*[\s\S]*?\*/)", re.MULTILINE)
FRESH_S = 60  # enough for the next few pages, and soon over after an upgrade
AT_ONCE = 4  # replies in one pass of the event loop


class StaticFiles:
    def __init__(self, pages: Any) -> None:
        self._pages = pages
        self._index = ServeStatic(None, autorefresh=settings.DEBUG, max_age=0 if settings.DEBUG else FRESH_S)
        self._pace = asyncio.Semaphore(AT_ONCE)
        folders = dict.fromkeys(storage.location for finder in finders.get_finders() for _, storage in finder.list([]))
        for folder in reversed(folders):  # the last to be added wins
            self._index.add_files(folder, settings.STATIC_URL)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        find = self._index.find_file if self._index.autorefresh else self._index.files.get
        if not isinstance(file := find(scope["path"]), StaticFile):
            await self._pages(scope, receive, send)
            return
        # Each reply brings a browser's next request. Unpaced, a crowd's would make every pass long, and a move slow.
        async with self._pace:
            await asyncio.sleep(0)
        asked = dict(scope["headers"])
        takes_gzip = b"gzip" in asked.get(b"accept-encoding", b"")
        is_own_code = bool(OWN_CODE.fullmatch(scope["path"]))
        status, headers, body = reply(file, scope["method"], asked.get(b"if-none-match", b""), takes_gzip, is_own_code)
        await send({"type": "http.response.start", "status": status, "headers": headers})
        await send({"type": "http.response.body", "body": body})


@lru_cache(maxsize=1024)
def reply(
    file: StaticFile, method: str, etag: bytes, takes_gzip: bool, is_own_code: bool
) -> tuple[int, list[tuple[bytes, bytes]], bytes]:
    """The status, headers and body. `etag` names the copy that the browser has, if any."""
    response = file.get_response(method, {"HTTP_IF_NONE_MATCH": etag.decode("latin-1")} if etag else {})
    headers = dict(response.headers) | {"Vary": "Accept-Encoding", "X-Content-Type-Options": "nosniff"}
    body = b""
    if response.file:
        with response.file:
            body = response.file.read()
        if takes_gzip and TEXT_TYPES.search(headers["Content-Type"]):
            body = gzip.compress(without_comments(body) if is_own_code else body, mtime=0)
            headers |= {"Content-Encoding": "gzip", "Content-Length": str(len(body))}
    return int(response.status), [(name.encode(), value.encode()) for name, value in headers.items()], body


def without_comments(code: bytes) -> bytes:
    """Every line keeps its number, so that an error still points at the source."""
    return COMMENT.sub(lambda comment: b"\n" * comment[0].count(b"\n"), code)
