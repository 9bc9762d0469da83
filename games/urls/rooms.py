from django.urls import URLPattern, URLResolver, include, path

from games.views import rooms

table_patterns = [
    path("rematch/", rooms.play_again, name="rematch"),
    path("go-home/", rooms.go_home, name="room_go_home"),
    path("line/name/", rooms.line_name_dialog, name="line_name"),
    path("line/join/", rooms.join_line, name="line_join"),
    path("line/leave/", rooms.leave_line, name="line_leave"),
    path("line/give-up-seat/", rooms.give_up_seat, name="line_give_up_seat"),
    path("room/about/", rooms.room_dialog, name="room_about"),
    path("room/invitation/", rooms.invitation, name="room_invitation"),
    path("room/settings/", rooms.settings_dialog, name="room_settings"),
    path("room/rename/", rooms.rename, name="room_rename"),
    path("room/let-back-in/<int:user_id>/", rooms.let_back_in, name="room_let_back_in"),
    path("room/replace-link/", rooms.replace_link, name="room_replace_link"),
]
club_patterns: list[URLPattern | URLResolver] = [
    path("r/<slug:room_key>/", rooms.room_door, name="room_door"),
    path("r/<slug:room_key>/sit/", rooms.sit, name="room_sit"),
    path("r/<slug:room_key>/qr.svg", rooms.qr_code, name="room_qr"),
    path("t/<slug:table_id>/", include(table_patterns)),
]
