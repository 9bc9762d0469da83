"""A socket that belongs to a club and a session, and closes when it may no longer be open."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager, suppress
from typing import Any

from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.sessions.backends.db import SessionStore
from django.db import Error as DatabaseError
from django.http import Http404, HttpRequest

from accounts.languages import language_of_scope
from accounts.sessions import session_key_in
from clubs.models import Club
from clubs.permissions import Visitor
from clubs.scope import club_scope, visible_club
from games.consumers.nudges import Nudges
from games.consumers.patrol import changed_lately, in_checking_thread, patrolled
from games.live.groups import listening
from games.live.protocol import CloseCode
from games.live.store import LogGone, StoreUnavailable
from games.services import online, runtime
from games.services.news import user_group

logger = logging.getLogger(__name__)


class GuardedConsumer(AsyncWebsocketConsumer):
    """Subclasses say in `authorise` what the visitor may do, and set themselves up in `serving`."""

    club: Club
    user: Visitor
    grant: object
    language: str  # of its page

    def authorise(self, club: Club, user: Visitor) -> object:
        """Runs in a thread, in the club's scope. Raises Http404 to refuse; the socket closes if its answer changes."""

    def serving(self) -> AbstractAsyncContextManager[None]:
        """Entered once the socket is open, and left however it ends."""
        raise NotImplementedError

    async def send_nudge(self, topic: str) -> None:
        """Called by `nudges`, which keeps to their limit."""
        raise NotImplementedError

    async def barred(self) -> None:
        """The same user is still logged in, but has lost what `authorise` gave them."""

    async def __call__(self, scope: Any, receive: Callable[[], Awaitable[Any]], send: Any) -> None:
        # Not Channels' own loop, which hops to one shared thread for every message and cleans nothing up on errors.
        self.scope, self.base_send = scope, send
        self._reading: asyncio.Task[None] | None = None
        self._closed = False
        self.session_key = session_key_in(scope["cookies"])
        self.nudges = Nudges(self.send_nudge)
        await receive()
        await self.accept()  # first, because a browser cannot tell why a handshake failed
        try:
            await self._serve(receive)
        except (Http404, LogGone):
            await self.end(CloseCode.GONE)
        except online.NoRoom as refusal:
            await self.end(refusal.code)
        except (DatabaseError, StoreUnavailable) as error:
            logger.warning("Closing a socket: %s", error)
            await self.end(CloseCode.UNAVAILABLE)
        finally:
            self.nudges.close()

    async def send_text(self, text: str) -> None:
        if not self._closed:
            await self._send({"type": "websocket.send", "text": text})

    async def end(self, code: CloseCode) -> None:
        """Closes, without waiting for a peer that may never answer."""
        if not self._closed:
            self._closed = True
            await self._send({"type": "websocket.close", "code": int(code)})
            self._stop()

    async def recheck(self) -> None:
        with suppress(DatabaseError):  # a table plays on without the database
            user, club, grant = await self._check()
            if user.pk == self.user.pk and club and grant == self.grant:
                self.user, self.club = user, club
                return
            if user.pk == self.user.pk and not self._closed:
                await self.barred()
            await self.end(CloseCode.FORBIDDEN)

    async def _send(self, message: Any) -> None:
        """Whoever sends may be sending to a whole table, so one socket's failure ends with that socket."""
        try:
            await self.base_send(message)
        except Exception as error:  # each server has its own for a peer that is just going
            logger.info("Could not send to a socket: %r", error)
            self._stop()

    def _stop(self) -> None:
        self._closed = True
        if reading := self._reading:
            reading.cancel()

    async def _serve(self, receive: Callable[[], Awaitable[Any]]) -> None:
        self.user, club, self.grant = await self._check()
        if club is None:
            raise Http404
        self.club, self.language = club, language_of_scope(self.scope, self.user)
        groups = [user_group(self.user.pk)] if self.user.pk else []
        who = self.user.pk or self.scope["cookies"].get(settings.CSRF_COOKIE_NAME) or str(id(self))
        with online.visiting(club, who):
            async with self.serving(), listening(runtime.hub().layer, groups, self._hear):
                if await changed_lately(self.user):  # and its signal may have come before the groups were joined
                    await self.recheck()
                with patrolled(self):
                    await self._read(receive)

    async def _read(self, receive: Callable[[], Awaitable[Any]]) -> None:
        async def read() -> None:
            while not self._closed and (message := await receive())["type"] == "websocket.receive":
                await self.receive(message.get("text"), message.get("bytes"))
            self._closed = True

        # A task of its own, or each message would wake every middleware's coroutine, twice.
        self._reading = reading = asyncio.create_task(read())
        try:
            await asyncio.wait([reading])
        finally:
            reading.cancel()
            await asyncio.wait([reading])
        if not reading.cancelled():
            reading.result()

    async def _hear(self, message: dict[str, Any]) -> None:
        if message["type"] == "recheck":
            await self.recheck()
        elif message["type"] == "news":
            await self.nudges.add(message["topic"])

    async def _check(self) -> tuple[Visitor, Club | None, object]:
        return await in_checking_thread(self._read_access)

    def _read_access(self) -> tuple[Visitor, Club | None, object]:
        """Who is there; and, unless they may see nothing, the club and what `authorise` gives them."""
        request = HttpRequest()
        request.session = SessionStore(self.session_key)
        user = get_user(request)
        try:
            club = visible_club(self.scope["url_route"]["kwargs"].get("club_slug"), user)
            with club_scope(club):
                return user, club, self.authorise(club, user)
        except Http404:
            return user, None, None
