"""A club's members, and those who would like to be."""

from django.contrib import messages
from django.core.exceptions import BadRequest, PermissionDenied, ValidationError
from django.db.models import Case, When
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from accounts.models import User
from accounts.search import matching
from clubs import joining, members
from clubs.forms import AppointForm, SearchForm
from clubs.models import JoinRequest, Membership, Role
from clubs.permissions import can_see
from clubs.scope import ClubRequest, club_view
from clubs.views.common import club_view_for, for_owner, for_staff, page_of, render_tab, reporting


@club_view
@require_safe
def member_list(request: ClubRequest) -> HttpResponse:
    return render_members(request, AppointForm())


def render_members(request: ClubRequest, appoint_form: AppointForm) -> HttpResponse:
    query = SearchForm(request.GET).text
    rank = Case(When(role=Role.OWNER, then=0), When(role=Role.MODERATOR, then=1), default=2)
    rows = Membership.objects.filter(matching(query, "user__username")).select_related("user")
    page = page_of(request, rows.order_by(rank, "joined", "pk"))
    return render_tab(request, "clubs/members.html", page=page, query=query, form=appoint_form)


@for_staff
@require_POST
def change_member(request: ClubRequest, actor: User, user_id: int) -> HttpResponse:
    club = request.club
    with reporting(request):
        row = Membership.objects.filter(user=get_object_or_404(User, pk=user_id)).select_related("user").first()
        if row is None:
            raise ValidationError(_("That player is not a member anymore."), "not_a_member")
        named = {"name": row.user.shown_name}
        match request.POST.get("do"):
            case "remove":
                members.remove(club, actor, row.user)
                messages.success(request, _("%(name)s is no longer a member.") % named)
            case "promote":
                members.set_moderator(club, actor, row.user, True)
                messages.success(request, _("%(name)s is now a moderator.") % named)
            case "demote":
                members.set_moderator(club, actor, row.user, False)
                messages.success(request, _("%(name)s is no longer a moderator.") % named)
            case "hand_over":
                members.hand_over(club, actor, row.user)
                messages.success(request, _("%(name)s now owns the club, and you are a moderator.") % named)
            case _:
                raise BadRequest("No such action.")
    return redirect(club.url("club_members"))


@for_owner
def appoint(request: ClubRequest, actor: User) -> HttpResponse:
    """By name, since the default club has no list of members to choose from."""
    form = AppointForm(request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render_members(request, form)
    user = form.cleaned_data["name"]
    try:
        members.set_moderator(request.club, actor, user, True)
    except PermissionDenied:
        raise
    except ValidationError as refusal:
        form.add_error("name", refusal)
        return render_members(request, form)
    messages.success(request, _("%(name)s is now a moderator.") % {"name": user.shown_name})
    return redirect(request.club.url("club_members"))


@club_view_for(can_see)
@require_POST
def join(request: ClubRequest, user: User) -> HttpResponse:
    with reporting(request):
        if joining.join(request.club, user, request.POST.get("pin", "")):
            messages.success(request, _("Welcome to %(club)s!") % {"club": request.club})
        else:
            messages.success(request, _("Your request was sent to the moderators."))
    return redirect(request.club.url("home"))


@club_view_for(can_see)
@require_POST
def leave(request: ClubRequest, user: User) -> HttpResponse:
    with reporting(request, _("You are not in %(club)s now.") % {"club": request.club}):
        members.leave(request.club, user)
        return redirect("clubs")
    return redirect(request.club.url("club_members"))


@for_staff
@require_safe
def request_list(request: ClubRequest, actor: User) -> HttpResponse:
    page = page_of(request, JoinRequest.objects.select_related("user").order_by("pk"))
    return render_tab(request, "clubs/requests.html", page=page)


@for_staff
@require_POST
def answer_request(request: ClubRequest, actor: User, user_id: int) -> HttpResponse:
    accept = request.POST.get("do") == "accept"
    with reporting(request, _("They are now a member.") if accept else _("The request was declined.")):
        joining.answer(request.club, actor, get_object_or_404(User, pk=user_id).pk, accept)
    return redirect(request.club.url("club_requests"))
