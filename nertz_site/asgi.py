import asyncio
import os
from contextlib import nullcontext
from typing import Any

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "nertz_site.settings")
django.setup(set_prefix=False)  # which the imports below need

from channels.routing import ProtocolTypeRouter, URLRouter  # noqa: E402
from channels.sessions import CookieMiddleware  # noqa: E402
from django.conf import settings  # noqa: E402
from django.urls import re_path  # noqa: E402

from events.services import uptime  # noqa: E402
from games.live.host import BotHost  # noqa: E402
from games.services import metrics, runtime  # noqa: E402
from nertz_site.celery import run_schedule  # noqa: E402
from nertz_site.origins import SameOriginMiddleware, refuse  # noqa: E402
from nertz_site.routing import socket_patterns  # noqa: E402
from nertz_site.serving.heap import Tidier  # noqa: E402
from nertz_site.serving.pages import Pages  # noqa: E402
from nertz_site.serving.static import StaticFiles  # noqa: E402

sockets = SameOriginMiddleware(CookieMiddleware(URLRouter([*socket_patterns, re_path("", refuse)])))  # type: ignore[arg-type, list-item]
_router = ProtocolTypeRouter({"http": StaticFiles(Pages()), "websocket": sockets})
_tidier = Tidier()
_background: list[asyncio.Task[None]] = []


async def start() -> None:
    """Makes this the tables' event loop. Standalone, it also does the work of Celery's workers and beat."""
    hub = runtime.hub()
    if not _background:
        standalone = [] if settings.REDIS_URL else [BotHost(hub).run(), run_schedule()]
        always = [metrics.keep_sharing(), runtime.keep_connected(), uptime.keep_noting()]
        _background.extend(map(asyncio.create_task, [*always, *standalone]))


async def application(scope: Any, receive: Any, send: Any) -> None:
    await start()  # Daphne has no lifespan events
    with _tidier.socket() if scope["type"] == "websocket" else nullcontext():
        await _router(scope, receive, send)
