"""Names the site's own sockets in its Content-Security-Policy, because Safari 15 does not count them as 'self'."""

from csp.constants import SELF
from csp.middleware import CSPMiddleware, PolicyParts
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponseBase


class ContentPolicyMiddleware(CSPMiddleware):
    def get_policy_parts(
        self, request: HttpRequest, response: HttpResponseBase, report_only: bool = False
    ) -> PolicyParts:
        parts = super().get_policy_parts(request, response, report_only)
        if not report_only:
            parts.update = {"connect-src": [SELF, *own_sockets(request)], **(parts.update or {})}
        return parts


def own_sockets(request: HttpRequest) -> list[str]:
    try:
        host = request.get_host()
    except DisallowedHost:
        return []
    # A policy has no way to spell an IPv6 address.
    return [] if host.startswith("[") else [f"ws://{host}", f"wss://{host}"]
