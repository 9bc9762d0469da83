"""The question that a guest is asked after logging in to an account."""

from allauth.account.utils import get_next_redirect_url
from django.contrib import messages
from django.contrib.auth import login
from django.core.exceptions import ValidationError
from django.http import HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from accounts import merging
from accounts.decorators import PlayerRequest, registered_required
from accounts.family import require_pin_to_leave
from accounts.models import User
from accounts.signals import announce_access_change


@never_cache
@registered_required
def whose_games(request: PlayerRequest) -> HttpResponse:
    guest, problem = merging.former_guest(request.session), None
    if guest:
        try:
            is_answered = _act_on_answer(request, guest)
        except ValidationError as refusal:
            is_answered, problem = False, " ".join(refusal.messages)
        if not is_answered:
            return render(request, "accounts/whose_games.html", {"guest": guest, "problem": problem})
    request.session.pop(merging.FORMER_GUEST, None)
    return HttpResponseRedirect(get_next_redirect_url(request) or "/")


def _act_on_answer(request: PlayerRequest, guest: User) -> bool:
    user, params = request.user, {"name": guest.shown_name}
    match request.POST.get("do"):
        case "merge":
            merging.merge(guest, user, request.POST.get("pin", ""))
            messages.success(request, _("Everything from %(name)s is in your account now.") % params)
        case "leave":
            params["things"] = "; ".join(merging.belongings(guest))
            merging.leave_behind(guest)
            message = (
                _("Left behind with %(name)s: %(things)s.") if params["things"] else _("You left %(name)s behind.")
            )
            messages.info(request, message % params)
        case "return":
            require_pin_to_leave(user, request.POST.get("pin", ""))
            login(request, guest)
            announce_access_change(user.pk)
            messages.info(request, _("You’re playing as %(name)s again. Sign up to keep these games.") % params)
        case _:
            return False
    return True
