from django.contrib import admin

from accounts.models import User
from moderation.admin.base import ReadOnlyAdmin, action
from moderation.models import Appeal, Case, Report
from moderation.services import reports, sanctions
from moderation.services.reasons import clean_reason

admin.site.register(Report, ReadOnlyAdmin, also_select=["message__author", "sanction__user"])


def dismiss(case: Case, actor: User, reason: str) -> None:
    reports.close(case, actor, Case.Outcome.DISMISSED, clean_reason(reason, actor))


@admin.register(Case)
class CaseAdmin(ReadOnlyAdmin):
    actions = [action("dismiss", "Close with no action", dismiss)]

    def view_on_site(self, case: Case) -> str:
        return case.get_absolute_url()


@admin.register(Appeal)
class AppealAdmin(ReadOnlyAdmin):
    also_search = ["sanction__user__username"]
    also_select = ["sanction__user"]
    actions = [
        action("grant", "Grant, and lift", lambda appeal, *rest: sanctions.lift(appeal.sanction, *rest)),
        action("refuse", "Refuse", lambda appeal, *rest: sanctions.uphold(appeal.sanction, *rest)),
    ]
