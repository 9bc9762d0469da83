"""What a player is told: their sanctions, their appeals and their reports, in every club."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts.decorators import PlayerRequest
from accounts.models import User
from clubs.models import Sanction
from clubs.permissions import sees_typed_text
from clubs.scope import ClubRequest, all_clubs, club_view
from clubs.views.common import page_of
from moderation.forms import AppealForm
from moderation.models import Report
from moderation.services import sanctions
from moderation.views.common import back, number

REPORTS_SHOWN = 20


@login_required
@require_safe
@never_cache
def standing(request: PlayerRequest) -> HttpResponse:
    with all_clubs():
        held = Sanction.objects.filter(user=request.user).select_related("club", "user", "appeal")
        held = held.prefetch_related("user__blocks")
        made = Report.objects.filter(reporter=request.user).select_related("club", "case__subject").order_by("-id")
        context = {"page": page_of(request, held), "reports": made[:REPORTS_SHOWN]}
        return render(request, "moderation/standing.html", context)


@login_required
@never_cache
def appeal(request: PlayerRequest, sanction_id: int) -> HttpResponse:
    with all_clubs():
        sanction = get_object_or_404(Sanction, pk=sanction_id, user=request.user)
    form = AppealForm(
        request.POST if request.method == "POST" else None, may_type=sees_typed_text(request.user, sanction.club)
    )
    if form.is_valid():
        try:
            sanctions.appeal(sanction, request.user, **form.cleaned_data)
        except ValidationError as refusal:
            form.add_error(None, refusal)
        else:
            messages.success(request, _("Your appeal was sent. The answer will appear here."))
            return redirect("standing")
    return render(request, "moderation/appeal.html", {"form": form, "sanction": sanction})


@club_view
@require_safe
@never_cache
def notices(request: ClubRequest) -> HttpResponse:
    return render(request, "moderation/notice_list.html")


@club_view
@require_POST
def dismiss(request: ClubRequest) -> HttpResponse:
    if isinstance(request.user, User):
        with all_clubs():
            if "sanction" in request.POST:
                Sanction.objects.filter(user=request.user, pk=number(request.POST["sanction"])).update(seen=True)
            else:
                Report.objects.filter(reporter=request.user, case__closed_at__isnull=False).update(seen=True)
    if request.htmx:
        return render(request, "moderation/notice_list.html")
    return back(request, request.club.url("home"))
