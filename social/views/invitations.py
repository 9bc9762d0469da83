"""Sending an invitation with one press, and answering one."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.models import User
from clubs.scope import ClubRequest, club_view
from games.services import inbox
from games.services.access import visible_table
from games.views.actions import done, go_back, logged_in_player, player, table_action
from social.models import Invitation
from social.services import invitations, inviting


@table_action
def invite_to_table(request: ClubRequest, user_id: int) -> HttpResponse:
    other = get_object_or_404(User, pk=user_id)
    table = inviting.to_table(request.club, logged_in_player(request), other)
    messages.success(request, _("You invited %(name)s.") % {"name": other.shown_name})
    return redirect(table.url)


@table_action
def invite_from_the_room(request: ClubRequest, table_id: str, user_id: int) -> HttpResponse:
    table = visible_table(table_id, request.user)
    inviting.to_table(request.club, logged_in_player(request), get_object_or_404(User, pk=user_id), table)
    return done() if request.htmx else redirect(table.url)


@table_action
def invite_to_challenge(request: ClubRequest, user_id: int) -> HttpResponse:
    other = get_object_or_404(User, pk=user_id)
    challenge = inviting.to_challenge(request.club, logged_in_player(request), other)
    messages.success(request, _("You challenged %(name)s.") % {"name": other.shown_name})
    return redirect(challenge.url)


@require_safe
@never_cache
def cards(request: HttpRequest) -> HttpResponse:
    return render(request, "social/cards.html")


@club_view
@require_safe
@never_cache
@login_required
def invitation_page(request: ClubRequest, invitation_id: str) -> HttpResponse:
    """Where the notice in the inbox leads, at any age."""
    invitation = _own_invitation(request, invitation_id)
    if invitation.challenge:
        return redirect(invitation.challenge.url)
    inbox.mark_read(invitation.receiver, path=invitation.url)
    return render(request, "social/invitation.html", {"invitation": invitation, "is_on": invitations.is_on(invitation)})


@table_action
def join(request: ClubRequest, invitation_id: str) -> HttpResponse:
    invitation = _own_invitation(request, invitation_id)
    return redirect(invitations.join(invitation, player(request)).url)  # A guest may bring a new name.


@table_action
def decline(request: ClubRequest, invitation_id: str) -> HttpResponse:
    invitations.decline(_own_invitation(request, invitation_id), logged_in_player(request))
    return HttpResponse(headers={"HX-Trigger": "nertz:invitations"}) if request.htmx else go_back(request)


def _own_invitation(request: ClubRequest, invitation_id: str) -> Invitation:
    own = Invitation.objects.filter(receiver=request.user.pk or 0).select_related("club", "sender", "room", "challenge")
    return get_object_or_404(own, id=invitation_id)
