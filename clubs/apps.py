from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate


class ClubsConfig(AppConfig):
    name = "clubs"

    def ready(self) -> None:
        from clubs import receivers  # noqa: F401

        post_migrate.connect(create_default_club, sender=self)


def create_default_club(using: str, **kwargs: Any) -> None:
    from clubs.models import DEFAULT_NAME, DEFAULT_SLUG, Club

    Club.objects.using(using).get_or_create(slug=DEFAULT_SLUG, defaults={"name": DEFAULT_NAME})
