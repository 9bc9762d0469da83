"""The pages that belong to no one app."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.templatetags.static import static
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from accounts.models import User
from clubs.scope import ClubRequest, club_view
from games.presets import DESCRIBED_PRESETS
from games.services.club_rules import default_rules
from games.words import rules_name, rules_text
from nertz_site import club_home, up_next


@club_view
@require_safe
def home(request: ClubRequest) -> HttpResponse:
    club, user = request.club, request.user
    if not club.is_default:
        return club_home.page(request)
    if isinstance(user, User) and user.has_played:
        return render(request, "site/home.html", {"club": club, "next": up_next.for_player(user, club)})
    return render(request, "site/front.html", {"club": club})


@club_view
@require_safe
def rules(request: ClubRequest) -> HttpResponse:
    own = default_rules(request.club)
    context = {
        "presets": DESCRIBED_PRESETS,
        "own_name": rules_name(own),
        "own_rules": rules_text(own) if own.changes() else [],
    }
    return render(request, "site/rules.html", context)


@require_safe
def manifest(request: HttpRequest) -> HttpResponse:
    icons = [
        {"src": static("site/icon.svg"), "sizes": "any", "type": "image/svg+xml"},
        {"src": static("site/icon-192.png"), "sizes": "192x192", "type": "image/png"},
        {"src": static("site/icon-512.png"), "sizes": "512x512", "type": "image/png"},
        {"src": static("site/icon-full.png"), "sizes": "512x512", "type": "image/png", "purpose": "maskable"},
    ]
    app = {
        "name": "Nertz",
        "description": _("The real-time card race."),
        "start_url": "/",
        "display": "standalone",
        "background_color": "#17603f",
        "theme_color": "#0d3d28",
        "icons": icons,
    }
    return JsonResponse(app, content_type="application/manifest+json")


@require_safe
def favicon(request: HttpRequest) -> HttpResponse:
    """For pages that name no icon, such as a downloaded record or the admin."""
    return redirect(static("site/icon-192.png"))
