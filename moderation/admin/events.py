from django.contrib import admin

from events.models import Entry, Event, Stage, StageSeat, StageTable
from moderation.admin.base import ReadOnlyAdmin

register = admin.site.register
BY_EVENT = ["=event__id"]

register(Event, ReadOnlyAdmin, exclude=["seed"], ordering=["-created_at"])
register(Entry, ReadOnlyAdmin, also_search=BY_EVENT)
register(Stage, ReadOnlyAdmin, also_search=BY_EVENT, also_select=["alone__user", "alone__partner"])
register(StageTable, ReadOnlyAdmin, also_search=["=stage__event__id"], also_select=["stage__event"])
register(StageSeat, ReadOnlyAdmin, also_select=["entry__user", "entry__partner"])
