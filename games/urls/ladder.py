from django.urls import path

from games.views import ladder

club_patterns = [
    path("ladder/", ladder.ladder_page, name="ladder"),
    path("ladder/<int:level>/", ladder.play_rung, name="play_rung"),
]
