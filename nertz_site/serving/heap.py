import gc

from django.urls import get_resolver


def settle() -> None:
    """Takes the loaded code out of the garbage collector's sight, since looking through it stops every table."""
    get_resolver().url_patterns  # noqa: B018  (which imports the views)
    gc.collect()
    gc.freeze()
    gc.set_threshold(10_000)
