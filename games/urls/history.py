from django.urls import path

from games.views import matches

club_patterns = [
    path("m/<slug:table_id>/", matches.match_page, name="match"),
    path("m/<slug:table_id>/record.json", matches.match_record, name="record"),
]
