"""The page for reporting a message, a player, a score pad, an event, a club, or what its staff have written."""

from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from accounts.blocks import blocked_ids
from accounts.decorators import PlayerRequest
from accounts.guests import ensure_user
from accounts.limits import allow, client_address
from accounts.models import User
from clubs.models import Club, Sanction
from clubs.permissions import reason_told, sees_typed_text
from clubs.scope import ClubRequest, all_clubs, club_view
from events.models import Event
from events.services.access import description_for, title_for
from games.models import Table
from games.models.chat import Message
from games.services.access import is_seated, visible_table
from games.services.chat import Readers
from moderation.forms import ReportForm
from moderation.models import Report
from moderation.services import reports
from moderation.views.common import known_player, number
from pads.services import access as pads

REPORTS_AN_ADDRESS = 200


@club_view
@never_cache
def report(request: ClubRequest) -> HttpResponse:
    if "pad" in request.GET:
        pad = get_object_or_404(pads.kept(), id=request.GET["pad"].replace("\0", ""))
        names = ", ".join(pads.names_for(pad, list(pad.seats.all()), request.user))
        return report_form(request, request.club, pad.keeper, names, Report.Topic.NAME, pad=pad)
    if "event" in request.GET:
        event = get_object_or_404(Event, id=request.GET["event"].replace("\0", ""))
        words = f"{title_for(event, request.user)}\n{description_for(event, request.user)}".strip()
        return report_form(request, request.club, event.author, words, Report.Topic.NAME, event=event)
    subject, table, message = what_is_reported(request)
    may_read = message and not message.removed and Readers(message.table, []).may_read_words(request.user, message)
    quote = message.words if message and may_read else ""
    topic = Report.Topic.CHAT if message else request.GET.get("topic")
    return report_form(request, request.club, subject, quote, topic, table=table, message=message)


@login_required
@never_cache
def report_sanction(request: PlayerRequest, sanction_id: int) -> HttpResponse:
    """Outside the club's addresses, which a former member of a private club cannot open."""
    with all_clubs():
        sanction = get_object_or_404(Sanction, pk=sanction_id, user=request.user)
    if sanction.club is None:
        raise Http404
    return report_form(request, sanction.club, None, reason_told(sanction), None, sanction=sanction)


def report_form(
    request: HttpRequest, club: Club, subject: User | None, quote: str, topic: str | None, **about: Any
) -> HttpResponse:
    """`about` is passed on to `reports.file`."""
    data = request.POST if request.method == "POST" else None
    in_family_mode = not sees_typed_text(request.user, club)
    form = ReportForm(data, about_club=subject is None, in_family_mode=in_family_mode, initial={"topic": topic})
    if form.is_valid():
        try:
            if not allow("report-address", client_address(request), REPORTS_AN_ADDRESS, 3600):
                problem = _("Too many reports have come from your network. Please try again in an hour.")
                raise ValidationError(problem, "too_many_reports")
            reports.file(club, ensure_user(request), subject, **about, **form.cleaned_data)
        except ValidationError as refusal:
            form.add_error(None, refusal)
        else:
            return redirect(f"{request.path}?{urlencode(request.GET.dict() | {'sent': 1})}")
    blocked = subject and subject.pk in blocked_ids(request.user)
    context = {"form": form, "club": club, "subject": subject, "quote": quote, "blocked": blocked, **about}
    return render(request, f"moderation/{'reported' if 'sent' in request.GET else 'report'}.html", context)


def what_is_reported(request: ClubRequest) -> tuple[User | None, Table | None, Message | None]:
    query = request.GET
    table = visible_table(query["table"].replace("\0", ""), request.user) if "table" in query else None
    if "message" in query:
        message = get_object_or_404(Message, pk=number(query["message"]))
        # Messages are numbered in order, so the number alone must not open the chat of a table that needs its link.
        knows_table = message.table == table or message.table.is_public or is_seated(message.table, request.user)
        if not (knows_table and Readers(message.table, []).was_said_to(request.user, message)):
            raise Http404
        return message.author, message.table, message
    if "player" in query:
        return known_player(request.club, number(query["player"])), table, None
    if "club" in query:
        return None, None, None
    raise Http404
