from typing import Any

from allauth.account import forms as allauth
from django import forms
from django.conf import settings
from django.contrib.auth import authenticate
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy
from django_stubs_ext import StrOrPromise

from accounts import addresses
from accounts.family import require_pin_to_leave
from accounts.fields import AddressField
from accounts.models import User
from accounts.names import MAX_LENGTH
from accounts.preferences import BACKS

LabelAndHelp = tuple[StrOrPromise, StrOrPromise]

NAME_HELP = format_lazy(
    _("Other players see it, so avoid your full name. Up to {most} characters, in any language."), most=MAX_LENGTH
)
PASSWORD_HELP = _("At least 8 characters, and not a common password.")


class Reworded(forms.Form):
    """Gives allauth's fields this site's labels and help."""

    wording: dict[str, LabelAndHelp] = {
        "login": (_("Name or email"), ""),
        "username": (_("Name"), NAME_HELP),
        "email": (_("Email"), ""),
        "password": (_("Password"), ""),
        "oldpassword": (_("Current password"), ""),
        "password1": (_("New password"), PASSWORD_HELP),
        "password2": (_("Confirm new password"), ""),
    }

    def reword(self, **special: LabelAndHelp) -> None:
        self.label_suffix = ""
        if "email" in self.fields:
            self.fields["email"] = AddressField(required=self.fields["email"].required)
        for name, field in self.fields.items():
            field.widget.attrs.pop("placeholder", None)
            field.label, field.help_text = (self.wording | special).get(name, (field.label, field.help_text))


class LoginForm(allauth.LoginForm, Reworded):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.reword(remember=(_("Stay logged in on this device"), ""))
        self.fields["login"].widget.attrs |= {"autocomplete": "username", "autocapitalize": "none"}
        self.fields["remember"].initial = True


class SignupForm(allauth.SignupForm, Reworded):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        use = (
            _("Once confirmed, it lets you reset a forgotten password. Other players never see it.")
            if settings.MAIL_ENABLED
            else _("You can log in with it. Other players never see it.")
        )
        self.reword(
            email=(_("Email (optional)"), use),
            password1=(_("Password"), PASSWORD_HELP),
            password2=(_("Confirm password"), ""),
        )
        self.fields["username"].widget.attrs["maxlength"] = MAX_LENGTH

    def validate_unique_email(self, value: str) -> str:
        addresses.check_free(value)
        return value


class ChangePasswordForm(allauth.ChangePasswordForm, Reworded):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.reword()


class ResetPasswordForm(allauth.ResetPasswordForm, Reworded):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.reword()

    def clean_email(self) -> str:
        owner = addresses.owner_of(self.cleaned_data["email"])
        self.users = [owner] if owner and owner.is_active else []
        return self.cleaned_data["email"]


class ResetPasswordKeyForm(allauth.ResetPasswordKeyForm, Reworded):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.reword()


class NameForm(forms.Form):
    name = forms.CharField(
        label=_("Name"),
        label_suffix="",
        help_text=NAME_HELP,
        widget=forms.TextInput({"maxlength": MAX_LENGTH, "autocomplete": "nickname"}),
    )


class PreferencesForm(forms.Form):
    back = forms.TypedChoiceField(
        choices=[
            ("", pgettext_lazy("card back", "Any")),
            *((back, format_lazy(_("Card back {number}"), number=back + 1)) for back in range(BACKS)),
        ],
        coerce=int,
        empty_value=None,
        required=False,
        widget=forms.RadioSelect,
    )
    theme = forms.ChoiceField(
        label=_("Theme"), choices={"auto": _("Same as my device"), "light": _("Light"), "dark": _("Dark")}
    )
    four_colour = forms.BooleanField(required=False, label=_("Four-color suits"))
    large_print = forms.BooleanField(required=False, label=_("Large print"))
    left_handed = forms.BooleanField(required=False, label=_("Left-handed layout"))
    reduced_motion = forms.BooleanField(required=False, label=_("Reduced motion"))
    highlight = forms.BooleanField(required=False, label=_("Highlight playable cards"))
    muted = forms.BooleanField(required=False, label=_("Mute sounds"))
    full_matches = forms.BooleanField(required=False, label=_("Play now starts a full match"))


class PasswordConfirmForm(forms.Form):
    """For what somebody at an unattended computer should not be able to do. A guest has no password to ask for."""

    password = forms.CharField(
        label=_("Your password"), strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )

    def __init__(self, request: HttpRequest, user: User, **kwargs: Any) -> None:
        super().__init__(request.POST if request.method == "POST" else None, label_suffix="", **kwargs)
        self.request, self.user = request, user
        if user.is_guest:
            del self.fields["password"]

    def clean_password(self) -> None:
        if authenticate(self.request, username=self.user.username, password=self.cleaned_data["password"]) != self.user:
            raise ValidationError(_("That isn’t your password."))


class DeleteAccountForm(PasswordConfirmForm):
    def clean(self) -> None:
        require_pin_to_leave(self.user, self.data.get("pin", ""))


class AddressForm(PasswordConfirmForm):
    field_order = ["email", "password"]
    email = AddressField(label=_("Email"), required=False, help_text=_("Leave it empty to remove your email."))

    def clean_email(self) -> str:
        email = self.cleaned_data["email"]
        addresses.check_free(email, self.user)
        return email
