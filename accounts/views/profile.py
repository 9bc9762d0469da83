"""A player's own settings and data."""

import json

from allauth.account.adapter import get_adapter
from allauth.account.models import EmailAddress
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts import guests, services, slow_work
from accounts.decorators import PlayerRequest, registered_required
from accounts.forms import AddressForm, DeleteAccountForm, NameForm, PreferencesForm
from accounts.limits import allow
from accounts.models import User
from accounts.preferences import preferences_of, update_preferences

BLOCKS_A_PAGE = 20
DOWNLOADS_AN_HOUR = 10
CONFIRMATIONS_AN_HOUR = 5
MAX_PREFERENCES_BYTES = 1024


@never_cache
@login_required
def account_settings(request: PlayerRequest) -> HttpResponse:
    user = request.user
    name_form = NameForm(request.POST if "name" in request.POST else None, initial={"name": user.username})
    table_form = PreferencesForm(
        request.POST if "theme" in request.POST else None,
        initial=preferences_of(user),
        label_suffix="",
    )
    if name_form.is_valid():
        try:
            guests.rename_self(user, name_form.cleaned_data["name"])
            return done(request, _("Your name is now %(name)s.") % {"name": user.shown_name})
        except ValidationError as error:
            name_form.add_error("name", error)
    if table_form.is_valid():
        update_preferences(user, table_form.cleaned_data)
        return done(request, _("Your preferences are saved."))
    blocks = Paginator(user.blocks.select_related("blocked").order_by("-pk"), BLOCKS_A_PAGE)
    context = {
        "name_form": name_form,
        "table_form": table_form,
        "page": blocks.get_page(request.GET.get("page")),
    }
    return render(request, "accounts/settings.html", context)


def done(request: HttpRequest, message: str, level: int = messages.SUCCESS) -> HttpResponse:
    messages.add_message(request, level, message)
    return redirect("account_settings")


@require_POST
def preferences(request: HttpRequest) -> HttpResponse:
    if not isinstance(request.user, User):
        return JsonResponse({"error": "Log in or play as a guest to keep preferences."}, status=403)
    try:
        if request.content_type == "multipart/form-data" or len(request.body) > MAX_PREFERENCES_BYTES:
            raise ValueError
        update_preferences(request.user, json.loads(request.body))
    except (ValueError, RecursionError):
        return JsonResponse({"error": f"Send a JSON object of at most {MAX_PREFERENCES_BYTES} bytes."}, status=400)
    except ValidationError as error:
        return JsonResponse({"error": error.messages[0]}, status=400)
    return HttpResponse(status=204)


@never_cache
@registered_required
def change_address(request: PlayerRequest) -> HttpResponse:
    user, former = request.user, request.user.email
    form = AddressForm(request, user, initial={"email": former})
    if not form.is_valid():
        return render(request, "accounts/address.html", {"form": form})
    if form.cleaned_data["email"] == former:
        return done(request, _("Your email hasn’t changed."))
    if EmailAddress.objects.get_verified(user):
        get_adapter().send_mail("account/email/email_changed", former, {"user": user})
    services.set_address(user, form.cleaned_data["email"])
    messages.success(request, _("Your email is saved.") if user.email else _("Your email was removed."))
    return mail_confirmation(request)


@require_POST
@registered_required
def send_confirmation(request: PlayerRequest) -> HttpResponse:
    return mail_confirmation(request)


def mail_confirmation(request: PlayerRequest) -> HttpResponse:
    user = request.user
    if not (settings.MAIL_ENABLED and user.email):
        return redirect("account_settings")
    if not allow("confirmation", user.pk, CONFIRMATIONS_AN_HOUR, 3600):
        message = _("You’ve asked for too many confirmation links. Please try again in an hour.")
        return done(request, message, messages.ERROR)
    address, _created = EmailAddress.objects.get_or_create(user=user, email=user.email)
    address.send_confirmation(request)
    return done(request, _("A confirmation link is on its way to %(email)s.") % {"email": user.readable_email})


@never_cache
@login_required
@slow_work.files.turn()
def download_data(request: PlayerRequest) -> HttpResponse:
    if not allow("download", request.user.pk, DOWNLOADS_AN_HOUR, 3600):
        message = _("You can download your data %(limit)d times per hour.") % {"limit": DOWNLOADS_AN_HOUR}
        return done(request, message, messages.ERROR)
    return JsonResponse(
        services.personal_data(request.user),
        json_dumps_params={"indent": 2, "ensure_ascii": False},
        headers={"Content-Disposition": 'attachment; filename="nertz-data.json"'},
    )


@never_cache
@login_required
def delete_account(request: PlayerRequest) -> HttpResponse:
    form = DeleteAccountForm(request, request.user)
    if not form.is_valid():
        return render(request, "accounts/delete.html", {"form": form})
    services.delete_account(request.user)
    logout(request)
    messages.success(request, _("Your account was deleted."))
    return redirect("/")


def privacy(request: HttpRequest) -> HttpResponse:
    context = {"guest_days": guests.IDLE_DAYS, "chat_days": settings.CHAT_DAYS, "contact": settings.CONTACT_ADDRESS}
    return render(request, "accounts/privacy.html", context)
