"""The queue of cases and appeals, and one case."""

from functools import partial

from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db.models import Count, Max, Prefetch, Q, QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from accounts.models import User
from clubs.scope import ClubRequest
from clubs.views.common import page_of
from moderation import powers
from moderation.language import in_moderators_language
from moderation.models import Appeal, Case, Report
from moderation.services import evidence, reports
from moderation.views.common import action, mod_page
from moderation.views.players import decision, has_news, keep_draft, past

APPEALS_SHOWN = 20
REPORTS_A_PAGE = 10


def listed(cases: QuerySet[Case]) -> QuerySet[Case]:
    """Somebody who feels unsafe comes first, and then whoever has waited longest."""
    figures = {"size": Count("reports"), "unsafe": Count("reports", filter=Q(reports__topic=Report.Topic.SAFETY))}
    topics = Prefetch("reports", Report.objects.only("case", "topic").order_by("id"))
    cases = cases.select_related("club", "subject", "claimed_by").prefetch_related(topics)
    return cases.annotate(**figures).order_by("-unsafe", "id")


def oldest(appeals: QuerySet[Appeal]) -> QuerySet[Appeal]:
    appeals = appeals.select_related("club", "sanction__club", "sanction__user", "sanction__by")
    return appeals.order_by("id")[:APPEALS_SHOWN]


@mod_page
def queue(request: ClubRequest, actor: User) -> HttpResponse:
    cases = listed(powers.cases_for(actor))
    if "closed" in request.GET:
        context = {"closed": True, "page": page_of(request, cases.exclude(closed_at=None).order_by("-closed_at"))}
    else:
        context = {"page": page_of(request, cases.filter(closed_at=None)), "appeals": oldest(powers.appeals_for(actor))}
    return render(request, "moderation/queue.html", context)


@mod_page
def case_page(request: ClubRequest, actor: User, case_id: int) -> HttpResponse:
    case = get_object_or_404(powers.cases_for(actor).select_related("club", "subject", "claimed_by"), pk=case_id)
    context = {"case": case, "latest": case.reports.aggregate(id=Max("id"))["id"]}
    if case.subject:
        form, done = decision(request, actor, case.subject, case)
        if done:
            return redirect(request.club.url("mod") if case.closed_at else request.path)
        context |= past(request, actor, case.subject) | {"form": form}
    made = case.reports.select_related("reporter", "table__match__ranked").order_by("-id")
    page = Paginator(made, REPORTS_A_PAGE).get_page(request.GET.get("page"))
    with in_moderators_language():
        context |= {"page": page, "reports": evidence.with_names(list(page))}
    return render(request, "moderation/case.html", context)


@mod_page
@partial(action, keeps_draft=True)
def work_case(request: ClubRequest, actor: User, case_id: int) -> str:
    case = get_object_or_404(powers.cases_for(actor), pk=case_id)
    keep_draft(request, case)
    match request.POST.get("do"):
        case "claim" | "take_over" as do:
            reports.claim(case, actor, taking_over=do == "take_over")
            return "The case is yours."
        case "release":
            reports.release(case, actor)
            return "The case is back in the queue."
        case "acted" | "dismissed" as outcome:
            with reports.working_on(case, actor):
                if has_news(request, case):
                    raise ValidationError("Another report has just come in. Please read it first.", "unread_report")
                reports.close(case, actor, Case.Outcome(outcome))
            return "The case is closed. We’ve let whoever reported it know."
    raise Http404
