"""allauth's pages, adapted for guests (who are logged in, yet may sign up or log in) and for a site without mail."""

from typing import Any

from allauth.account import views as allauth
from allauth.account.utils import get_login_redirect_url
from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied, ValidationError
from django.forms import Form
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views import View
from django.views.generic import FormView

from accounts.adapter import guest_of
from accounts.decorators import posts_a_minute
from accounts.family import require_pin_to_leave
from accounts.limits import allow, client_address

SIGNUPS_AN_HOUR = 100


class NotRegisteredYet(View):
    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if request.user.is_authenticated and not guest_of(request):
            return HttpResponseRedirect(get_login_redirect_url(request))
        return super().dispatch(request, *args, **kwargs)


class ReplacesThePlayer(FormView):
    """A form that logs somebody in. If that logs out a player whose family mode is locked, it needs their PIN."""

    def is_another_player(self) -> bool:
        return True

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(asks_pin=self.is_another_player(), **kwargs)

    def form_valid(self, form: Form) -> HttpResponse:
        try:
            if self.is_another_player():
                require_pin_to_leave(self.request.user, self.request.POST.get("pin", ""))
        except ValidationError as refusal:
            form.add_error(None, refusal)
            return self.form_invalid(form)
        return super().form_valid(form)


class LoginView(NotRegisteredYet, ReplacesThePlayer, allauth.LoginView):
    pass


class LogoutView(allauth.LogoutView):
    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            require_pin_to_leave(request.user, request.POST.get("pin", ""))
        except ValidationError as refusal:
            return self.render_to_response(self.get_context_data(problem=refusal.messages[0]))
        return super().post(request, *args, **kwargs)


class SignupView(NotRegisteredYet, allauth.SignupView):
    def get_initial(self) -> dict[str, Any]:
        guest = guest_of(self.request)
        return super().get_initial() | ({"username": guest.username} if guest else {})

    def form_valid(self, form: Form) -> HttpResponse:
        try:
            if not allow("signup", client_address(self.request), SIGNUPS_AN_HOUR, 3600):
                message = _("Too many people have signed up from your network. Please try again in an hour.")
                raise ValidationError(message, "too_many_signups")
            return super().form_valid(form)
        except ValidationError as error:
            form.add_error(None, error)
            return self.form_invalid(form)


class ResetView(ReplacesThePlayer, allauth.PasswordResetFromKeyView):
    def is_another_player(self) -> bool:
        return self.request.user != self.reset_user

    def logout(self) -> None:
        """allauth calls this when another account's link is merely opened, which would cost a guest everything."""


login = posts_a_minute("account_login", 300)(LoginView.as_view())
logout = LogoutView.as_view()
signup = posts_a_minute("account_signup", 300)(SignupView.as_view())
password_reset_from_key = posts_a_minute("account_reset_password_from_key", 120)(ResetView.as_view())


def admin_login(request: HttpRequest) -> HttpResponse:
    """Leads to the site's log-in. Django's own would drop a guest without asking."""
    if request.user.is_authenticated and not guest_of(request) and not request.user.is_staff:
        # The log-in would send them back here.
        raise PermissionDenied(_("This page is for the site’s administrators."))
    return redirect_to_login(request.GET.get("next") or reverse("admin:index"))


@posts_a_minute("account_reset_password", 60)
def password_reset(request: HttpRequest) -> HttpResponse:
    if not settings.MAIL_ENABLED:
        return _no_mail(request)
    return allauth.password_reset(request)


def password_reset_done(request: HttpRequest) -> HttpResponse:
    return render(request, "account/password_reset_done.html") if settings.MAIL_ENABLED else _no_mail(request)


def _no_mail(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/no_mail.html", {"contact": settings.CONTACT_ADDRESS})
