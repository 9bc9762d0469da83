from typing import Any

from django.contrib.auth.management.commands import createsuperuser

from nertz_site.serving.preflight import prepare_database


class Command(createsuperuser.Command):
    help = "Makes an administrator, after setting up the database if the site has never run."
    username_is_unique = True  # among registered players, which Django cannot tell from the model

    def execute(self, *args: Any, **options: Any) -> str | None:
        prepare_database()
        return super().execute(*args, **options)
