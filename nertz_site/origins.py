"""Refuses sockets that another site's page opens. Channels' own validator ignores the port and trusts all under "*"."""

from typing import Any

from django.conf import settings
from django.http.request import split_domain_port, validate_host


class SameOriginMiddleware:
    def __init__(self, inner: Any) -> None:
        self.inner = inner

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        headers = {name: value.decode("latin-1").lower() for name, value in scope["headers"]}
        if is_own(headers.get(b"origin"), headers.get(b"host", "")):
            await self.inner(scope, receive, send)
        else:
            await refuse(scope, receive, send)


def is_own(origin: str | None, host: str) -> bool:
    """Every browser names an origin; a program that does not has no visitor's cookie to borrow."""
    if not validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS):
        return False
    schemes = ["https"] if settings.SESSION_COOKIE_SECURE else ["https", "http"]
    return origin is None or origin in [*(f"{scheme}://{host}" for scheme in schemes), *settings.CSRF_TRUSTED_ORIGINS]


async def refuse(scope: Any, receive: Any, send: Any) -> None:
    await receive()
    await send({"type": "websocket.close"})
