"""An event as files. Whoever may see its page may have them."""

from io import BytesIO

import segno
from django.http import HttpResponse, JsonResponse
from django.utils import translation
from django.utils.http import content_disposition_header

from accounts import slow_work
from accounts.decorators import limited
from clubs.permissions import sees_club_text
from clubs.scope import ClubRequest
from events import exports
from events.calendars import write_calendar
from events.models import Event
from events.services.overview import overview
from events.views.common import event_view

RESULTS_A_MINUTE = 600  # all 128 entrants may be visitors at one address


@limited("event-results", RESULTS_A_MINUTE, 60)
@event_view
@slow_work.files.turn()
def results_json(request: ClubRequest, event: Event) -> HttpResponse:
    title = event.title if sees_club_text(request.user, event.club) else ""
    with translation.override(None):  # the same file in every language
        return JsonResponse(exports.results(overview(event), title, _site_url(request)))


@limited("event-results", RESULTS_A_MINUTE, 60)
@event_view
@slow_work.files.turn()
def results_csv(request: ClubRequest, event: Event) -> HttpResponse:
    with translation.override(None):
        return _attachment(exports.write_csv(overview(event)), "text/csv", f"nertz-event-{event.id}.csv")


@event_view
def calendar_file(request: ClubRequest, event: Event) -> HttpResponse:
    calendar = write_calendar(event, request.user, _site_url(request))
    return _attachment(calendar, "text/calendar", f"nertz-event-{event.id}.ics")


@event_view
def qr_code(request: ClubRequest, event: Event) -> HttpResponse:
    image = BytesIO()
    segno.make_qr(request.build_absolute_uri(event.url)).save(image, kind="svg", light="#fff", omitsize=True)
    return HttpResponse(image.getvalue(), content_type="image/svg+xml")


def _site_url(request: ClubRequest) -> str:
    return f"{request.scheme}://{request.get_host()}"


def _attachment(content: bytes, media_type: str, name: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(content, content_type=f"{media_type}; charset=utf-8", headers=headers)
