from django.contrib import admin

from moderation.admin.base import ReadOnlyAdmin
from pads.models import Pad, PadSeat

admin.site.register(Pad, ReadOnlyAdmin, ordering=["-created_at"])
admin.site.register(PadSeat, ReadOnlyAdmin, also_search=["=pad__id"])
