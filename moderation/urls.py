from django.urls import path

from moderation.views import club, events, players, queue, reporting, site, standing, tables

urlpatterns = [
    path("standing/", standing.standing, name="standing"),
    path("standing/<int:sanction_id>/appeal/", standing.appeal, name="appeal"),
    path("standing/<int:sanction_id>/report/", reporting.report_sanction, name="report_sanction"),
    path("mod/site/", site.dashboard, name="mod_site"),
    path("mod/site/log/", site.site_log, name="mod_site_log"),
    path("mod/site/sanctions/<int:sanction_id>/", site.review, name="mod_site_review"),
]
club_patterns = [
    path("report/", reporting.report, name="report"),
    path("notices/", standing.notices, name="notices"),
    path("notices/dismiss/", standing.dismiss, name="dismiss_notice"),
    path("mod/", queue.queue, name="mod"),
    path("mod/cases/<int:case_id>/", queue.case_page, name="mod_case"),
    path("mod/cases/<int:case_id>/work/", queue.work_case, name="mod_work"),
    path("mod/players/", players.player_list, name="mod_players"),
    path("mod/players/<int:user_id>/", players.player_page, name="mod_player"),
    path("mod/sanctions/<int:sanction_id>/", players.review_in_club, name="mod_review"),
    path("mod/tables/", tables.table_list, name="mod_tables"),
    path("mod/tables/<slug:table_id>/", tables.table_page, name="mod_table"),
    path("mod/tables/<slug:table_id>/remove/<int:user_id>/", tables.remove_player, name="mod_remove_player"),
    path("mod/tables/<slug:table_id>/close/", tables.close_table, name="mod_close_table"),
    path("mod/tables/<slug:table_id>/void/", tables.void_match, name="mod_void"),
    path("mod/messages/<int:message_id>/remove/", tables.remove_message, name="mod_remove_message"),
    path("mod/events/<slug:event_id>/erase-text/", events.erase_text, name="mod_erase_event_text"),
    path("mod/words/", club.words, name="mod_words"),
    path("mod/log/", club.club_log, name="mod_log"),
    path("mod/close-club/", site.close_club, name="mod_close_club"),
]
