"""The chat of a table, as each viewer may see it, and what a player can do about another."""

from django.contrib.sessions.backends.base import SessionBase
from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts import blocks
from accounts.models import User
from clubs.scope import ClubRequest, club_view
from games.models import Table
from games.services import chat
from games.services.access import is_seated, visible_table
from games.views.actions import done, table_action

MUTES_KEPT = 50


@club_view
@require_safe
@never_cache
def chat_log(request: ClubRequest, table_id: str) -> HttpResponse:
    table, user = visible_table(table_id, request.user), request.user
    if not table.kind.has_chat:
        raise Http404
    muted = _muted(request.session, table)
    hidden = blocks.blocked_ids(user) | muted
    people = {seat.user for seat in table.seats.select_related("user") if seat.user and seat.user != user}
    if hidden:  # They stay within reach, so that it can be undone.
        people |= set(User.objects.filter(id__in=chat.speakers_heard_by(table, user) & hidden))
    context = {
        "table": table,
        "lines": chat.shown_to(table, user, muted),
        "muted": muted,
        "most": chat.SHOWN,
        "people": sorted(people, key=str),
        "hidden": hidden,
        "silent": chat.why_silent(table, user),
        "phrases_only": chat.why_phrases_only(table, user),
    }
    return render(request, "games/room/chat_log.html", context)


@table_action
def say(request: ClubRequest, table_id: str) -> HttpResponse:
    table = visible_table(table_id, request.user)
    chat.say(table, request.user, text=request.POST.get("text", ""), phrase=request.POST.get("phrase", ""))
    return done()


@club_view
@require_safe
@never_cache
def person_dialog(request: ClubRequest, table_id: str, user_id: int) -> HttpResponse:
    table = visible_table(table_id, request.user)
    message = request.GET.get("message", "")
    context = {
        "table": table,
        "person": _present(request, table, user_id),
        "message": int(message) if message.isdecimal() and len(message) < 19 else None,
        "muted": user_id in _muted(request.session, table),
        "blocked": user_id in blocks.blocked_ids(request.user),
    }
    return render(request, "games/room/person_dialog.html", context)


@table_action
def mute(request: ClubRequest, table_id: str, user_id: int) -> HttpResponse:
    table = visible_table(table_id, request.user)
    pair = [table.id, _present(request, table, user_id).pk]
    others = [other for other in request.session.get("muted", []) if other != pair]
    request.session["muted"] = others if "undo" in request.POST else [*others, pair][-MUTES_KEPT:]
    return done()


@table_action
def block(request: ClubRequest, table_id: str, user_id: int) -> HttpResponse:
    """The account's own block, without leaving the table."""
    person, user = _present(request, visible_table(table_id, request.user), user_id), request.user
    if not isinstance(user, User):
        raise ValidationError(_("Take a seat, or log in, to block a player."))
    if "undo" in request.POST:
        blocks.unblock(user, person)
    else:
        blocks.block(user, person)
    return done()


def _muted(session: SessionBase, table: Table) -> set[int]:
    return {user_id for table_id, user_id in session.get("muted", []) if table_id == table.id}


def _present(request: ClubRequest, table: Table, user_id: int) -> User:
    """Somebody who sits or has spoken here: a table's address is no way to look up other names."""
    person = get_object_or_404(User, pk=user_id, deleted_at=None)
    if not is_seated(table, person) and user_id not in chat.speakers_heard_by(table, request.user):
        raise Http404
    return person
