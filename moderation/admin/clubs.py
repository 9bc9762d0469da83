from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from clubs.audit import record
from clubs.models import AuditEntry, Club, Invite, JoinRequest, Membership, Sanction
from moderation.admin.base import Facts, action
from moderation.services import sanctions, site

admin.site.register([AuditEntry, Membership, JoinRequest], Facts)
admin.site.register(Invite, Facts, exclude=["token"])
admin.site.register(Sanction, Facts, actions=[action("lift", "Lift", sanctions.lift)])


@admin.register(Club)
class ClubAdmin(Facts):
    list_display = ["name", "slug", "listed", "joining", "family_mode", "closed", "created"]
    readonly_fields = ["slug", "joining", "time_zone", "default_rules", "ranked_rules", "closed", "created"]
    actions = [action("close", "Close the club", site.close_club)]

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_view_permission(request)

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return [*self.readonly_fields, *(["listed"] if obj and obj.is_default else [])]

    def save_model(self, request: Any, obj: Club, form: Any, change: bool) -> None:
        if form.changed_data:
            obj.save(update_fields=form.changed_data)
            changed = ", ".join(form[name].label for name in form.changed_data)
            record(obj, request.user, "changed the club’s settings", detail=changed)

    def view_on_site(self, club: Club) -> str:
        return club.url("mod")
