from django.urls import path

from games.views import matches, players

# An upload's token stands where a table's id does, so it has the same pages as a match.
club_patterns = [
    path("history/", players.history_page, name="history"),
    path("history/upload/", matches.upload_page, name="upload"),
    path("player/<int:user_id>/", players.player_page, name="player"),
    path("player/<int:user_id>/matches.csv", players.player_csv, name="player_csv"),
    path("m/<slug:table_id>/", matches.match_page, name="match"),
    path("m/<slug:table_id>/record.json", matches.match_record, name="record"),
    path("m/<slug:table_id>/<int:number>/replay/", matches.replay_page, name="replay"),
    path("m/<slug:table_id>/<int:number>/review/", matches.review_page, name="review"),
]
