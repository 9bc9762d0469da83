from django.http import HttpResponse
from django.shortcuts import redirect

from clubs.scope import ClubRequest
from games.services.lesson import open_lesson
from games.views.actions import player, table_action


@table_action
def start_lesson(request: ClubRequest) -> HttpResponse:
    return redirect(open_lesson(request.club, player(request)).url)
