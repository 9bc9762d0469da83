"""The pad's pages and buttons."""

import segno
from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from accounts.guests import ensure_user
from accounts.models import User
from accounts.text import fold
from clubs.permissions import can_moderate, can_see, is_member
from clubs.scope import ClubRequest, all_clubs, club_view, visible_club
from games.services.club_rules import default_rules
from games.services.history.matches import clubs_of
from games.views.actions import table_action
from pads.forms import MembersForm, PadForm, read_number, read_round
from pads.models import UNSAVED_KEPT, Pad
from pads.services import keeping, saving
from pads.services.access import kept, require_keeper
from pads.sheet import sheet_for
from pads.stewards import STEWARDS

PADS_LISTED = 10
MEMBERS_OFFERED = 500

page_with_a_form = require_http_methods(["GET", "HEAD", "POST"])


@club_view
@page_with_a_form
@never_cache
def new_pad(request: ClubRequest) -> HttpResponse:
    club, own = request.club, kept().filter(keeper=request.user.pk).exclude(kind_name__in=STEWARDS)
    own = own.prefetch_related("seats").order_by("-changed_at")
    like = own.filter(id=request.GET.get("like", "").replace("\0", "")).first()
    names = [seat.shown_name for seat in like.seats.all()] if like else []
    form = PadForm(request.POST or None, names, like.rules if like else default_rules(club))
    if form.is_valid():
        try:
            names = keeping.clean_names(club, form.names)  # before anybody is made a guest
            return redirect(keeping.open_pad(club, ensure_user(request), names, form.rules).url)
        except ValidationError as refusal:
            form.add_error(None, refusal)
    may_keep = club.is_default or is_member(request.user, club)
    context = {"form": form, "own": own[:PADS_LISTED], "days": UNSAVED_KEPT.days, "may_keep": may_keep}
    return render(request, "pads/new.html", context)


@club_view
@require_safe
@never_cache
def pad_page(request: ClubRequest, pad_id: str) -> HttpResponse:
    try:
        pad = _pad(pad_id)
    except Http404:
        return redirect(_moved_pad(request, pad_id).url)
    link = request.build_absolute_uri(pad.url)
    context = {
        "link": link,
        "qr_code": segno.make_qr(link).svg_data_uri(light="#fff", omitsize=True),
        "is_staff": can_moderate(request.user, request.club),
    }
    return render(request, "pads/pad.html", context | sheet_for(pad, request.user))


@club_view
@require_safe
@never_cache
def sheet(request: ClubRequest, pad_id: str) -> HttpResponse:
    return render(request, "pads/sheet.html", sheet_for(_pad(pad_id), request.user))


@club_view
@require_POST
def enter_round(request: ClubRequest, pad_id: str) -> HttpResponse:
    """Answers with the new sheet, or with the reason as JSON."""
    pad = _pad(pad_id)
    try:
        keeping.enter_round(pad, request.user, *read_round(request.POST))
    except ValidationError as refusal:
        at = {name: (refusal.params or {}).get(name) for name in ("round", "seat", "box")}
        status = {"not_keeper": 403, "too_many_changes": 429}.get(refusal.code or "", 422)
        return JsonResponse({"code": refusal.code, "message": refusal.messages[0], **at}, status=status)
    ensure_user(request)  # which puts off a guest's expiry
    return render(request, "pads/sheet.html", sheet_for(pad, request.user))


@table_action
def remove_round(request: ClubRequest, pad_id: str) -> HttpResponse:
    keeping.remove_last_round(pad := _pad(pad_id), request.user, read_number(request.POST.get("number", "")))
    return redirect(pad.url)


@table_action
def stop(request: ClubRequest, pad_id: str) -> HttpResponse:
    keeping.set_stopped(pad := _pad(pad_id), request.user, "resume" not in request.POST)
    return redirect(pad.url)


@club_view
@page_with_a_form
@never_cache
def edit(request: ClubRequest, pad_id: str) -> HttpResponse:
    require_keeper(pad := _pad(pad_id), request.user)
    form = PadForm(request.POST or None, [seat.shown_name for seat in pad.seats.all()], pad.rules)
    if form.is_valid():
        try:
            keeping.rearrange(pad, request.user, form.names, form.rules)
            return redirect(pad.url)
        except ValidationError as refusal:
            form.add_error(None, refusal)
    return render(request, "pads/edit.html", {"pad": pad, "form": form})


@table_action
def delete(request: ClubRequest, pad_id: str) -> HttpResponse:
    keeping.throw_away(_pad(pad_id), request.user)
    messages.success(request, _("The score pad was deleted."))
    return redirect(request.club.url("new_pad"))


@club_view
@page_with_a_form
@never_cache
def save(request: ClubRequest, pad_id: str) -> HttpResponse:
    keeper, club = require_keeper(pad := _pad(pad_id), request.user), request.club
    seats, members = list(pad.seats.select_related("user")), saving.members_of(club)
    # On the site as a whole, the same name is more likely a stranger's.
    offered = [keeper] if club.is_default else list(members.order_by("username")[:MEMBERS_OFFERED])
    if not pad.match_id:
        by_name = {fold(member.username): member for member in offered}
        for seat in seats:
            seat.user = seat.user or by_name.get(fold(seat.name))
    form = MembersForm(request.POST or None, seats, members)
    if form.is_valid():
        try:
            saving.save_to_history(pad, keeper, form.members)
            return redirect(pad.url)
        except ValidationError as refusal:
            form.add_error(None, refusal)
    others = [one for one in clubs_of(keeper) if one != club and not one.is_default and is_member(keeper, one)]
    return render(request, "pads/save.html", {"pad": pad, "form": form, "offered": offered, "other_clubs": others})


@table_action
def move(request: ClubRequest, pad_id: str) -> HttpResponse:
    pad, club = _pad(pad_id), visible_club(request.POST.get("to", "").replace("\0", ""), request.user)
    saving.move(pad, request.user, club)
    return redirect(club.url("pad_save", pad.id))


@table_action
def take_off(request: ClubRequest, pad_id: str) -> HttpResponse:
    saving.take_off(pad := _pad(pad_id), request.user)
    messages.success(request, _("You’re off this match, and it’s no longer in your history."))
    return redirect(pad.url)


@table_action
def remove_names(request: ClubRequest, pad_id: str) -> HttpResponse:
    pad = _pad(pad_id)
    if not isinstance(request.user, User):
        raise PermissionDenied
    saving.remove_names(pad, request.user)
    return redirect(pad.url)


def _pad(pad_id: str) -> Pad:
    return get_object_or_404(kept().select_related("club"), id=pad_id.lower())


def _moved_pad(request: ClubRequest, pad_id: str) -> Pad:
    """The link that was shared before a pad moved still leads to it, for those who can see its new club."""
    with all_clubs():
        pad = _pad(pad_id)
    if not can_see(request.user, pad.club):
        raise Http404
    return pad
