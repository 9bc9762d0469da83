from django.urls import URLPattern, URLResolver, include, path

from events.views import downloads, entering, listing, organizing, page, planning, tables

of_an_event = [
    path("", page.event_page, name="event"),
    path("own/", page.own_panel, name="event_own"),
    path("wall/", page.wall, name="event_wall"),
    path("stages/<int:number>/", page.stage_page, name="event_stage"),
    path("results.json", downloads.results_json, name="event_json"),
    path("results.csv", downloads.results_csv, name="event_csv"),
    path("calendar.ics", downloads.calendar_file, name="event_calendar"),
    path("qr.svg", downloads.qr_code, name="event_qr"),
    path("enter/", entering.enter, name="event_enter"),
    path("withdraw/", entering.withdraw, name="event_withdraw"),
    path("partner/", entering.partner, name="event_partner"),
    path("free-play/", entering.join_free_play, name="event_free_play"),
    path("tables/<int:stage_table_id>/", tables.act, name="event_table"),
    path("tables/<int:stage_table_id>/waiting/", tables.waiting, name="event_waiting"),
    path("edit/", planning.edit_event, name="event_edit"),
    path("organize/", organizing.organize, name="event_organize"),
    path("organize/stages/<int:number>/", organizing.manage_stage, name="event_manage_stage"),
    path("organize/tables/<int:stage_table_id>/", organizing.manage_table, name="event_manage_table"),
    path("organize/entrants/<int:entry_id>/", organizing.manage_entry, name="event_manage_entry"),
]

club_patterns: list[URLPattern | URLResolver] = [
    path("events/", listing.event_list, name="events"),
    path("events/new/", planning.new_event, name="new_event"),
    path("events/estimate/", planning.estimate, name="event_estimate"),
    path("events/call/", tables.call, name="event_call"),
    path("events/<slug:event_id>/", include(of_an_event)),
]
