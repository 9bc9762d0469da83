from importlib import import_module

from django.apps import AppConfig


class EventsConfig(AppConfig):
    name = "events"

    def ready(self) -> None:
        # Importing them registers the kinds, the score pads' steward, the signal receivers and the tasks.
        for module in ("events.services.real_cards", "events.receivers", "events.tasks"):
            import_module(module)
