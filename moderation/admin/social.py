from django.contrib import admin

from moderation.admin.base import ReadOnlyAdmin
from social.models import Invitation

admin.site.register(Invitation, ReadOnlyAdmin, ordering=["-sent_at"])
