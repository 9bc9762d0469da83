"""The site's routes. They are the last thing that a server loads, so this is where the stock parts are swapped in."""

import sys
from typing import Any

from servestatic import ServeStaticASGI

from nertz_site.urls import *  # noqa: F403

adapter: Any = sys.modules.get("nertz_site.serving.with_daphne")
if adapter:  # which a command has not loaded
    adapter.Socket = adapter.WebSocketProtocol
    handlers = adapter.asgi._router.application_mapping
    stock = ServeStaticASGI(handlers["http"]._pages)
    stock.files = handlers["http"]._index.files
    handlers["http"] = stock
