"""Making a challenge, with new cards or from a round that was played."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from accounts.models import User
from clubs.scope import ClubRequest, club_view
from games.forms.challenges import InvitationForm, TermsForm
from games.models import Round
from games.services.challenges import making
from games.services.challenges.access import players_of
from games.services.club_rules import default_rules
from games.services.history.matches import unsealed
from games.services.levels import NEWCOMER_LEVEL, level_for
from games.views.actions import player, table_action
from games.views.challenges import to_table


@club_view
def new_challenge(request: ClubRequest) -> HttpResponse:
    user, club = _user(request), request.club
    rules, level = default_rules(club), level_for(user) if user else NEWCOMER_LEVEL
    terms = TermsForm(request.POST or None, rules=rules, initial={"level": level})
    named = request.GET.get("player", "")
    friend = players_of(club).filter(pk=named).first() if named.isdecimal() and len(named) < 18 else None
    initial = {"names": friend if user and not user.is_guest else None}
    invitation = InvitationForm(request.POST or None, club=club, user=user, friend=friend, initial=initial)
    if terms.is_valid() and invitation.is_valid() and (response := _create(request, terms.terms, invitation)):
        return response
    return render(request, "games/challenges/new.html", {"club": club, "terms": terms, "invitation": invitation})


@club_view
def challenge_deal(request: ClubRequest, table_id: str, number: int) -> HttpResponse:
    """The button in a player's history sends no fields, and gets the form."""
    round, user = _finished_round(table_id, number), _user(request)
    try:
        terms = making.known_terms(round, user)
    except ValidationError as error:
        messages.error(request, error.message)
        return redirect(round.match.url)
    invitation = InvitationForm(request.POST if "hours" in request.POST else None, club=request.club, user=user)
    if invitation.is_valid() and (response := _create(request, terms, invitation)):
        return response
    return render(
        request, "games/challenges/new.html", {"club": request.club, "round": round, "invitation": invitation}
    )


@table_action
def practise_deal(request: ClubRequest, table_id: str, number: int) -> HttpResponse:
    round, user = _finished_round(table_id, number), player(request)
    with transaction.atomic():
        return to_table(request, making.practise(round, user))


def _create(request: ClubRequest, terms: making.Terms, form: InvitationForm) -> HttpResponse | None:
    """A refusal goes on the form, so that nothing typed is lost."""
    try:
        invited = form.cleaned_data["names"]
        challenge = making.create(request.club, player(request), terms, form.length, form.audience, invited)
    except ValidationError as error:
        form.add_error(None, error)
        return None
    return redirect(challenge.url)


def _finished_round(table_id: str, number: int) -> Round:
    match = get_object_or_404(unsealed().select_related("club"), table=table_id.lower())
    return get_object_or_404(match.rounds, number=number)


def _user(request: ClubRequest) -> User | None:
    return request.user if isinstance(request.user, User) else None
