from django.urls import URLPattern

urlpatterns: list[URLPattern] = []
club_patterns: list[URLPattern] = []
