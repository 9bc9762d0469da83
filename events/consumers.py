"""The socket of an event's page. It is the usual socket for news, and also keeps the event's board current."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path

from clubs.models import Club
from clubs.permissions import Visitor
from events.board import Board, render_board
from events.models import Event
from events.services.overview import overview
from games.consumers.audience import Audience
from games.consumers.news import NewsConsumer
from games.services.news import followers_group


class EventConsumer(NewsConsumer):
    event: Event
    shown: Board | None = None

    def authorise(self, club: Club, user: Visitor) -> None:
        super().authorise(club, user)
        self.event = get_object_or_404(Event, id=self.scope["url_route"]["kwargs"]["event_id"])

    @asynccontextmanager
    async def serving(self) -> AsyncIterator[None]:
        async with super().serving(), EventAudience.joined(followers_group(self.event.follow_key), self) as audience:
            audience.out_of_date.set()
            yield

    async def show_board(self, board: Board) -> None:
        changes, self.shown = board.changes_since(self.shown), board
        if changes:
            await self.send_text(json.dumps({"topic": "board", "parts": changes}))


class EventAudience(Audience[EventConsumer]):
    rest_s = 2.0

    async def hear(self, message: dict[str, Any]) -> None:
        self.out_of_date.set()

    async def update(self) -> None:
        def render(club: Club, readers: list[EventConsumer]) -> list[Board]:
            event = Event.objects.get(id=readers[0].event.id)
            event.club = club
            return [render_board(overview(event))] * len(readers)

        for reader, board in (await self.render_for(list(self.sockets), render)).items():
            await reader.show_board(board)
            await asyncio.sleep(0)  # Sending does not yield, and a crowd's boards would hold up every table's moves.


socket_patterns = [
    path(f"{prefix}ws/events/<slug:event_id>/", EventConsumer.as_asgi())  # type: ignore[arg-type]
    for prefix in ("", "c/<slug:club_slug>/")
]
