from django.urls import URLPattern

club_patterns: list[URLPattern] = []
