from django.urls import path

from games.views.lesson import start_lesson

club_patterns = [path("lesson/", start_lesson, name="lesson")]
