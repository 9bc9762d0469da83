from django.contrib import admin
from django.urls import include, path

from clubs.urls import club_patterns as clubs_patterns
from games.urls import club_patterns as games_patterns

# Served once at the root for the default club, and once below /c/<slug>/ for every other.
club_patterns = [*games_patterns, *clubs_patterns]

urlpatterns = [
    path("admin/", admin.site.urls),
    path("", include("accounts.urls")),
    path("", include("clubs.urls")),
    path("", include(club_patterns)),
    path("c/<slug:club_slug>/", include(club_patterns)),
]
