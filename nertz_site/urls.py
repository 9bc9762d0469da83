from django.contrib import admin
from django.urls import URLPattern, URLResolver, include, path

from accounts.views.entrance import admin_login
from clubs import urls as clubs
from events import urls as events
from games import urls as games
from moderation import urls as moderation
from nertz_site import site_urls as site
from nertz_site.metrics import metrics
from pads import urls as pads
from social import urls as social

# Served once at the root for the default club, and once below /c/<slug>/ for every other.
club_patterns: list[URLPattern | URLResolver] = [
    *site.club_patterns,
    *games.club_patterns,
    *pads.club_patterns,
    *events.club_patterns,
    *social.club_patterns,
    *clubs.club_patterns,
    *moderation.club_patterns,
]

urlpatterns = [
    path("admin/login/", admin_login),
    path("admin/", admin.site.urls),
    path("metrics", metrics, name="metrics"),
    path("", include("accounts.urls")),
    *site.urlpatterns,
    *clubs.urlpatterns,
    *games.urlpatterns,
    *social.urlpatterns,
    *moderation.urlpatterns,
    path("", include(club_patterns)),
    path("c/<slug:club_slug>/", include(club_patterns)),
]
