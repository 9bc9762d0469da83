"""How far the archive has read each log, so that a late round costs no more to store than the first.

A bookmark is only cached. Without one, or when the log no longer holds its entry, the log is read from its start.
"""

import threading
from hashlib import sha1

import msgspec
from django.core.cache import cache
from msgspec.structs import replace

from games.live.history import History, history
from games.live.store import START, Head, Missed, to_entry
from games.services import runtime

KEPT_S = 30 * 60


class Bookmark(msgspec.Struct):
    head: Head
    played: History


# Versions that run side by side share bookmarks only if they agree on what one holds.
_SHAPE = sha1(msgspec.json.encode(msgspec.json.schema(Bookmark))).hexdigest()[:8]
_folding = threading.Lock()  # more threads at it gain nothing, and keep the GIL from the bot host


def read_on(table_id: str, rounds_stored: int) -> Bookmark | None:
    """The history up to the log's end, with at least the rounds that are not stored. None if the log is gone."""
    earlier = _recall(table_id, rounds_stored)
    head = earlier.head if earlier else START
    rows, whole = runtime.run(lambda hub: hub.store.poll(table_id, head, None, ())).missed or Missed([], whole=False)
    with _folding:
        if earlier and not whole:
            earlier.played.add(map(to_entry, rows))
            return Bookmark(head.after(rows), earlier.played)
        return Bookmark(START.after(rows), history(map(to_entry, rows))) if rows else None


def keep(table_id: str, bookmark: Bookmark) -> None:
    """For when its rounds have been stored."""
    if bookmark.played.table.stage == "finished":
        cache.delete(_key(table_id))
    else:
        cache.set(
            _key(table_id), msgspec.json.encode(replace(bookmark, played=replace(bookmark.played, rounds=[]))), KEPT_S
        )


def _recall(table_id: str, rounds_stored: int) -> Bookmark | None:
    if not (cached := cache.get(_key(table_id))):
        return None
    bookmark = msgspec.json.decode(cached, type=Bookmark)
    # A database that was restored from a backup may lack rounds that it once had.
    return bookmark if len(bookmark.played.table.results) <= rounds_stored else None


def _key(table_id: str) -> str:
    return f"bookmark:{_SHAPE}:{table_id}"
