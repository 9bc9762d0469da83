"""The live tables, and one table with its people, chat and match."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from accounts.models import User
from clubs.scope import ClubRequest
from clubs.views.common import page_of
from games import kinds
from games.models import Match, Table
from games.models.chat import Message
from games.services.access import RUNNING
from moderation import powers
from moderation.services import tables
from moderation.views.common import mod_action, mod_page, reason


@mod_page
def table_list(request: ClubRequest, actor: User) -> HttpResponse:
    if "ranked" in request.GET:
        rows = Table.objects.filter(match__ranked__isnull=False).select_related("match")
    else:
        rows = Table.objects.filter(status__in=RUNNING).filter(
            kind_name__in=kinds.names(lambda kind: kind.in_club_history)
        )
    page = page_of(request, rows.prefetch_related("seats__user").order_by("-created_at"))
    return render(request, "moderation/tables.html", {"page": page, "ranked": "ranked" in request.GET})


@mod_page
def table_page(request: ClubRequest, actor: User, table_id: str) -> HttpResponse:
    table = get_object_or_404(Table.objects.select_related("club", "match__ranked"), id=table_id)
    context = {
        "table": table,
        "seats": table.seats.select_related("user"),
        "page": page_of(request, table.messages.select_related("author").order_by("-id")),
        "may_overrule": powers.may_overrule(actor, table),
    }
    return render(request, "moderation/table.html", context)


@mod_action
def remove_message(request: ClubRequest, actor: User, message_id: int) -> str:
    tables.remove_message(get_object_or_404(Message, pk=message_id), actor, reason(request))
    return "The message was removed."


@mod_action
def remove_player(request: ClubRequest, actor: User, table_id: str, user_id: int) -> str:
    player = get_object_or_404(User, pk=user_id)
    tables.remove_player(
        get_object_or_404(Table, id=table_id), actor, player, reason(request), request.POST.get("ground", "other")
    )
    return f"{player} was removed from the table."


@mod_action
def close_table(request: ClubRequest, actor: User, table_id: str) -> str:
    tables.close(get_object_or_404(Table, id=table_id), actor, reason(request))
    return "The table is closed."


@mod_action
def void_match(request: ClubRequest, actor: User, table_id: str) -> str:
    tables.void(get_object_or_404(Match, table=table_id), actor, reason(request))
    return "The match is void. Ratings and leaderboards are corrected."
