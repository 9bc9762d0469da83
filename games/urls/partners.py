from django.urls import URLPattern, URLResolver, include, path

from games.views import partners

patterns = [
    path("ask-whom/", partners.dialog, {"template": "ask_dialog"}, name="partner_ask_dialog"),
    path("pair-whom/", partners.dialog, {"template": "pair_dialog"}, name="partner_pair_dialog"),
    path("ask/", partners.ask, name="partner_ask"),
    path("pair/", partners.pair, name="partner_pair"),
    path("<int:user_id>/accept/", partners.accept, name="partner_accept"),
    path("<int:user_id>/drop/", partners.drop_ask, name="partner_drop_ask"),
    path("<int:user_id>/split/", partners.split, name="partner_split"),
]
club_patterns: list[URLPattern | URLResolver] = [path("t/<slug:table_id>/partners/", include(patterns))]
