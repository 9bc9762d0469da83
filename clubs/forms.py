import unicodedata
from datetime import timedelta
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms

from accounts.letters import is_letter
from accounts.models import User
from accounts.names import tidy
from accounts.words import has_bad_word
from clubs.models import DEFAULT_NAME, Club, Joining
from clubs.permissions import sees_typed_text

PRIVATE = "private"
ACCESS = {
    Joining.OPEN.value: "Listed, and any registered player can join",
    Joining.REQUEST.value: "Listed, and players ask to join",
    Joining.INVITE.value: "Listed, but joining takes an invitation",
    PRIVATE: "Private: only the people you invite know that it exists",
}
DIRECTION_MARKS = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}
LIFETIMES = {"1": "A day", "7": "A week", "30": "30 days", "0": "Until revoked"}


@cache
def time_zones() -> list[tuple[str, str]]:
    names = sorted(name for name in available_timezones() if "/" in name)
    return [(name, name.replace("_", " ")) for name in ["UTC", *names]]


class TextareaField(forms.CharField):
    def to_python(self, value: Any) -> str | None:
        """A browser counts a line break as one character, and sends two."""
        return super().to_python(value.replace("\r\n", "\n") if value else value)


class ClubForm(forms.ModelForm):
    access = forms.ChoiceField(label="Who can join", choices=ACCESS, widget=forms.RadioSelect)
    time_zone = forms.ChoiceField(choices=time_zones, help_text="The daily deal turns over at midnight here.")

    field_order = ["name", "description", "access"]

    class Meta:
        model = Club
        fields = ["name", "description", "accent", "time_zone", "family_mode"]
        field_classes = {"description": TextareaField}
        labels = {"accent": "Color of the felt"}
        help_texts = {
            "description": "Optional. Who is the club for, and when do you play?",
            "family_mode": "Quick phrases only. Members see no typed text here but the club’s own.",
        }
        widgets = {
            "description": forms.Textarea({"rows": 3}),
            "accent": forms.RadioSelect({"class": "swatches"}),
        }

    def __init__(self, *args: Any, user: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        club = self.instance
        if not sees_typed_text(user, None):
            del self.fields["description"]
        self.initial["access"] = club.joining if club.listed else PRIVATE
        self.fields["accent"].widget.option_template_name = "clubs/swatch.html"
        if club.pk is None:
            self.fields["time_zone"].widget.attrs["data-guess-zone"] = not self.is_bound
        elif club.is_default:
            for name in ("name", "access", "accent"):
                del self.fields[name]

    def clean_name(self) -> str:
        name = tidy(self.cleaned_data["name"])
        if any(unicodedata.category(c) == "Cc" or unicodedata.bidirectional(c) in DIRECTION_MARKS for c in name):
            raise forms.ValidationError("A name cannot contain control characters.")
        if not any(map(is_letter, name)):
            raise forms.ValidationError("A name needs at least one letter or digit.")
        if name.casefold() == DEFAULT_NAME.casefold():
            raise forms.ValidationError("That is the site’s own name. Please add something of yours to it.")
        return welcome(name)

    def clean_description(self) -> str:
        return welcome(self.cleaned_data["description"])

    def clean_access(self) -> str:
        access = self.cleaned_data["access"]
        self.instance.listed = access != PRIVATE
        self.instance.joining = access if self.instance.listed else Joining.INVITE
        return access

    def values(self) -> dict[str, Any]:
        """By column."""
        columns = [name for name in self.fields if name != "access"]
        if "access" in self.fields:
            columns += ["listed", "joining"]
        return {column: getattr(self.instance, column) for column in columns}


def welcome(text: str) -> str:
    if has_bad_word(text):
        raise forms.ValidationError("This has a word that is not welcome here. Please put it another way.")
    return text


class InviteForm(forms.Form):
    lasts = forms.TypedChoiceField(
        label="The link works for", choices=LIFETIMES, initial="7", coerce=lambda days: timedelta(days=int(days))
    )


class GuestNameForm(forms.Form):
    name = forms.CharField(label="Your name", required=False, max_length=100, help_text="Or leave it, and we pick one.")


class SearchForm(forms.Form):
    q = forms.CharField(required=False, max_length=100)

    @property
    def text(self) -> str:
        return tidy(self.cleaned_data["q"]) if self.is_valid() else ""


class AppointForm(forms.Form):
    name = forms.CharField(label="Make a moderator of", max_length=100, help_text="A registered player’s name.")

    def clean_name(self) -> User:
        try:
            return User.objects.get_by_natural_key(self.cleaned_data["name"])
        except User.DoesNotExist:
            raise forms.ValidationError("No player has that name.") from None
