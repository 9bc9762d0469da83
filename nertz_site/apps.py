from importlib import import_module

from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules


class SiteConfig(AppConfig):
    name = "nertz_site"

    def ready(self) -> None:
        import_module("nertz_site.celery")  # so that every app's tasks belong to ours
        autodiscover_modules("tasks")
