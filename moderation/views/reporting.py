"""The page on which anybody reports a message, a player or a club."""

from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from accounts.guests import ensure_user
from accounts.limits import allow, client_address
from accounts.models import User
from clubs.scope import ClubRequest, club_view
from games.models import Table
from games.models.chat import Message
from games.services.access import is_seated, visible_table
from games.services.chat import why_phrases_only
from moderation.forms import ReportForm
from moderation.models import Report
from moderation.services import reports
from moderation.views.common import known_player, number

REPORTS_AN_ADDRESS = 200


@club_view
@never_cache
def report(request: ClubRequest) -> HttpResponse:
    subject, table, message = what_is_reported(request)
    data = request.POST if request.method == "POST" else None
    form = ReportForm(data, about_club=subject is None, initial={"topic": Report.Topic.CHAT if message else None})
    if form.is_valid():
        try:
            if not allow("report-address", client_address(request), REPORTS_AN_ADDRESS, 3600):
                raise ValidationError("Too many reports have come from your network. Please try again in an hour.")
            reports.file(request.club, ensure_user(request), subject, table=table, message=message, **form.cleaned_data)
        except ValidationError as refusal:
            form.add_error(None, refusal)
        else:
            return redirect(f"{request.get_full_path()}&sent=1")
    may_read = message and not message.removed and (message.phrase or not why_phrases_only(message.table, request.user))
    context = {"form": form, "subject": subject, "table": table, "quote": message if may_read else None}
    return render(request, f"moderation/{'reported' if 'sent' in request.GET else 'report'}.html", context)


def what_is_reported(request: ClubRequest) -> tuple[User | None, Table | None, Message | None]:
    query = request.GET
    table = visible_table(query["table"].replace("\0", ""), request.user) if "table" in query else None
    if "message" in query:
        message = get_object_or_404(Message, pk=number(query["message"]))
        # Messages are numbered in order, so the number alone must not open the chat of a table that needs its link.
        if message.table != table and not (message.table.is_public or is_seated(message.table, request.user)):
            raise Http404
        return message.author, message.table, message
    if "player" in query:
        return known_player(request.club, number(query["player"])), table, None
    if "club" in query:
        return None, None, None
    raise Http404
