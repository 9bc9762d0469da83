from django.urls import URLPattern, URLResolver

from games.urls import challenges, history, ladder, lesson, lobby, partners, ranked, rooms, screen, tables

club_patterns: list[URLPattern | URLResolver] = [
    *tables.club_patterns,
    *lesson.club_patterns,
    *lobby.club_patterns,
    *rooms.club_patterns,
    *partners.club_patterns,
    *screen.club_patterns,
    *history.club_patterns,
    *ranked.club_patterns,
    *ladder.club_patterns,
    *challenges.club_patterns,
]
urlpatterns = challenges.urlpatterns
