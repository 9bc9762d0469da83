"""The page on which a parent turns family mode on, and locks it."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import BadRequest, ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from accounts import family
from accounts.decorators import PlayerRequest, posts_a_minute


@never_cache
@login_required
@posts_a_minute("family_mode", 60)
def family_mode(request: PlayerRequest) -> HttpResponse:
    problem = None
    if request.method == "POST":
        try:
            messages.success(request, _change(request))
            return redirect("family_mode")
        except ValidationError as refusal:
            problem = refusal.messages[0]
    context = {"problem": problem, "digits": family.PIN_DIGITS, "contact": settings.CONTACT_ADDRESS}
    return render(request, "accounts/family.html", context)


def _change(request: PlayerRequest) -> str:
    """Does what the button asks, and returns what to tell the parent."""
    user, pin = request.user, request.POST.get("pin", "")
    match request.POST.get("do"):
        case "on" | "off" as switch:
            family.set_family_mode(user, switch == "on", pin)
            return _("Family mode is on.") if switch == "on" else _("Family mode is off.")
        case "lock":
            if pin != request.POST.get("pin_again"):
                raise ValidationError(_("The two PINs don’t match."), "pins_differ")
            family.lock(user, pin)
            return _("Family mode is on and locked.")
        case "unlock":
            family.unlock(user, pin)
            return _("PIN removed. Family mode is still on.")
    raise BadRequest("No such action.")
