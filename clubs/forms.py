from datetime import timedelta
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from accounts import search
from accounts.fields import LineField, ParagraphsField, PlayerField
from accounts.models import User
from accounts.names import tidy
from accounts.text import clean_line
from accounts.words import check_words
from clubs.models import DEFAULT_NAME, Club, Joining
from clubs.models.club import NOTICE_LENGTH
from clubs.permissions import sees_typed_text
from clubs.time_zones import time_zones

PRIVATE = "private"
ACCESS = {
    Joining.OPEN.value: _("Listed, and any registered player can join"),
    Joining.REQUEST.value: _("Listed, and players ask to join"),
    Joining.INVITE.value: _("Listed, but joining takes an invitation"),
    PRIVATE: _("Private: only the people you invite know that it exists"),
}
LIFETIMES = {"1": _("A day"), "7": _("A week"), "30": _("30 days"), "0": _("Until revoked")}


class ClubForm(forms.ModelForm):
    access = forms.ChoiceField(label=_("Who can join"), choices=ACCESS, widget=forms.RadioSelect)
    time_zone = forms.ChoiceField(
        label=_("Time zone"), help_text=_("A new daily deal starts at midnight in this time zone.")
    )

    field_order = ["name", "description", "access"]

    class Meta:
        model = Club
        fields = ["name", "description", "accent", "time_zone", "family_mode"]
        field_classes = {"description": ParagraphsField}
        labels = {
            "name": _("Name"),
            "description": _("Description"),
            "accent": _("Felt color"),
            "family_mode": _("Family mode"),
        }
        help_texts = {
            "description": _("Optional. Who is the club for, and when do you play?"),
            "family_mode": _("Quick phrases only. Members see no typed text here but the club’s own."),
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
        self.fields["time_zone"].choices = time_zones(club.time_zone)  # type: ignore[attr-defined]
        if club.pk is None:
            self.fields["time_zone"].widget.attrs["data-guess-zone"] = not self.is_bound
        elif club.is_default:
            for name in ("name", "access", "accent"):
                del self.fields[name]

    def clean_name(self) -> str:
        typed = self.cleaned_data["name"]
        if {"\N{LEFT-TO-RIGHT OVERRIDE}", "\N{RIGHT-TO-LEFT OVERRIDE}"} & set(typed):
            raise forms.ValidationError(_("A name cannot contain control characters."))
        name, in_plain_letters = clean_line(typed), tidy(clean_line(typed))
        self.fields["name"].run_validators(in_plain_letters)  # one character can be a whole phrase wide
        if not any(map(str.isalnum, name)):
            raise forms.ValidationError(_("A name needs at least one letter or digit."))
        if in_plain_letters.casefold() == DEFAULT_NAME.casefold():
            raise forms.ValidationError(_("That is the site’s own name. Please add something of yours to it."))
        return self._welcome("name", name)

    def clean_description(self) -> str:
        return self._welcome("description", self.cleaned_data["description"])

    def _welcome(self, field: str, text: str) -> str:
        """Outsiders read the name and the description, so the club's allowed words do not count here."""
        if text != self.initial.get(field):
            check_words(text)
        return text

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


class NoticeForm(forms.Form):
    notice = ParagraphsField(
        label=_("Pinned notice"),
        help_text=_("It goes at the top of the club’s home page, for anybody who can see the club."),
        required=False,
        max_length=NOTICE_LENGTH,
        widget=forms.Textarea({"rows": 5}),
    )


class InviteForm(forms.Form):
    lasts = forms.TypedChoiceField(
        label=_("The link works for"), choices=LIFETIMES, initial="7", coerce=lambda days: timedelta(days=int(days))
    )


class GuestNameForm(forms.Form):
    name = forms.CharField(
        label=_("Your name"), required=False, max_length=100, help_text=_("Or leave it blank, and we’ll pick one.")
    )


class SearchForm(forms.Form):
    q = LineField(required=False)

    @property
    def text(self) -> str:
        return self.cleaned_data["q"][: search.MAX_LENGTH] if self.is_valid() else ""


class AppointForm(forms.Form):
    name = PlayerField(label=_("New moderator"), max_length=100, help_text=_("A registered player’s name."))
