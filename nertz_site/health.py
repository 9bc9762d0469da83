"""GET /healthz: 200 when this process can serve a table. A missing bot host is reported, but is no failure."""

from collections.abc import Awaitable, Callable

from asgiref.sync import sync_to_async
from django.db import Error, connection
from django.http import HttpRequest, HttpResponseBase, JsonResponse
from django.utils.decorators import async_only_middleware

from games.services import runtime

Handler = Callable[[HttpRequest], Awaitable[HttpResponseBase]]


@async_only_middleware
def health_middleware(get_response: Handler) -> Handler:
    """Not a view: probes come by IP address over plain HTTP, which the middleware below would refuse or redirect."""

    async def respond(request: HttpRequest) -> HttpResponseBase:
        if request.path == "/healthz":
            return await sync_to_async(report)()
        return await get_response(request)

    return respond


def report() -> JsonResponse:
    parts = {"database": database_answers(), **runtime.health()}
    status = 200 if parts["database"] and parts["store"] else 503
    return JsonResponse(parts, status=status, headers={"Cache-Control": "no-store"})


def database_answers() -> bool:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except Error:
        return False
    return True
