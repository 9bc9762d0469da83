from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from clubs import settings
from clubs.models import AuditEntry, BanLink, Club, Invite, JoinRequest, Membership, Sanction
from moderation.admin.base import ReadOnlyAdmin, action
from moderation.services import sanctions, site

admin.site.register([AuditEntry, Membership, JoinRequest], ReadOnlyAdmin)
admin.site.register(BanLink, ReadOnlyAdmin, also_select=["ban__user"])
admin.site.register(Invite, ReadOnlyAdmin, exclude=["token"])
admin.site.register(Sanction, ReadOnlyAdmin, exclude=["address"], actions=[action("lift", "Lift", sanctions.lift)])


@admin.register(Club)
class ClubAdmin(ReadOnlyAdmin):
    list_display = ["name", "slug", "listed", "joining", "family_mode", "closed", "created"]
    readonly_fields = ["slug", "joining", "time_zone", "default_rules", "ranked_rules", "closed", "created"]
    readonly_fields += ["extra_words", "allowed_words"]  # which moderators may be changing, on the Words page
    actions = [
        action("close", "Close the club", site.close_club, "Their tables close, and nobody can play there again.")
    ]

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_view_permission(request)

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return [*self.readonly_fields, *(["listed"] if obj and obj.is_default else [])]

    def save_model(self, request: Any, obj: Club, form: Any, change: bool) -> None:
        settings.change(obj, request.user, {column: form.cleaned_data[column] for column in form.changed_data})

    def view_on_site(self, club: Club) -> str:
        return club.url("mod")
