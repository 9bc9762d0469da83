from importlib import import_module

from django.apps import AppConfig


class PadsConfig(AppConfig):
    name = "pads"

    def ready(self) -> None:
        # Importing them registers the kind, the signal receivers and the task.
        for module in ("pads.receivers", "pads.tasks"):
            import_module(module)
