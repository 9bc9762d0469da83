from datetime import timedelta

import pytest
from allauth.account.models import EmailAddress
from django.apps import apps
from django.contrib import admin
from django.db import connection, models
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from accounts import family
from accounts.models import SiteSettings, User
from clubs.models import AuditEntry, Club, Invite, Sanction
from clubs.scope import all_clubs
from games.models import Match, Round, Table
from games.models.challenges import Challenge
from games.models.chat import Message
from moderation.models import Appeal, Case
from moderation.services import sanctions
from tests.games.matches import stored_match
from tests.moderation.steps import case_about, logged, rows, running_table, say, told

OUR_APPS = {"accounts", "clubs", "games", "pads", "events", "social", "moderation"}
OURS = [model for model in apps.get_models() if model._meta.app_label in OUR_APPS]
MARKUP = "<b>x</b>"


def page(model, name, *args):
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_{name}", args=args)


@pytest.fixture
def world(club, default_club, moderator, member, troll):
    stored_match(club, [troll, member], "ranked")
    table = running_table(club, troll, member)
    case_about(troll, club, member, table=table, message=say(table, troll, MARKUP), note=MARKUP)
    sanctions.appeal(sanctions.impose(club, moderator, troll, "mute", MARKUP), troll, MARKUP)


def some_row(model):
    """One that the world has, or else one made up from the model's fields."""
    if row := model.objects.order_by("pk").first():
        return row
    values = {}
    for field in model._meta.fields:
        if field.is_relation and not field.null:
            values[field.name] = some_row(field.related_model)
            if values[field.name] in list(values.values())[:-1]:
                values[field.name] = field.related_model.objects.order_by("pk").last()
        elif not (field.null or field.has_default() or field.primary_key or field.name == "code"):
            samples = {models.DateField: timezone.now(), models.TimeField: "19:00", models.JSONField: []}
            samples |= {models.BooleanField: False, models.CharField: "UTC", models.TextField: "UTC", models.Field: 1}
            values[field.name] = next(value for kind, value in samples.items() if isinstance(field, kind))
    return model.objects.create(**values)


def test_every_model_has_an_admin():
    assert [model for model in OURS if not admin.site.is_registered(model)] == []


def test_every_admin_page_loads_with_data_and_has_search_and_filters(world, client_for, administrator):
    browser = client_for(administrator)
    for url in ["/admin/", *(f"/admin/{app}/" for app in {model._meta.app_label for model in OURS})]:
        assert browser.get(url).status_code == 200
    for model in [*OURS, EmailAddress]:
        with all_clubs():
            row = some_row(model)
        with CaptureQueriesContext(connection) as queries:
            listing = browser.get(page(model, "changelist"))
        changes = listing.context["cl"]
        assert changes.result_count and changes.search_fields and changes.list_filter, model
        assert len(queries) <= 6, model
        search = {"q": "no such thing"} | ({"club": "aces"} if hasattr(model, "club") else {})
        assert browser.get(page(model, "changelist"), search).context["cl"].result_count == 0, model
        detail = browser.get(page(model, "change", row.pk))
        assert detail.status_code == 200 and MARKUP not in listing.text + detail.text, model


def test_only_clubs_and_the_sites_settings_can_be_edited_and_nothing_deleted(rf, administrator, db):
    request = rf.get("/admin/")
    request.user = administrator
    registered = admin.site._registry.items()
    assert {model for model, page in registered if page.has_change_permission(request)} == {Club, SiteSettings}
    assert {model for model, page in registered if page.has_add_permission(request)} == {SiteSettings}
    assert not any(page.has_delete_permission(request) for _, page in registered)


def test_the_audit_log_cannot_be_edited_or_deleted(world, client_for, administrator):
    (entry,) = rows(AuditEntry)
    for name in ("change", "delete"):
        assert client_for(administrator).post(page(AuditEntry, name, entry.pk), {"post": "yes"}).status_code == 403


