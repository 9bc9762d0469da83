from django.urls import URLPattern, path

from nertz_site import views

urlpatterns: list[URLPattern] = []
club_patterns = [path("", views.home, name="home")]
