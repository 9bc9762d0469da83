import gc

from django.urls import get_resolver


def settle() -> None:
    """Takes the loaded code out of the garbage collector's sight, since looking through it stops every table."""
    get_resolver().url_patterns  # noqa: B018  (which imports the views)
    gc.collect()
    gc.freeze()
    # Moves keep replacing each table's objects, so even a young collection looks through them all, and finds nothing.
    gc.set_threshold(50_000, 2, 3)
