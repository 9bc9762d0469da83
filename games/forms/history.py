from collections.abc import Sequence
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import QueryDict
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.names import tidy
from accounts.search import player_named
from clubs.models import Club
from games.models import Match
from games.services.history.matches import matches_of

EVERY_CLUB = "*"


class PageForm(forms.Form):
    """Pages go by match id, so that the thousandth costs what the first does."""

    before = forms.IntegerField(required=False, min_value=1)

    def older(self, matches: QuerySet[Match]) -> QuerySet[Match]:
        return matches.filter(id__lt=before) if (before := self.chosen.get("before")) else matches

    @property
    def chosen(self) -> dict[str, Any]:
        """What is filled in, and valid."""
        self.is_valid()
        return {name: value for name, value in self.cleaned_data.items() if value}


class FilterForm(PageForm):
    club = forms.ChoiceField(required=False)
    opponent = forms.CharField(
        label=_("Opponent"), required=False, max_length=60, widget=forms.TextInput({"placeholder": _("Any name")})
    )
    kind = forms.ChoiceField(
        label=_("Type"),
        required=False,
        choices=[("", _("Any")), ("ranked", _("Ranked")), ("unranked", _("Not ranked"))],
    )
    result = forms.ChoiceField(
        label=_("Result"),
        required=False,
        choices=[
            ("", _("Any")),
            ("won", pgettext_lazy("matches", "Won")),
            ("tied", pgettext_lazy("matches", "Tied")),
            ("lost", pgettext_lazy("matches", "Lost")),
            ("unfinished", _("Unfinished")),
        ],
    )

    def __init__(self, query: QueryDict, here: Club, clubs: Sequence[Club] = ()) -> None:
        """`clubs` are those that a player may look through for their own matches."""
        super().__init__(query)
        others = [club for club in clubs if club != here]
        self.clubs = {"": [here], EVERY_CLUB: [here, *others], **{club.slug: [club] for club in others}}
        if others:
            choices = [("", here.name), *((club.slug, club.name) for club in others), (EVERY_CLUB, _("All my clubs"))]
            self.fields["club"] = forms.ChoiceField(label=_("Club"), required=False, choices=choices)
        else:
            del self.fields["club"]

    def matches(self, player: User) -> QuerySet[Match]:
        club, opponent, kind, result = (self.chosen.get(name, "") for name in ("club", "opponent", "kind", "result"))
        return matches_of(player, self.clubs[club], tidy(opponent), kind, result)

    @property
    def why_none(self) -> str:
        """For when no match fits."""
        try:
            player_named(self.chosen.get("opponent", ""))
        except ValidationError as refusal:
            if refusal.code == "similar_name":
                return refusal.messages[0]
        return gettext("Try different filters.")


class UploadForm(forms.Form):
    record = forms.FileField(
        label=_("Match record"),
        allow_empty_file=True,
        help_text=_("A file of up to 16 MB, such as one downloaded from a match’s page."),
        error_messages={"required": _("Choose a file first.")},
    )
