"""Every app's models are registered here, above the services that their actions call."""

from django.contrib import admin

from moderation.admin import cases, clubs, events, games, pads, people, social  # noqa: F401

admin.site.site_header = admin.site.site_title = "Nertz administration"
admin.site.index_title = "All data"
admin.site.site_url = "/mod/site/"
