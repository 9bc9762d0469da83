from functools import partial
from typing import Any

from allauth.account import admin as _allauth  # noqa: F401
from allauth.account.models import EmailAddress
from django.apps import apps
from django.contrib import admin, messages
from django.contrib.auth import admin as _auth  # noqa: F401
from django.contrib.auth.models import Group
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse

from accounts.decorators import PlayerRequest
from accounts.models import Block, FormerName, FriendRequest, Friendship, QueuedMail, SiteSettings, User
from accounts.text import name_key
from clubs.models import Sanction
from moderation.admin.base import ReadOnlyAdmin, ReasonForm, action, request_action
from moderation.forms import TermField
from moderation.services import sanctions, site

# Groups give no power here, and allauth's own page would change addresses behind the audit log's back.
admin.site.unregister([Group, EmailAddress])
admin.site.register([EmailAddress, Block, FormerName, FriendRequest, Friendship], ReadOnlyAdmin)
apps.get_app_config("account").verbose_name = "Email"  # allauth's own name for it is that of our app

DELETING = "Their names, addresses and passwords are erased. A club of theirs passes to another member, or closes."


class TermForm(ReasonForm):
    lasts = TermField(label="Lasts:")


def site_wide(kind: Sanction.Kind, label: str) -> Any:
    def impose(user: User, request: PlayerRequest) -> None:
        lasts = TermField().clean(request.POST.get("lasts"))
        sanctions.impose(None, request.user, user, kind, request.POST.get("reason", ""), lasts)

    return request_action(kind.value, label, impose)


def show_reset_link(user: User, request: PlayerRequest) -> None:
    path = site.reset_link(user, request.user, request.POST.get("reason", ""))
    messages.info(request, f"Give {user} this link. It works once, within a day: {request.build_absolute_uri(path)}")


@admin.register(User)
class UserAdmin(ReadOnlyAdmin):
    exclude = ["password", "family_pin", "first_name", "last_name", "groups", "user_permissions", "is_staff"]
    list_display = ["username", "id", "email", "is_guest", "is_superuser", "is_active", "date_joined", "last_login"]
    action_form = TermForm
    actions = [
        site_wide(Sanction.Kind.WARNING, "Warn"),
        site_wide(Sanction.Kind.MUTE, "Mute on the whole site"),
        site_wide(Sanction.Kind.BAR, "Bar from ranked play on the whole site"),
        site_wide(Sanction.Kind.BAN, "Ban from the whole site"),
        site_wide(Sanction.Kind.RENAME, "Reset the name"),
        request_action("reset_link", "Make a password reset link", show_reset_link),
        action("remove_pin", "Remove a forgotten family PIN", site.remove_pin),
        action("promote", "Make an administrator", partial(site.set_administrator, on=True)),
        action("demote", "Take the administrator’s role away", partial(site.set_administrator, on=False)),
        action("delete_account", "Delete the account, for good", site.delete_account, DELETING),
    ]

    def get_search_results(self, request: HttpRequest, queryset: QuerySet, search_term: str) -> tuple[QuerySet, bool]:
        """A name that was reset finds its player too."""
        found, has_duplicates = super().get_search_results(request, queryset, search_term)
        if key := name_key(search_term):
            found |= queryset.filter(pk__in=FormerName.objects.filter(key__contains=key).values("user"))
        return found, has_duplicates

    def view_on_site(self, user: User) -> str:
        return reverse("mod_player", args=[user.pk])


@admin.register(QueuedMail)
class QueuedMailAdmin(ReadOnlyAdmin):
    exclude = ["body", "headers"]  # their links open the account


@admin.register(SiteSettings)
class SiteSettingsAdmin(ReadOnlyAdmin):
    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request) and not SiteSettings.objects.exists()

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_view_permission(request)

    def save_model(self, request: Any, obj: SiteSettings, form: Any, change: bool) -> None:
        site.change_settings(request.user, **form.cleaned_data)
        obj.pk = SiteSettings.current().pk