def test_no_page_shows_a_deal_a_password_or_an_invitation(world, client_for, administrator):
    browser = client_for(administrator)
    for model, field in [
        (Challenge, "seed"),
        (Challenge, "deals"),
        (Round, "play"),
        (Invite, "token"),
        (User, "password"),
        (User, "family_pin"),
    ]:
        with all_clubs():
            row = some_row(model)
        for url in (page(model, "changelist"), page(model, "change", row.pk)):
            assert f'field-{field}"' not in browser.get(url).text
        assert browser.get(page(model, "changelist"), {f"{field}__startswith": "a"}).status_code == 400


ACTIONS = [
    (User, "ban", {"username": "Tybalt"}, "banned"),
    (User, "reset_link", {"username": "Tybalt"}, "made a password reset link for"),
    (User, "rename", {"username": "Tybalt"}, "reset the name of"),
    (User, "promote", {"username": "Mabel"}, "made an administrator of"),
    (User, "demote", {"username": "Mabel"}, "took the administrator’s role from"),
    (User, "delete_account", {"username": "Mabel"}, "deleted the account of"),
    (Appeal, "refuse", {}, "denied the appeal of"),
    (Appeal, "grant", {}, "lifted a mute for"),
    (Sanction, "lift", {"kind": "ban"}, "lifted a ban for"),
    (Case, "dismiss", {}, "closed case"),
    (Message, "remove", {}, "removed a message by"),
    (Table, "close", {"status": "playing"}, "closed table"),
    (Match, "void", {}, "voided match"),
    (Club, "close", {"slug": "aces"}, "closed the club"),
]


def test_each_action_needs_a_reason_and_lands_in_the_audit_log(world, client_for, administrator):
    for model, action, which, entry in ACTIONS:
        form = {"action": action, "_selected_action": [row.pk for row in rows(model, **which)], "lasts": "168"}
        form["confirmed"] = "yes"
        before = logged()
        assert "give a reason" in told(client_for(administrator).post(page(model, "changelist"), form)), action
        assert logged() == before
        client_for(administrator).post(page(model, "changelist"), form | {"reason": "Needed"})
        assert logged(actor=administrator, detail__contains="Needed")[-1].startswith(entry)
    (ban,) = rows(Sanction, kind="ban", club=None)
    assert round((ban.expires - ban.created) / timedelta(days=1)) == 7


@pytest.mark.parametrize(("model", "action", "name"), [(User, "delete_account", "Mabel"), (Club, "close", "Harbour")])
def test_what_is_for_good_asks_first(client_for, club, member, administrator, model, action, name):
    form = {"action": action, "_selected_action": (member if model is User else club).pk, "reason": "Asked for it"}
    question = client_for(administrator).post(page(model, "changelist"), form | {"lasts": "24"}).text
    assert name in question and "can’t be undone" in question and "Asked for it" in question and not logged()


def test_an_administrator_removes_a_forgotten_pin_and_family_mode_stays_on(client_for, member, administrator):
    family.lock(member, "2468")
    form = {"action": "remove_pin", "_selected_action": member.pk, "reason": "Her father wrote", "lasts": "24"}
    client_for(administrator).post(page(User, "changelist"), form)
    member.refresh_from_db()
    assert (member.family_mode, member.family_pin, logged()) == (True, "", ["removed the family PIN of"])


def test_the_way_to_a_ban_from_the_whole_site_keeps_that_box_ticked(client_for, default_club, member, administrator):
    browser = client_for(administrator)
    assert "/mod/players/?site_wide=1" in browser.get("/mod/site/").text
    assert 'name="site_wide" value="1"' in browser.get("/mod/players/?site_wide=1").text
    link = f"/mod/players/{member.pk}/?site_wide=1"
    assert link in browser.get("/mod/players/?site_wide=1&q=mabel").text
    assert browser.get(link).context["form"]["site_wide"].value()


def test_edits_land_in_the_audit_log(client_for, club, administrator):
    browser = client_for(administrator)
    browser.post(page(Club, "change", club.pk), {"name": "Renamed", "accent": "green", "listed": "on"})
    browser.post(page(SiteSettings, "add"), {"notice": "Hello", "registration_open": "on"})
    assert logged() == ["changed the club’s settings", "put up a notice"]
    assert Club.objects.get(pk=club.pk).name == "Renamed" and SiteSettings.current().notice == "Hello"
