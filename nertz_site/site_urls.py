from django.urls import path

from nertz_site import club_home, offline, script_words, views

urlpatterns = [
    path("manifest.webmanifest", views.manifest, name="manifest"),
    path("favicon.ico", views.favicon, name="favicon"),
    path("offline/", offline.page, name="offline"),
    path("words/<slug:language>.js", script_words.catalog, name="script_words"),
    path("service-worker.js", offline.service_worker, name="service_worker"),
]
club_patterns = [
    path("", views.home, name="home"),
    path("right-now/", club_home.right_now, name="club_right_now"),
    path("rules/", views.rules, name="rules"),
]
