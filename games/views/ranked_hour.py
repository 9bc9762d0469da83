from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from accounts.models import User
from clubs.scope import ClubRequest
from clubs.views.common import for_owner, render_tab
from games.forms.ranked_hour import RankedHourForm
from games.models.ranked_hour import RankedHour
from games.services.ranked.hour import set_hour


@for_owner
def edit(request: ClubRequest, actor: User) -> HttpResponse:
    form = RankedHourForm(request.POST if request.method == "POST" else None, request.club, RankedHour.objects.first())
    if not form.is_valid():
        return render_tab(request, "games/ranked/hour_settings.html", form=form)
    set_hour(request.club, actor, **form.cleaned_data)
    has_one = form.cleaned_data["weekdays"]
    messages.success(request, _("The ranked hour is saved.") if has_one else _("There is no ranked hour now."))
    return redirect(request.path)
