"""A link in a message often takes a bracket, a comma or an emoji along. It still leads to its page."""

import re
from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect
from django.urls import is_valid_path

# No address of this site has other characters.
ADDRESS = re.compile(r"[A-Za-z0-9/_.:-]*")
# Browsers escape these when they send a form, so in a query they were never typed. A period may have been.
AFTER_QUERY = re.compile(r"[)\],;!'][)\],;!'.?]{0,9}$|(?<=\d)[.?]{1,3}$")


def pasted_links_middleware(
    get_response: Callable[[HttpRequest], HttpResponseBase],
) -> Callable[[HttpRequest], HttpResponseBase]:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        if request.method in ("GET", "HEAD") and "HX-Request" not in request.headers:
            query = request.META.get("QUERY_STRING", "")
            path, meant_query = meant_path(request.path), AFTER_QUERY.sub("", query)
            if (path, meant_query) != (request.path, query) and is_valid_path(path):
                return HttpResponseRedirect(f"{path}?{meant_query}" if meant_query else path)
        return get_response(request)

    return middleware


def meant_path(path: str) -> str:
    address = ADDRESS.match(path)[0]  # type: ignore[index]
    bare = address.rstrip("/_.:-")
    if path in (bare, f"{bare}/"):
        return path
    # A token may end in - or _, and its slash shows where.
    page = address[: address.find("/", len(bare)) + 1] or bare
    if page == "/" and any(map(str.isalnum, path)):
        return path
    return page if is_valid_path(page) else f"{page}/"
