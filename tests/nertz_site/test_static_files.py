import gzip
from pathlib import Path

import pytest
from django.contrib.staticfiles import finders

NAME = "admin/css/base.css"
CONTENT = Path(finders.find(NAME)).read_bytes()


@pytest.fixture(autouse=True)
def serve_static_files(settings):
    settings.MIDDLEWARE = ["nertz_site.serving.static.GzipStaticMiddleware", *settings.MIDDLEWARE]


async def test_text_is_gzipped_and_revalidated(async_client):
    response = await async_client.get(f"/static/{NAME}", headers={"Accept-Encoding": "gzip, br"})
    assert gzip.decompress(response.content) == CONTENT
    assert int(response["Content-Length"]) == len(response.content) < len(CONTENT) / 2
    assert response["Content-Type"].startswith("text/css")
    assert "max-age=0" in response["Cache-Control"]
    assert response["Vary"] == "Accept-Encoding"

    again = await async_client.get(f"/static/{NAME}", headers={"If-None-Match": response["ETag"]})
    assert again.status_code == 304


async def test_a_client_without_gzip_gets_the_file_as_it_is(async_client):
    response = await async_client.get(f"/static/{NAME}")
    assert b"".join([chunk async for chunk in response]) == CONTENT
