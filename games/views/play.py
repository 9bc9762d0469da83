"""The two buttons of the front page."""

from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect

from accounts.models import User
from clubs.scope import ClubRequest
from games.bots.profile import Profile
from games.engine.rules import MAX_SEATS
from games.forms.play import PlayForm
from games.services.casual import open_casual
from games.services.club_rules import default_rules
from games.services.levels import level_for
from games.services.play_now import choose_rounds
from games.services.tables import Setup
from games.views.actions import player, table_action

SEATS_AGAINST_BOTS = 4


@table_action
def play_now(request: ClubRequest) -> HttpResponse:
    form, user = _choices(request), player(request)
    bots = [_bot(form, user)] * ((form.cleaned_data["seats"] or SEATS_AGAINST_BOTS) - 1)
    rounds = None if form.says_when_to_end else choose_rounds(request.club, user, form.cleaned_data["length"] or None)
    setup = Setup(rules=form.rules, rounds=rounds, bots=bots, auto_start=True)
    return redirect(open_casual(request.club, user, setup).url)


@table_action
def play_friends(request: ClubRequest) -> HttpResponse:
    form, user = _choices(request), player(request)
    size = form.cleaned_data["seats"] or MAX_SEATS
    bots = [_bot(form, user)] * min(form.cleaned_data["bots"] or 0, size - 1)
    return redirect(open_casual(request.club, user, Setup(rules=form.rules, bots=bots, size=size)).url)


def _choices(request: ClubRequest) -> PlayForm:
    form = PlayForm(request.POST, rules=default_rules(request.club))
    if not form.is_valid():
        raise ValidationError([f"{name}: {errors[0]}" for name, errors in form.errors.items()])
    return form


def _bot(form: PlayForm, user: User) -> Profile:
    pace = form.cleaned_data["pace_ms"]
    level = form.cleaned_data["level"] or level_for(user)
    return Profile(level, pace_ms=pace, reaction_ms=pace and min(pace, 5000))
