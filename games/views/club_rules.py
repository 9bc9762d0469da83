from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from accounts.models import User
from clubs.audit import Act, record
from clubs.scope import ClubRequest
from clubs.views.common import for_owner, render_tab
from games.engine.rules import describe
from games.forms.rules import RulesForm
from games.services.club_rules import default_rules, ranked_rules

USES = {"default": default_rules, "ranked": ranked_rules}


@for_owner
def club_rules(request: ClubRequest, actor: User) -> HttpResponse:
    club, data = request.club, request.POST if request.method == "POST" else None
    forms = {use: RulesForm(data, prefix=use, rules=rules_of(club)) for use, rules_of in USES.items()}
    if not all(form.is_valid() for form in forms.values()):
        return render_tab(request, "games/lobby/club_rules.html", forms=forms)
    with transaction.atomic():
        for use, rules_of in USES.items():
            if (rules := forms[use].rules) != rules_of(club):
                setattr(club, f"{use}_rules", rules.changes())
                club.save(update_fields=[f"{use}_rules"])
                record(club, actor, Act.CHANGED_RULES, detail="; ".join(describe(rules)), use=use)
    messages.success(request, _("Rules saved. Tables that are already open keep their own."))
    return redirect(request.path)
