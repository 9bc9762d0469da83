from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.guests import ensure_user
from accounts.models import User
from clubs import joining
from clubs.forms import GuestNameForm, InviteForm
from clubs.models import Club, Invite
from clubs.permissions import is_member
from clubs.scope import ClubRequest
from clubs.views.common import for_staff, render_tab, reporting


@for_staff
def invite_list(request: ClubRequest, actor: User) -> HttpResponse:
    form = InviteForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with reporting(request, _("Your link is ready to send.")):
            joining.create_invite(request.club, actor, form.cleaned_data["lasts"])
        return redirect(request.path)
    live = Invite.objects.filter(Q(expires=None) | Q(expires__gt=timezone.now()))
    links = [
        (invite, request.build_absolute_uri(invite.get_absolute_url()))
        for invite in live.select_related("club", "created_by").order_by("-pk")
    ]
    return render_tab(request, "clubs/invites.html", form=form, links=links)


@for_staff
@require_POST
def revoke(request: ClubRequest, actor: User, invite_id: int) -> HttpResponse:
    with reporting(request, _("That link no longer works.")):
        joining.revoke_invite(request.club, actor, invite_id)
    return redirect(request.club.url("club_invites"))


def invitation(request: HttpRequest, slug: str, token: str) -> HttpResponse:
    """Where a link leads. Only a live token shows the club, and only a POST joins, since chat apps open links."""
    club = Club.objects.filter(slug=slug).first()
    if club and is_member(request.user, club):
        return redirect(club.url("home"))
    invite = joining.find_invite(club, token) if club else None
    if club is None or invite is None:
        return render(request, "clubs/dead_invitation.html", status=404)
    form = GuestNameForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            user = ensure_user(request, form.cleaned_data["name"])
            joining.accept_invite(club, token, user, request.POST.get("pin", ""))
        except ValidationError as refusal:
            form.add_error(None, refusal)
        else:
            messages.success(request, _("Welcome to %(club)s!") % {"club": club})
            return redirect(club.url("home"))
    return render(request, "clubs/invitation.html", {"club": club, "invite": invite, "form": form})
