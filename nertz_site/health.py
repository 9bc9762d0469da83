"""GET /healthz: 200 when this process can serve a table. A missing bot host is reported, but is no failure."""

from collections.abc import Callable

from django.db import Error, connection
from django.http import HttpRequest, HttpResponseBase, JsonResponse

from games.services import runtime

Handler = Callable[[HttpRequest], HttpResponseBase]


def health_middleware(get_response: Handler) -> Handler:
    """Not a view: probes come by IP address over plain HTTP, which the middleware below would refuse or redirect."""

    def respond(request: HttpRequest) -> HttpResponseBase:
        return report() if request.path == "/healthz" else get_response(request)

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
