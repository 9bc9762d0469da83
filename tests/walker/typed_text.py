"""Puts a marker into every field that can hold what somebody typed.

A new text field is taken to hold typed text, and gets its marker, unless it is listed here. A new JSON field must be
listed, since only its author knows where the text in it goes.
"""

from django.apps import apps
from django.db import models

from tests.moderation.steps import case_about

# What the site itself writes, by model.
GENERATED = {
    "accounts.FormerName": "key",
    "accounts.QueuedMail": "address body headers subject",
    "accounts.User": "browser_language family_pin language name_key password preferences",
    "clubs.AuditEntry": "action code params",
    "clubs.Club": "default_rules ranked_rules slug",
    "clubs.Invite": "token",
    "clubs.Sanction": "address",
    "events.StageSeat": "round_scores",
    "games.Board": "key",
    "games.Challenge": "bots deals event_path",
    "games.Climb": "skipped",
    "games.Entrant": "played",
    "games.MatchPoints": "month",
    "games.Message": "readers",
    "games.Notice": "code params path text",
    "games.Participant": "credited",
    "games.PointsTotal": "period",
    "games.RankedHour": "weekdays",
    "games.RankedMatch": "rules season",
    "games.ReviewedRound": "bests_key habits",
    "games.Room": "code key",
    "games.Round": "by_bot",
    "games.Subscription": "origin",
    "games.Table": "barred",
    "pads.Pad": "counted",
}
GENERATED_IN_ANY_MODEL = "bot bot_name ending kind_name nertz_sizes outcome play rule_changes seed time_zone"
# What family mode shows to everybody, and what it shows to the members of a club.
FILTERED_NAMES = {"accounts.User.username", "clubs.Club.name", "clubs.Sanction.name"}
FILTERED_NAMES |= {"events.Entry.name", "games.MatchSeat.typed_name", "pads.PadSeat.name"}
SITE_NOTICE = {"accounts.SiteSettings.notice"}
CLUB_TEXT = {"clubs.Club.description", "clubs.Club.notice", "events.Event.title", "events.Event.description"}
# JSON fields with typed text in them: a function from the marker to a value, or None if others' text is copied in.
TYPED_JSON = {
    "games.Upload.names": lambda marker: [marker] * 2,
    "moderation.Report.evidence": None,
}


def typed_fields():
    """By label."""
    ours = [model for model in apps.get_models() if not model.__module__.startswith(("django.", "allauth."))]
    return {
        str(field): field
        for model in ours
        for field in model._meta.fields
        if isinstance(field, models.CharField | models.TextField | models.JSONField)
        and not (field.choices or field.primary_key or is_generated(field) or str(field) in FILTERED_NAMES)
    }


def is_generated(field):
    return field.name in f"{GENERATED_IN_ANY_MODEL} {GENERATED.get(field.model._meta.label, '')}".split()


def mark(world):
    """Fills every row, and returns the markers by their field's label."""
    fields = typed_fields()
    markers = {label: f"Zq{number}marker" for number, label in enumerate(fields)}
    for label, field in fields.items():
        value = markers[label]
        if isinstance(field, models.JSONField):
            assert label in TYPED_JSON, f"Say in tests/walker/typed_text.py whether {label} holds typed text."
            if TYPED_JSON[label] is None:
                continue
            value = TYPED_JSON[label](value)
        assert field.model._base_manager.update(**{field.name: value}), f"Give the world a row for {label}."
    world.club.refresh_from_db()
    note = markers["moderation.Report.note"]
    case_about(world.member, world.club, world.player, "spam", note=note, table=world.table)  # copies the marked chat
    return markers
