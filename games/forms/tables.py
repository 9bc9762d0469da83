"""The choices of somebody who opens or hosts a table."""

from typing import Any

from django import forms
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext
from django_stubs_ext import StrOrPromise

from games.engine.rules import MAX_SEATS, MIN_SEATS
from games.forms.bots import BotForm
from games.forms.rules import RulesForm


def count(label: StrOrPromise, least: int, most: int, initial: int) -> forms.TypedChoiceField:
    message = format_lazy(_("“{label}” must be from {least} to {most}."), label=label, least=least, most=most)
    return forms.TypedChoiceField(
        label=label,
        choices=[(number, str(number)) for number in range(least, most + 1)],
        coerce=int,
        initial=initial,
        error_messages={"invalid_choice": message, "required": message},
    )


class SeatsAndRulesForm(RulesForm):
    seats = count(_("Seats"), MIN_SEATS, MAX_SEATS, initial=4)


class NewTableForm(SeatsAndRulesForm):
    public = forms.TypedChoiceField(
        label=_("Who can join"),
        choices=[
            ("True", _("Anybody: list it in the lobby")),
            ("False", _("By invitation: only with the link or code")),
        ],
        coerce="True".__eq__,
        initial="True",
        widget=forms.RadioSelect,
    )
    bots = count(_("Bots"), 0, MAX_SEATS - 1, initial=0)
    level = BotForm.base_fields["level"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["level"].label = _("Bot level")

    def clean(self) -> None:
        seats, bots = self.cleaned_data.get("seats"), self.cleaned_data.get("bots")
        if seats and bots and bots >= seats:
            message = ngettext(
                "One seat is yours, so you can have only %(most)d bot.",
                "One seat is yours, so you can have %(most)d bots at most.",
                seats - 1,
            )
            self.add_error("bots", message % {"most": seats - 1})
