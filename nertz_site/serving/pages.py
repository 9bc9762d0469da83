"""Django's pages, in turn.

Django's own handler starts a thread for each request, and goes back to the event loop around every middleware. In a
crowd, all those threads take the interpreter from the tables. Here a request waits in the loop for its turn, and then
runs from start to end in a thread that is kept.
"""

import asyncio
import contextvars
import logging
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from functools import cache, partial
from typing import IO, Any

from django.core import signals
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.template.loader import render_to_string
from django.utils import translation
from redis import RedisError

from accounts.languages import language_of_scope
from accounts.slow_work import Busy, give_up_turn

logger = logging.getLogger(__name__)

AT_ONCE = 1  # two would only share the interpreter, and double a move's wait for it
LONGEST_TURN_S = 0.25  # a view that takes longer is waiting for something, and the next one starts beside it
LONGEST_WAIT_S = 20
MOST_WAITING = 1000
MOST_THREADS = 200  # nearly all for those who wait in the lines for slow work
RETRY_AFTER_S = 5
LARGEST_BODY = 20 * 1024 * 1024  # the largest upload, with room for its form to explain a near miss


@cache
def _fixed_page(template: str, language: str) -> str:
    with translation.override(language):
        return render_to_string(template)


class Turns:
    """The line of requests. Pages and background refreshes alternate, so that neither starves the other."""

    def __init__(self) -> None:
        self._running = asyncio.Semaphore(AT_ONCE)
        self._next_of_kind = {is_refresh: asyncio.Semaphore(AT_ONCE) for is_refresh in (True, False)}
        self._length = 0

    @asynccontextmanager
    async def take(self, is_refresh: bool, hung_up: asyncio.Task[Any]) -> AsyncIterator[None]:
        """Raises Busy if the line is full, and TimeoutError if the wait is too long or the visitor has gone."""

        def stop_waiting(_: object) -> None:
            if is_waiting and not patience.expired():
                patience.reschedule(0)

        if self._length >= MOST_WAITING:
            raise Busy
        self._length += 1
        is_waiting = True
        hung_up.add_done_callback(stop_waiting)
        try:
            async with asyncio.timeout(LONGEST_WAIT_S) as patience, self._next_of_kind[is_refresh], self._running:
                is_waiting = False
                patience.reschedule(None)
                yield
        finally:
            is_waiting = False
            self._length -= 1


class Pages(ASGIHandler):
    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        self._threads = ThreadPoolExecutor(MOST_THREADS, thread_name_prefix="page")
        self._turns = Turns()

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if int(dict(scope["headers"]).get(b"content-length", 0)) > LARGEST_BODY:
            await self.send_response(HttpResponse(_fixed_page("413.html", language_of_scope(scope)), status=413), send)
            return
        with suppress(RequestAborted):
            body = await self.read_body(receive)
            hung_up = asyncio.create_task(receive())  # after the body, only a disconnection can come
            try:
                await self.send_response(await self._answer(scope, body, hung_up), send)
            finally:
                hung_up.cancel()
                body.close()

    async def _answer(self, scope: Any, body: IO[bytes], hung_up: asyncio.Task[Any]) -> HttpResponseBase:
        loop, turn_over = asyncio.get_running_loop(), asyncio.Event()
        context = contextvars.Context()
        context.run(give_up_turn.set, partial(loop.call_soon_threadsafe, turn_over.set))
        start = partial(loop.run_in_executor, self._threads, context.run, self._respond, scope, body)
        if scope["path"] == "/healthz":  # a probe that waited in line would get a busy server restarted
            return await start()
        is_refresh = scope["method"] == "GET" and (b"hx-request", b"true") in scope["headers"]
        try:
            async with self._turns.take(is_refresh, hung_up):
                response = start()
                response.add_done_callback(lambda _: turn_over.set())
                timer = loop.call_later(LONGEST_TURN_S, turn_over.set)
                await turn_over.wait()
                timer.cancel()
        except (Busy, TimeoutError):
            return busy(language_of_scope(scope))
        return await response

    def _respond(self, scope: Any, body: IO[bytes]) -> HttpResponseBase:
        signals.request_started.send(type(self), scope=scope)
        request, refusal = self.create_request(scope, body)
        response = refusal if request is None else self.get_response(request)
        assert response is not None
        response.close()  # which sends request_finished, in the thread that has the database connection
        return response

    def process_exception_by_middleware(self, exception: Exception, request: HttpRequest) -> HttpResponse:
        if isinstance(exception, RedisError):  # Such as a page that counts a rate limit, while Redis is down or full.
            logger.warning("Redis failed for a page: %s", exception)
        elif not isinstance(exception, Busy):
            return super().process_exception_by_middleware(exception, request)
        return busy(translation.get_language())


def busy(language: str) -> HttpResponse:
    headers = {"Retry-After": RETRY_AFTER_S, "Cache-Control": "no-store"}
    return HttpResponse(_fixed_page("503.html", language), status=503, headers=headers)
