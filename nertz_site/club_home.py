"""The home page of every club but the default one."""

from django.http import HttpResponse
from django.shortcuts import render

from clubs.models import JoinRequest, Membership
from clubs.permissions import can_moderate, is_member
from clubs.scope import ClubRequest
from games.engine.rules import describe
from games.services.club_rules import default_rules


def page(request: ClubRequest) -> HttpResponse:
    club = request.club
    staff = can_moderate(request.user, club)
    context = {
        "club": club,
        "may_play": is_member(request.user, club) and not club.closed,
        "staff": staff,
        "waiting": staff and JoinRequest.objects.count(),
        "size": Membership.objects.count(),
        "house_rules": describe(default_rules(club)),
    }
    return render(request, "site/club_home.html", context)
