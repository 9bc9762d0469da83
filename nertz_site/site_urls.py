from django.urls import path

from nertz_site import views

urlpatterns = [
    path("manifest.webmanifest", views.manifest, name="manifest"),
    path("favicon.ico", views.favicon, name="favicon"),
]
club_patterns = [
    path("", views.home, name="home"),
    path("rules/", views.rules, name="rules"),
]
