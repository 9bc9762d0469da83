from django.urls import path

from games.views import screen

club_patterns = [
    path("tv/", screen.enter_code, name="screen_code"),
    path("r/<slug:room_key>/screen/", screen.room_screen, name="room_screen"),
    path("t/<slug:table_id>/screen/", screen.table_screen, name="table_screen"),
    path("t/<slug:table_id>/screen/room/", screen.room_panel, name="screen_room"),
    path("t/<slug:table_id>/screen/how/", screen.dialog, name="screen_dialog"),
]
