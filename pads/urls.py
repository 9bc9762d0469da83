from django.urls import path

from pads import views

club_patterns = [
    path("pad/", views.new_pad, name="new_pad"),
    path("pad/<slug:pad_id>/", views.pad_page, name="pad"),
    path("pad/<slug:pad_id>/sheet/", views.sheet, name="pad_sheet"),
    path("pad/<slug:pad_id>/round/", views.enter_round, name="pad_round"),
    path("pad/<slug:pad_id>/remove-round/", views.remove_round, name="pad_remove_round"),
    path("pad/<slug:pad_id>/stop/", views.stop, name="pad_stop"),
    path("pad/<slug:pad_id>/edit/", views.edit, name="pad_edit"),
    path("pad/<slug:pad_id>/delete/", views.delete, name="pad_delete"),
    path("pad/<slug:pad_id>/save/", views.save, name="pad_save"),
    path("pad/<slug:pad_id>/move/", views.move, name="pad_move"),
    path("pad/<slug:pad_id>/take-off/", views.take_off, name="pad_take_off"),
    path("pad/<slug:pad_id>/remove-names/", views.remove_names, name="pad_remove_names"),
]
