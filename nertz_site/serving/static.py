"""Static files, straight from the apps' folders: there is no build step to compress them in."""

import gzip
import re
from functools import lru_cache
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.cache import patch_vary_headers
from servestatic.middleware import ServeStaticMiddleware

TEXT_TYPES = re.compile(r"text/|javascript|json|svg")


class GzipStaticMiddleware(ServeStaticMiddleware):
    @staticmethod
    async def aserve(static_file: Any, request: HttpRequest) -> HttpResponseBase:
        response = await ServeStaticMiddleware.aserve(static_file, request)
        patch_vary_headers(response, ["Accept-Encoding"])
        is_whole_text = response.status_code == 200 and TEXT_TYPES.search(response.get("Content-Type", ""))
        if request.method == "GET" and is_whole_text and "gzip" in request.headers.get("Accept-Encoding", ""):
            body = compress(b"".join([chunk async for chunk in response]))
            return HttpResponse(
                body, headers={**response.headers, "Content-Encoding": "gzip", "Content-Length": len(body)}
            )
        return response


@lru_cache(maxsize=256)
def compress(content: bytes) -> bytes:
    return gzip.compress(content, mtime=0)
