from typing import Any

from allauth.account import forms as allauth
from django import forms
from django.conf import settings
from django.contrib.auth import authenticate
from django.core.exceptions import ValidationError
from django.http import HttpRequest

from accounts import addresses
from accounts.fields import AddressField
from accounts.models import User
from accounts.names import MAX_LENGTH
from accounts.preferences import BACKS

NAME_HELP = f"Other players see it, so avoid your full name. Up to {MAX_LENGTH} characters, in any language."
PASSWORD_HELP = "At least 8 characters, and not a common password."


class Reworded(forms.Form):
    """Gives allauth's fields this site's labels and help."""

    wording: dict[str, tuple[str, str]] = {
        "login": ("Name or e-mail address", ""),
        "username": ("Name", NAME_HELP),
        "email": ("E-mail address", ""),
        "password": ("Password", ""),
        "oldpassword": ("Current password", ""),
        "password1": ("New password", PASSWORD_HELP),
        "password2": ("New password again", ""),
    }

    def reword(self, **special: tuple[str, str]) -> None:
        self.label_suffix = ""
        if "email" in self.fields:
            self.fields["email"] = AddressField(required=self.fields["email"].required)
        for name, field in self.fields.items():
            field.widget.attrs.pop("placeholder", None)
            field.label, field.help_text = (self.wording | special).get(name, (field.label, field.help_text))


class LoginForm(allauth.LoginForm, Reworded):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.reword(remember=("Stay logged in on this device", ""))
        self.fields["login"].widget.attrs |= {"autocomplete": "username", "autocapitalize": "none"}
        self.fields["remember"].initial = True


class SignupForm(allauth.SignupForm, Reworded):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        use = (
            "Once confirmed, it lets you reset a forgotten password."
            if settings.MAIL_ENABLED
            else "You can log in with it."
        )
        self.reword(
            email=("E-mail address (optional)", f"{use} Other players never see it."),
            password1=("Password", PASSWORD_HELP),
            password2=("Password again", ""),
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
        label_suffix="",
        help_text=NAME_HELP,
        widget=forms.TextInput({"maxlength": MAX_LENGTH, "autocomplete": "nickname"}),
    )


class PreferencesForm(forms.Form):
    back = forms.TypedChoiceField(
        choices=[("", "Any"), *((back, f"Back {back + 1}") for back in range(BACKS))],
        coerce=int,
        empty_value=None,
        required=False,
        widget=forms.RadioSelect,
    )
    theme = forms.ChoiceField(choices={"auto": "Same as my device", "light": "Light", "dark": "Dark"})
    four_colour = forms.BooleanField(required=False, label="Four-color suits")
    large_print = forms.BooleanField(required=False, label="Large print")
    left_handed = forms.BooleanField(required=False, label="Left-handed layout")
    reduced_motion = forms.BooleanField(required=False, label="Reduced motion")
    highlight = forms.BooleanField(required=False, label="Highlight playable cards")
    muted = forms.BooleanField(required=False, label="Mute sounds")
    full_matches = forms.BooleanField(required=False, label="Play now deals full matches")


class PasswordConfirmForm(forms.Form):
    """For what somebody at an unattended computer should not be able to do. A guest has no password to ask for."""

    password = forms.CharField(
        label="Your password", strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )

    def __init__(self, request: HttpRequest, user: User, **kwargs: Any) -> None:
        super().__init__(request.POST if request.method == "POST" else None, label_suffix="", **kwargs)
        self.request, self.user = request, user
        if user.is_guest:
            del self.fields["password"]

    def clean_password(self) -> None:
        if authenticate(self.request, username=self.user.username, password=self.cleaned_data["password"]) != self.user:
            raise ValidationError("That is not your password.")


class AddressForm(PasswordConfirmForm):
    field_order = ["email", "password"]
    email = AddressField(label="E-mail address", required=False, help_text="Leave it empty to keep no address.")

    def clean_email(self) -> str:
        email = self.cleaned_data["email"]
        addresses.check_free(email, self.user)
        return email
