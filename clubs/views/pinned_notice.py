from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from accounts.models import User
from clubs import pinned_notice
from clubs.forms import NoticeForm
from clubs.permissions import require_open
from clubs.scope import ClubRequest
from clubs.views.common import for_staff, render_tab


@for_staff
def edit(request: ClubRequest, actor: User) -> HttpResponse:
    club = request.club
    if club.is_default:  # Its home page has the site's notice.
        raise Http404
    require_open(actor, club)
    form = NoticeForm(request.POST if request.method == "POST" else None, initial={"notice": club.notice})
    if form.is_valid():
        try:
            pinned_notice.pin(club, actor, form.cleaned_data["notice"])
        except PermissionDenied:
            raise
        except ValidationError as refusal:
            form.add_error("notice", refusal)
        else:
            messages.success(request, _("The notice is pinned.") if club.notice else _("The notice is taken down."))
            return redirect(club.url("home"))
    return render_tab(request, "clubs/notice.html", form=form)
