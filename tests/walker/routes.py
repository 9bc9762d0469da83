"""The site's routes, found and not listed, so that a test which walks them tries a new one too."""

from typing import NamedTuple

from django.urls import URLResolver, get_resolver
from django.utils.regex_helper import normalize

from nertz_site.routing import socket_patterns


class Route(NamedTuple):
    name: str | None
    template: str
    parameters: frozenset[str]

    def address(self, values):
        return f"/{self.template % values}"


def routes(patterns=None, prefix="", namespace=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        regex = prefix + pattern.pattern.regex.pattern.removeprefix("^")
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, regex, f"{pattern.namespace}:" if pattern.namespace else namespace)
        else:
            template, parameters = normalize(regex)[0]
            yield Route(pattern.name and namespace + pattern.name, template, frozenset(parameters))


ROUTES = list(routes())
IN_A_CLUB = [route for route in ROUTES if "club_slug" in route.parameters]
AT_THE_ROOT = [route for route in ROUTES if route not in IN_A_CLUB]  # the default club's, and the site's own
SOCKETS = list(routes(socket_patterns))


def body(response):
    return (b"".join(response.streaming_content) if response.streaming else response.content).decode(errors="replace")
