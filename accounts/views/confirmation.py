"""Where the link that confirms an address leads. It never logs anybody in or out."""

from allauth.account.models import EmailConfirmationHMAC
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from accounts import addresses
from accounts.forms import PasswordConfirmForm


@never_cache
def confirm_address(request: HttpRequest, key: str) -> HttpResponse:
    """The link alone is not enough: after a typo it is with a stranger, who could then reset the password."""
    link = EmailConfirmationHMAC.from_key(key)
    if link is None:
        return render(request, "account/email_confirm.html")
    address = link.email_address
    is_own = request.user == address.user
    form = PasswordConfirmForm(request, address.user)
    if is_own:
        form.fields.pop("password", None)
    if form.is_valid():
        try:
            addresses.confirm(address)
        except ValidationError as refusal:
            form.add_error(None, refusal)
        else:
            messages.success(request, _("%(name)s’s email is confirmed.") % {"name": address.user})
            return redirect("account_settings" if is_own else "/")
    return render(request, "account/email_confirm.html", {"player": address.user, "form": form, "is_own": is_own})
