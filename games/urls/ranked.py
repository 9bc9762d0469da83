from django.urls import path

from games.views import leaderboard, ranked, ranked_hour

club_patterns = [
    path("ranked/", ranked.ranked_page, name="ranked"),
    path("ranked/join/", ranked.join, name="ranked_join"),
    path("ranked/cancel/", ranked.cancel, name="ranked_cancel"),
    path("ranked/give-up/", ranked.give_up, name="ranked_give_up"),
    path("ranked/poll/", ranked.poll, name="ranked_poll"),
    path("ranked/banner/", ranked.poll_elsewhere, name="ranked_banner"),
    path("club-settings/ranked-hour/", ranked_hour.edit, name="ranked_hour"),
    path("leaderboard/", leaderboard.leaderboard, name="leaderboard"),
    path("leaderboard/<slug:kind>/", leaderboard.leaderboard, name="board"),
]
