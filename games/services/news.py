"""Nudges for open pages. A nudge carries no data: the page fetches what changed, as whoever is looking."""

from functools import partial
from typing import Any

from django.db import transaction
from django.dispatch import receiver

from accounts.signals import access_changed
from games.services import runtime


def user_group(user_id: int) -> str:
    return f"user.{user_id}"


def club_group(club_id: int) -> str:
    return f"club.{club_id}"


def table_group(table_id: str) -> str:
    return f"news.{table_id}"


def followers_group(key: str) -> str:
    return f"followers.{key}"


def tell_followers(key: str, topic: str) -> None:
    """Nudges the pages that have `data-follows` with this key. Anybody who knows the key may follow it."""
    _tell(followers_group(key), topic)


def tell_table(table_id: str, topic: str) -> None:
    _tell(table_group(table_id), topic)


def tell_of_line(table_id: str, message_id: int) -> None:
    """Not a nudge: each web process renders the line of chat, and sends it to its readers there."""
    transaction.on_commit(partial(runtime.publish, table_group(table_id), {"type": "said", "id": message_id}))


def tell_user(user_id: int, topic: str) -> None:
    _tell(user_group(user_id), topic)


def tell_club(club_id: int, topic: str) -> None:
    _tell(club_group(club_id), topic)


@receiver(access_changed)
def recheck_sockets(user_id: int, **kwargs: Any) -> None:
    runtime.publish(user_group(user_id), {"type": "recheck"})


def _tell(group: str, topic: str) -> None:
    transaction.on_commit(partial(runtime.publish, group, {"type": "news", "topic": topic}))
