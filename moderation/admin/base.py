"""Django's admin reads everything. It changes things only through the services, which keep the audit log."""

from collections.abc import Callable, Iterable
from copy import copy
from functools import wraps
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.helpers import ActionForm
from django.core.exceptions import ValidationError
from django.db import models
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.template.response import SimpleTemplateResponse
from django.urls import URLPattern

from accounts.models import User
from accounts.search import matching
from accounts.text import clean_address
from clubs.models import Club
from clubs.scope import all_clubs
from games.live.store import StoreUnavailable
from games.views.actions import UNAVAILABLE
from moderation import powers

ROWS_AN_ACTION = 100
CLUBS_OFFERED = 20

Action = Callable[..., HttpResponseBase | None]


class ClubFilter(admin.SimpleListFilter):
    """The oldest clubs. Any other is found by searching for its name."""

    title = parameter_name = "club"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return list(Club.objects.order_by("pk").values_list("slug", "name")[:CLUBS_OFFERED])

    def queryset(self, request: HttpRequest, queryset: models.QuerySet) -> models.QuerySet:
        return queryset.filter(club__slug=self.value()) if self.value() else queryset


class ReasonForm(ActionForm):
    reason = forms.CharField(label="Reason:", required=False)


class ReadOnlyAdmin(admin.ModelAdmin):
    """Read-only. Its columns, search and filters follow from the model's fields, without those in `exclude`."""

    action_form = ReasonForm
    actions: Any = []
    show_full_result_count = False
    ordering = ["-pk"]
    also_search: list[str] = []
    also_select: list[str] = []

    def columns(self, *kinds: type) -> list[str]:
        shown = [field for field in self.opts.fields if field.name not in (self.exclude or ())]
        return [field.name for field in shown if isinstance(field, kinds)]

    def get_list_display(self, request: HttpRequest) -> Any:
        if self.list_display != ("__str__",):
            return self.list_display
        names = dict.fromkeys([self.opts.pk.name, *self.columns(models.Field)])
        return [name for name in names if name not in self.columns(models.JSONField)]

    def get_list_select_related(self, request: HttpRequest) -> list[str]:
        return [*self.columns(models.ForeignKey), *self.also_select]

    def get_search_fields(self, request: HttpRequest) -> list[str]:
        names: dict[Any, str] = {User: "username", Club: "name"}
        related = [f"{f.name}__{names[f.related_model]}" for f in self.opts.fields if f.related_model in names]
        return [*self.columns(models.CharField, models.TextField), *related, *self.also_search]

    def get_search_results(
        self, request: HttpRequest, queryset: models.QuerySet, search_term: str
    ) -> tuple[models.QuerySet, bool]:
        typed = clean_address(search_term) if "@" in search_term else search_term
        fields = (field.removeprefix("=") for field in self.get_search_fields(request))
        return queryset.filter(matching(typed, *fields)), False

    def get_list_filter(self, request: HttpRequest) -> list[Any]:
        choices = [field.name for field in self.opts.fields if field.choices]
        club = [ClubFilter] if "club" in self.columns(models.ForeignKey) else []
        return [*self.list_filter, *choices, *self.columns(models.BooleanField, models.DateField), *club]

    def get_urls(self) -> list[URLPattern]:
        urls = [copy(url) for url in super().get_urls()]
        for url in urls:
            url.callback = in_all_clubs(url.callback)
        return urls

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """A filter in the address must not spell out a hidden field."""
        return lookup.split("__")[0] not in (self.exclude or ()) and super().lookup_allowed(lookup, value, request)

    def has_module_permission(self, request: HttpRequest) -> bool:
        return powers.is_administrator(request.user)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return powers.is_administrator(request.user)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


def in_all_clubs(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    @wraps(view)
    def opened(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        with all_clubs():
            response = view(request, *args, **kwargs)
            return response.render() if isinstance(response, SimpleTemplateResponse) else response

    return opened


def action(name: str, label: str, service: Callable[..., object], warning: str = "") -> Action:
    """Calls `service(row, administrator, reason)` for each chosen row."""

    def call(row: Any, request: Any) -> object:
        return service(row, request.user, request.POST.get("reason", ""))

    return request_action(name, label, call, warning)


def request_action(name: str, label: str, do: Callable[[Any, Any], object], warning: str = "") -> Action:
    """With a `warning`, a page shows it with the chosen rows, and asks first.

    Rows that are refused come back on that page, so that the typed reason is not lost.
    """

    def ask(model_admin: admin.ModelAdmin, request: HttpRequest, rows: Iterable[Any]) -> HttpResponseBase:
        context = {"title": f"{label}?", "action": name, "label": label, "warning": warning, "rows": rows}
        return render(request, "moderation/confirm.html", model_admin.admin_site.each_context(request) | context)

    @admin.action(description=label, permissions=["view"])
    def act(model_admin: admin.ModelAdmin, request: HttpRequest, rows: models.QuerySet) -> HttpResponseBase | None:
        if rows.count() > ROWS_AN_ACTION:
            messages.error(request, f"Choose at most {ROWS_AN_ACTION} at a time.")
            return None
        if warning and "confirmed" not in request.POST:
            return ask(model_admin, request, rows)
        refused = []
        for row in rows:
            try:
                do(row, request)
            except ValidationError as refusal:
                messages.error(request, f"{row}: {' '.join(refusal.messages)}")
                refused.append(row)
            except StoreUnavailable:
                messages.error(request, f"{row}: {UNAVAILABLE}")
                refused.append(row)
            else:
                messages.success(request, f"{row}: done.")
        return ask(model_admin, request, refused) if refused and request.POST.get("reason") else None

    act.__name__ = name
    return act
