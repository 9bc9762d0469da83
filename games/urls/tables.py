from django.urls import path

from games.views import play, tables

club_patterns = [
    path("play/", play.play_now, name="play_now"),
    path("play/friends/", play.play_friends, name="play_friends"),
    path("t/<slug:table_id>/", tables.table_page, name="table"),
    path("t/<slug:table_id>/sit/", tables.sit, name="sit"),
    path("t/<slug:table_id>/wording/", tables.table_wording, name="table_wording"),
    path("t/<slug:table_id>/result/", tables.table_result, name="table_result"),
    path("t/<slug:table_id>/leaving/", tables.table_outlook, {"template": "leaving"}, name="table_leaving"),
    path("t/<slug:table_id>/giving-up/", tables.table_outlook, {"template": "giving_up"}, name="table_giving_up"),
    path("t/<slug:table_id>/others-gone/", tables.table_outlook, {"template": "others_gone"}, name="table_others_gone"),
]
