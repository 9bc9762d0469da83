"""Finding and founding clubs."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db.models import Count, OuterRef, Subquery
from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from accounts.models import User
from accounts.search import matching
from clubs import members
from clubs.forms import ClubForm, SearchForm
from clubs.models import DEFAULT_SLUG, Club, Membership
from clubs.scope import all_clubs
from clubs.views.common import page_of


@require_safe
def directory(request: HttpRequest) -> HttpResponse:
    query = SearchForm(request.GET).text
    with all_clubs():
        people = Membership.objects.filter(club=OuterRef("pk"))
    clubs = Club.objects.exclude(slug=DEFAULT_SLUG).annotate(
        size=Coalesce(Subquery(people.values("club").annotate(size=Count("pk")).values("size")), 0),
        my_role=Subquery(people.filter(user_id=request.user.pk or 0).values("role")),
    )
    listed = clubs.filter(matching(query, "name", "description"), listed=True, closed=False)
    context = {
        "mine": clubs.filter(my_role__isnull=False).order_by("closed", "name") if request.user.pk else [],
        "page": page_of(request, listed.order_by("-size", "pk")),
        "query": query,
    }
    return render(request, "clubs/directory.html", context)


def found(request: HttpRequest) -> HttpResponse:
    if not isinstance(request.user, User) or request.user.is_guest:
        return render(request, "clubs/found.html")
    form = ClubForm(request.POST if request.method == "POST" else None, user=request.user)
    if form.is_valid():
        try:
            club = members.found(form.instance, request.user, request.POST.get("pin", ""))
        except ValidationError as refusal:
            form.add_error(None, refusal)
        else:
            messages.success(request, _("%(club)s is open. Now invite some players.") % {"club": club})
            return redirect(club.url("club_invites"))
    return render(request, "clubs/found.html", {"form": form})
