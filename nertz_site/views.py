from django.http import HttpResponse
from django.shortcuts import render

from clubs.scope import ClubRequest, club_view


@club_view
def home(request: ClubRequest) -> HttpResponse:
    return render(request, "base.html")
