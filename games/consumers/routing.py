from django.urls import path

from games.consumers.news import NewsConsumer
from games.consumers.table import TableConsumer

CONSUMERS = {"ws/t/<slug:table_id>/": TableConsumer, "ws/news/": NewsConsumer}

socket_patterns = [
    path(prefix + route, consumer.as_asgi())  # type: ignore[arg-type]
    for prefix in ("", "c/<slug:club_slug>/")
    for route, consumer in CONSUMERS.items()
]
