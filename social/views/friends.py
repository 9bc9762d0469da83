"""The Friends page, and the buttons that make and end a friendship."""

from allauth.account.utils import get_next_redirect_url
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts import friends
from accounts.decorators import PlayerRequest
from accounts.models import SeenBy, User
from clubs.scope import ClubRequest, club_view
from games.services import inbox
from games.services.history import matches
from games.views.actions import go_back, logged_in_player, table_action
from social.forms import SeenByForm
from social.services import friendships, people
from social.services.friendships import Relation


@require_safe
@never_cache
def friends_page(request: HttpRequest) -> HttpResponse:
    if not isinstance(user := request.user, User):
        return render(request, "social/friends.html")
    context = {"lists": people.lists_for(user), "form": SeenByForm(initial={"seen_by": user.seen_by})}
    if "HX-Request" in request.headers:
        return render(request, "social/lists.html", context)
    inbox.mark_read(user, path=request.path)
    return render(request, "social/friends.html", context)


@require_POST
@login_required
def choose_seen_by(request: PlayerRequest) -> HttpResponse:
    if (form := SeenByForm(request.POST)).is_valid():
        friends.set_seen_by(request.user, SeenBy(form.cleaned_data["seen_by"]))
        messages.success(request, _("Your choice is saved."))
    else:
        messages.error(request, _("Choose who sees that you’re online."))
    return redirect("friends")


@table_action
def change_friendship(request: ClubRequest, user_id: int) -> HttpResponse:
    said = _change(request, logged_in_player(request), _open_account(user_id))
    if request.htmx:
        return HttpResponse(headers={"HX-Trigger": "nertz:friends"})
    messages.success(request, said)
    return go_back(request)


@club_view
@never_cache
@login_required
def pin_page(request: ClubRequest, user_id: int) -> HttpResponse:
    """Where a locked family mode sends or accepts a request."""
    user, other, problem = logged_in_player(request), _open_account(user_id), None
    back = get_next_redirect_url(request) or ""
    back = back if back.startswith("/") else reverse("friends")
    if request.method == "POST":
        try:
            messages.success(request, _change(request, user, other))
            return redirect(back)
        except ValidationError as refusal:
            problem = refusal.messages[0]
    accepting = friendships.relations(user, [other])[other] is Relation.ASKING
    context = {"other": other, "accepting": accepting, "back": back, "problem": problem}
    return render(request, "social/pin.html", context)


@club_view
@require_safe
@never_cache
def players_of_a_match(request: ClubRequest, table_id: str) -> HttpResponse:
    if not (match := matches.unsealed().filter(table=table_id.lower()).select_related("club").first()):
        raise Http404
    return render(request, "social/match_players.html", {"match": match, "refreshed": True})


def _open_account(user_id: int) -> User:
    return get_object_or_404(User, pk=user_id, is_active=True)


def _change(request: ClubRequest, user: User, other: User) -> str:
    """Does what the button asks, and returns what to tell the player."""
    pin, name = request.POST.get("pin", ""), {"name": other.shown_name}
    match request.POST.get("do"):
        case "ask":
            friendships.ask(user, other, request.club, pin)
            if not friends.are_friends(user, other):
                return _("You sent %(name)s a friend request.") % name
        case "accept":
            friendships.accept(user, other, pin)
        case "decline":
            friendships.decline(user, other)
            return _("Request declined. %(name)s won’t be told.") % name
        case "cancel":
            friendships.cancel(user, other)
            return _("Your request to %(name)s is canceled.") % name
        case "remove":
            friendships.remove(user, other)
            return _("You and %(name)s are no longer friends.") % name
        case _:
            raise ValidationError(_("That didn’t work. Please reload the page."), code="no_such_action")
    return _("You and %(name)s are now friends.") % name
