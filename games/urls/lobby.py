from django.urls import URLPattern, URLResolver, include, path

from games.views import chat, club_rules, lobby, next_round, room

table_patterns = [
    path("room/", room.seating, {"template": "waiting_seats"}, name="room"),
    path("room/between/", room.seating, {"template": "between_rounds"}, name="room_between"),
    path("room/way-in/", room.seating, {"template": "way_in"}, name="room_way_in"),
    path("room/name/", room.name_dialog, name="room_name"),
    path("room/rules/", room.rules_dialog, name="room_rules"),
    path("room/bots/<int:seat>/", room.bot_dialog, name="room_bot"),
    path("room/head-starts/", next_round.head_starts_dialog, name="room_head_starts"),
    path("start/", room.start, name="table_start"),
    path("rules/", room.set_rules, name="table_rules"),
    path("head-starts/", next_round.set_head_starts, name="table_head_starts"),
    path("sit-out/", next_round.sit_out, name="table_sit_out"),
    path("last-round/", next_round.set_last_round, name="table_last_round"),
    path("public/", room.set_public, name="table_public"),
    path("bots/", room.add_bot, name="table_add_bot"),
    path("bots/<int:seat>/", room.set_bot, name="table_set_bot"),
    path("remove/<int:seat>/", room.remove, name="table_remove"),
    path("leave/", lobby.leave, name="table_leave"),
    path("regroup/", lobby.regroup, name="table_regroup"),
    path("dismiss/", lobby.dismiss, name="table_dismiss"),
    path("chat/", chat.chat_log, name="chat"),
    path("chat/say/", chat.say, name="chat_say"),
    path("people/<int:user_id>/", chat.person_dialog, name="table_person"),
    path("people/<int:user_id>/mute/", chat.mute, name="table_mute"),
    path("people/<int:user_id>/block/", chat.block, name="table_block"),
]
club_patterns: list[URLPattern | URLResolver] = [
    path("lobby/", lobby.lobby_page, name="lobby"),
    path("lobby/quick/", lobby.join_quickly, name="quick_join"),
    path("lobby/new/", lobby.new_table, name="new_table"),
    path("join/", lobby.join_code, name="join_code"),
    path("club-settings/rules/", club_rules.club_rules, name="club_rules"),
    path("t/<slug:table_id>/", include(table_patterns)),
]
