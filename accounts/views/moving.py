"""The two ends of a guest's move to another device."""

import segno
from allauth.account.utils import get_next_redirect_url
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts import moving
from accounts.decorators import PlayerRequest, limited

LONGEST_WAY_BACK = 120  # characters, so that the QR code stays easy to scan


@require_safe
@never_cache
@login_required
@limited("move", 30, 600)
def offer(request: PlayerRequest) -> HttpResponse:
    if not request.user.is_guest:
        return render(request, "accounts/move.html")
    back = _way_back(request)
    path = reverse("account_arrive", args=[moving.token_for(request.user)], query={"next": back} if back else None)
    link = request.build_absolute_uri(path)
    qr_code = segno.make_qr(link).svg_inline(light="#fff", omitsize=True)
    context = {"link": link, "qr_code": qr_code, "minutes": moving.MINUTES, "back": back}
    return render(request, "accounts/move.html", context)


@never_cache
def arrive(request: HttpRequest, token: str) -> HttpResponse:
    """Opening the link changes nothing, since a chat's preview or a mail's scanner opens it first."""
    guest, problem = moving.guest_for(token), None
    if guest and request.method == "POST" and guest != request.user:
        try:
            moving.move_here(request, guest, request.POST.get("pin", ""))
        except ValidationError as refusal:
            guest, problem = moving.guest_for(token), refusal.messages[0]  # It may have been used just now.
        else:
            messages.success(request, _("You’re now playing as %(name)s on this device.") % {"name": guest.shown_name})
            return HttpResponseRedirect(_way_back(request) or "/")
    return render(request, "accounts/arrive.html", {"guest": guest, "problem": problem, "minutes": moving.MINUTES})


def _way_back(request: HttpRequest) -> str:
    """The page, such as a table's, on which the move began."""
    path = get_next_redirect_url(request) or ""
    return path if path.startswith("/") and path.isascii() and len(path) <= LONGEST_WAY_BACK else ""
