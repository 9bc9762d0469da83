from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect

from accounts.models import User
from clubs.audit import Act, record
from clubs.scope import ClubRequest
from clubs.views.common import for_owner, render_tab
from games.engine.rules import Rules, describe
from games.forms.rules import RulesForm

FIELDS = {"default": "default_rules", "ranked": "ranked_rules"}


@for_owner
def club_rules(request: ClubRequest, actor: User) -> HttpResponse:
    club, data = request.club, request.POST if request.method == "POST" else None
    forms = {use: RulesForm(data, prefix=use, rules=Rules(**getattr(club, field))) for use, field in FIELDS.items()}
    if not all(form.is_valid() for form in forms.values()):
        return render_tab(request, "games/lobby/club_rules.html", forms=forms)
    with transaction.atomic():
        for use, field in FIELDS.items():
            if (rules := forms[use].rules).changes() != getattr(club, field):
                setattr(club, field, rules.changes())
                club.save(update_fields=[field])
                record(club, actor, Act.CHANGED_RULES, detail="; ".join(describe(rules)), use=use)
    messages.success(request, "The rules are saved. Tables that are already open keep their own.")
    return redirect(request.path)
