import gzip
from pathlib import Path

import pytest
from channels.testing import HttpCommunicator
from django.contrib.staticfiles import finders

from nertz_site.serving.static import StaticFiles

NAME = "admin/css/base.css"
CONTENT = Path(finders.find(NAME)).read_bytes()
SCRIPT = "games/js/layout.js"
SCRIPT_LINES = Path(finders.find(SCRIPT)).read_text().splitlines()


async def no_such_page(scope, receive, send):
    await send({"type": "http.response.start", "status": 404, "headers": []})
    await send({"type": "http.response.body", "body": b""})


@pytest.fixture(params=[False, True], ids=["in use", "while developing"])
def get(request, settings):
    settings.DEBUG = request.param
    files = StaticFiles(no_such_page)

    async def get(name, headers=(), method="GET"):
        response = await HttpCommunicator(files, method, f"/static/{name}", headers=list(headers)).get_response(30)
        return response["status"], dict(response["headers"]), response["body"]

    return get


async def test_text_is_gzipped_and_revalidated(get, settings):
    _, headers, body = await get(NAME, [(b"accept-encoding", b"gzip, br")])
    assert gzip.decompress(body) == CONTENT
    assert int(headers[b"Content-Length"]) == len(body) < len(CONTENT) / 2
    assert headers[b"Content-Type"].startswith(b"text/css")
    assert headers[b"Cache-Control"] == b"max-age=%d, public" % (0 if settings.DEBUG else 60)
    assert headers[b"Vary"] == b"Accept-Encoding"

    status, _, body = await get(NAME, [(b"if-none-match", headers[b"ETag"])])
    assert (status, body) == (304, b"")


async def test_our_own_code_is_sent_without_its_comments_and_keeps_its_line_numbers(get):
    sent = gzip.decompress((await get(SCRIPT, [(b"accept-encoding", b"gzip")]))[2]).decode().splitlines()
    assert sent == ["" if line.lstrip().startswith(("//", "/*", "*")) else line for line in SCRIPT_LINES]


async def test_a_client_without_gzip_gets_the_file_as_it_is(get):
    assert (await get(NAME))[2] == CONTENT


async def test_nothing_else_is_served(get):
    assert [(await get(name))[0] for name in ("missing.css", "admin/", "../settings.py")] == [404] * 3
    assert (await get(NAME, method="POST"))[0] == 405
