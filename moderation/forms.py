from datetime import timedelta
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from accounts.fields import LineField, ParagraphsField
from accounts.models import SiteSettings
from accounts.text import split_list
from accounts.words import read_list
from clubs.models import Club, Sanction
from moderation.models import Appeal, Report
from moderation.services.reasons import REASON_LENGTH
from moderation.services.word_lists import LIST_LENGTH, Edit

Topic, Kind = Report.Topic, Sanction.Kind
TERMS = {"1": "1 hour", "24": "1 day", "168": "1 week", "720": "30 days", "0": "Permanently"}
CLUB_TOPICS = [Topic.NAME, Topic.SAFETY, Topic.CHAT, Topic.SPAM, Topic.OTHER]
PLAYER_TOPICS = [topic for topic in Topic if topic not in (Topic.TIMING, Topic.CONFLICT)]


class TermField(forms.TypedChoiceField):
    def __init__(self, **options: Any) -> None:
        super().__init__(choices=TERMS, initial="24", coerce=lambda hours: timedelta(hours=int(hours)), **options)


class ReportForm(forms.Form):
    topic = forms.ChoiceField(label=_("What’s wrong?"), widget=forms.RadioSelect)
    note = ParagraphsField(
        label=_("Anything to add?"), required=False, max_length=500, widget=forms.Textarea({"rows": 3})
    )

    def __init__(self, *args: Any, about_club: bool, in_family_mode: bool, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        topics = CLUB_TOPICS if about_club else PLAYER_TOPICS
        self.fields["topic"].choices = [(topic.value, topic.label) for topic in topics]  # type: ignore[attr-defined]
        if in_family_mode and not about_club:
            self.fields["note"].help_text = _("If you write here, the report goes only to the site’s administrators.")

    def clean(self) -> None:
        if self.cleaned_data.get("topic") == Topic.OTHER and self.cleaned_data.get("note") == "":
            self.add_error("note", _("Please say what happened."))


class GroundField(forms.ChoiceField):
    """One of the fixed reasons. A request that names none gives the most general."""

    def clean(self, value: Any) -> str:
        return super().clean(value or "other")


class SanctionForm(forms.Form):
    ground = GroundField(label="Reason", choices=Sanction.Ground.choices, initial=Sanction.Ground.OTHER)
    reason = ParagraphsField(
        label="In your own words",
        required=False,
        max_length=REASON_LENGTH,
        help_text="Needed for “Breaking the rules”. The player may read this, and report it.",
        widget=forms.Textarea({"rows": 2}),
    )
    lasts = TermField(label="A mute, bar or ban lasts")
    site_wide = forms.BooleanField(label="On the whole site", required=False)
    close = forms.BooleanField(label="Then close the case", required=False, initial=True)
    kind = forms.TypedChoiceField(choices=[pair for pair in Kind.choices if pair[0] != Kind.REMOVAL], coerce=Kind)


class AppealForm(forms.Form):
    ground = GroundField(label=_("Why should it be lifted?"), choices=Appeal.Ground.choices, widget=forms.RadioSelect)
    text = ParagraphsField(
        label=_("Anything to add?"), required=False, max_length=1000, widget=forms.Textarea({"rows": 4})
    )

    def __init__(self, *args: Any, may_type: bool, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not may_type:
            del self.fields["text"]


class WordListField(forms.CharField):
    widget = forms.Textarea({"rows": 6, "autocapitalize": "none", "spellcheck": "false"})

    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, max_length=LIST_LENGTH, **options)

    def clean(self, value: Any) -> list[str]:
        return read_list(super().clean((value or "").replace("\r\n", "\n")))


class WordsForm(forms.Form):
    """Each list comes back with a copy of how it was shown, which tells this moderator's changes from another's."""

    COLUMNS = {"words": "extra_words", "allowed": "allowed_words"}

    words = WordListField(
        label="Words to block",
        help_text="Words, phrases or emoji, one on each line or between commas. "
        "Whole words match; write bad* or *bad to match longer words too.",
    )
    allowed = WordListField(
        label="Words to allow",
        help_text="Words that are harmless in your language, such as “Pik Ass” in German. "
        "They still aren’t allowed in the club’s name or description, which outsiders see.",
    )
    words_shown = forms.CharField(required=False, widget=forms.HiddenInput)
    allowed_shown = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: QueryDict | None, club: Club) -> None:
        lists = {name: "\n".join(split_list(getattr(club, column))) for name, column in self.COLUMNS.items()}
        shown = {f"{name}_shown": words for name, words in lists.items()}
        super().__init__(None if data is None else shown | data.dict(), initial=lists | shown)

    @property
    def edits(self) -> dict[str, Edit]:
        data = self.cleaned_data
        return {
            column: Edit(split_list(data[f"{name}_shown"]), data[name])
            for name, column in self.COLUMNS.items()
            if name in self.data
        }

    @property
    def new_phrases(self) -> list[str]:
        shown = split_list(self.cleaned_data["words_shown"])
        return [word for word in self.cleaned_data["words"] if " " in word and word not in shown]


class SiteForm(forms.ModelForm):
    class Meta:
        model = SiteSettings
        fields = ["notice", "registration_open"]
        field_classes = {"notice": LineField}
        labels = {"registration_open": "New players can sign up"}
        help_texts = {"registration_open": "Guests can play either way."}
