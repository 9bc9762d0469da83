from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from accounts.models import User
from accounts.search import players_named
from accounts.text import split_list
from clubs.models import Club
from clubs.time_zones import time_zones
from games.bots.levels import LEVELS
from games.bots.profile import Profile
from games.engine.cards import DECK, SUITS
from games.engine.rules import MAX_SEATS, PRESETS, Rules, for_rounds
from games.forms.rules import RulesForm
from games.models.challenges import MAX_ROUNDS, Audience
from games.services.challenges.access import invitable, known_by_name
from games.services.challenges.making import Terms, fresh_terms

MAX_NAMES = 30
LENGTHS = {
    1: _("1 hour"),
    3: _("3 hours"),
    12: _("12 hours"),
    24: _("1 day"),
    72: _("3 days"),
    168: _("1 week"),
    336: _("2 weeks"),
}
UNUSED_RULES = ("target", "max_rounds", "handicap")


def one_of(
    label: StrOrPromise, choices: Mapping[int, StrOrPromise], initial: int, error: StrOrPromise
) -> forms.TypedChoiceField:
    errors = dict.fromkeys(("required", "invalid_choice"), error)
    return forms.TypedChoiceField(
        label=label, choices=list(choices.items()), coerce=int, initial=initial, error_messages=errors
    )


class InvitationForm(forms.Form):
    """Who may play, and until when. A visitor without an account is `user` None."""

    names = forms.CharField(
        label=_("Invite by name"),
        required=False,
        max_length=2000,
        help_text=_(
            "Registered players, or guests you have played with. Separate names with commas. "
            "Leave it empty to get a link that you can send to anybody."
        ),
        widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "words", "spellcheck": "false"}),
    )
    by_link = forms.BooleanField(label=_("Let anybody with the link play too"), required=False)
    whole_club = forms.BooleanField(label=_("Invite the whole club"), required=False)
    hours = one_of(_("Time to play"), LENGTHS, 72, _("Choose a time from one hour to two weeks."))

    def __init__(self, *args: Any, club: Club, user: User | None, friend: User | None = None, **kwargs: Any) -> None:
        """`friend` is the player whose page led here."""
        super().__init__(*args, **kwargs)
        self.club, self.user, self.friend = club, user, friend
        if club.is_default:
            self.fields["whole_club"].label = _("List it for everybody on the site")

    def clean_names(self) -> list[User]:
        if not (names := split_list(self.cleaned_data["names"])):
            return []
        user = self._registered()
        if len(names) > MAX_NAMES:
            message = _("You can name up to %(limit)d people. For more, send a link or invite the whole club.")
            raise ValidationError(message, "too_many_names", {"limit": MAX_NAMES})
        others = [
            player for player in players_named(names, known_by_name(self.club, user, self.friend)) if player != user
        ]
        if not others:
            raise ValidationError(
                _("That is your own name. Name somebody else, or leave this empty to get a link for anybody."),
                "own_name",
            )
        invited = list(invitable(self.club, user, others))
        # One sentence for every cause, so that it tells nobody of a block or a ban.
        if refused := [other for other in others if other not in invited]:
            if self.club.is_default:
                message = _("%(name)s cannot be invited.")
            else:
                message = _("%(name)s cannot be invited. Only the club’s members play here.")
            raise ValidationError(
                [ValidationError(message, "not_invitable", {"name": other.shown_name}) for other in refused]
            )
        return invited

    def clean_whole_club(self) -> bool:
        return self.cleaned_data["whole_club"] and bool(self._registered())

    def _registered(self) -> User:
        if self.user is None or self.user.is_guest:
            raise ValidationError(_("Guests challenge by link. Sign up to invite people by name, or a whole club."))
        return self.user

    @property
    def length(self) -> timedelta:
        return timedelta(hours=self.cleaned_data["hours"])

    @property
    def audience(self) -> Audience:
        data = self.cleaned_data
        if data["whole_club"]:
            return Audience.CLUB
        return Audience.NAMED if data["names"] and not data["by_link"] else Audience.LINK


class TermsForm(RulesForm):
    """What is played. A rule that is left empty is the preset's."""

    rounds = one_of(
        _("Rounds"),
        {n: str(n) for n in range(1, MAX_ROUNDS + 1)},
        3,
        format_lazy(_("Choose 1 to {most} rounds."), most=MAX_ROUNDS),
    )
    bots = one_of(
        _("Bots"),
        {n: str(n) for n in range(1, MAX_SEATS)},
        3,
        format_lazy(_("Choose 1 to {most} bots."), most=MAX_SEATS - 1),
    )
    level = one_of(
        _("Bot level"),
        {n: format_lazy("{} · {}", n, _(level.name)) for n, level in LEVELS.items()},
        3,
        _("Choose a level."),
    )

    def __init__(self, *args: Any, rules: Rules, **kwargs: Any) -> None:
        super().__init__(*args, rules=rules, **kwargs)
        self.initial = kwargs.get("initial", {})
        # Sprint is only a target, and a challenge has none.
        presets = [(name, _(name)) for name, preset in PRESETS.items() if set(preset.changes()) != {"target"}]
        own = [("", _("The club’s house rules"))] if set(rules.changes()) - set(UNUSED_RULES) else []
        self.fields["preset"].label = _("Rules")
        self.fields["preset"].widget.choices = own + presets
        for field in self.house_rules:
            if isinstance(choice := field.field, forms.ChoiceField):
                choice.widget.choices = [("", _("Same as the rules above")), *choice.widget.choices]

    @property
    def house_rules(self) -> list[forms.BoundField]:
        return [self[rule] for rule in Rules.__struct_fields__ if rule not in UNUSED_RULES]

    @property
    def has_house_rules(self) -> bool:
        return any(field.data for field in self.house_rules)

    def clean(self) -> None:
        if not self.errors:
            best_round = len(DECK) + self.rules.call_bonus + len(SUITS) * self.rules.king_bonus
            if best_round * (self.cleaned_data["rounds"] - 1) >= for_rounds(self.rules, MAX_ROUNDS).target:
                raise ValidationError(_("Those bonuses are too large for five rounds. Lower them, or play four."))

    @property
    def terms(self) -> Terms:
        data = self.cleaned_data
        return fresh_terms(self.rules, [Profile(data["level"])] * data["bots"], data["rounds"])


class SubscriptionForm(forms.Form):
    time_zone = forms.ChoiceField(
        choices=time_zones,
        label=_("Your time zone"),
        help_text=_("For the deadlines in the emails."),
        widget=forms.Select({"data-guess-zone": True}),
    )
