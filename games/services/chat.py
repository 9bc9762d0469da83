"""Table chat: who may say what, and who is shown it."""

from collections.abc import Collection
from datetime import datetime, timedelta
from functools import cache
from itertools import islice
from typing import Any

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import ValidationError
from django.db.models import Q
from django.dispatch import receiver
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.formats import number_format
from django.utils.translation import gettext as _

from accounts.limits import allow
from accounts.merging import move
from accounts.models import Block, User
from accounts.signals import account_deleted, collect_data, guest_merged
from accounts.text import clean_line
from clubs.permissions import Visitor, why_cannot_chat, why_kept_from_strangers
from clubs.scope import all_clubs
from games.kinds import Chat
from games.models import RoomMember, Table, TableSeat
from games.models.chat import MAX_LENGTH, Message, Phrase
from games.services import news
from games.services.access import is_for_members_only, is_open_to, is_seated

MESSAGES, IN_SECONDS = 5, 10
SHOWN = 50
LOOKED_THROUGH = 200  # for those that a reader is shown


def why_silent(table: Table, user: Visitor) -> str | None:
    """A sentence for somebody who may not say anything here."""
    if not table.kind.has_chat:
        return _("This table has no chat.")
    if _is_for_players_only(table) and not is_seated(table, user):
        return _("This table has closed. Only its players can read its chat.")
    if table.kind.chat is Chat.PLAYERS and not is_seated(table, user):
        return _("Only the players chat at this table.")
    if not isinstance(user, User):
        return _("Take a seat, or log in, to chat.")
    if reason := why_cannot_chat(user, table.club):
        return reason
    if table.admits_strangers and (reason := why_kept_from_strangers(user, table.club)):
        return reason
    if user.pk in table.barred or not (is_seated(table, user) or is_open_to(table, user)):
        return _("You can only watch this table.")
    return None


def why_phrases_only(table: Table, user: Visitor) -> str | None:
    """A sentence for somebody who neither sends free text here nor is shown any."""
    if table.club.family_mode:
        return _("This club is in family mode: quick phrases only.")
    if isinstance(user, User) and user.family_mode:
        return _("You are in family mode: quick phrases only.")
    if table.admits_strangers and not _is_registered(user):
        return _("At public tables, guests see and send quick phrases only.")
    return None


def say(table: Table, user: Visitor, *, text: str = "", phrase: str = "") -> Message:
    if reason := why_silent(table, user) or (not phrase and why_phrases_only(table, user)):
        raise ValidationError(reason)
    assert isinstance(user, User)
    if phrase and phrase not in Phrase.values:
        raise ValidationError(_("That is not one of the quick phrases."))
    text = "" if phrase else _one_line(text)
    if not allow("chat", user.pk, MESSAGES, IN_SECONDS):
        raise ValidationError(
            _("You can send %(messages)s messages in %(seconds)s seconds. Wait a moment."),
            "too_fast",
            {"messages": MESSAGES, "seconds": IN_SECONDS},
        )
    if word := table.club.bad_word_in(text):
        raise ValidationError(
            _("“%(word)s” is not allowed here, so your message was not sent."), "bad_word", {"word": word}
        )
    message = Message.objects.create(club=table.club, table=table, author=user, text=text, phrase=phrase)
    news.tell_of_line(table.id, message.pk)
    return message


class Readers:
    """Who is shown which line, by the page and by the socket alike. It takes the same few queries for any crowd."""

    def __init__(self, table: Table, users: Collection[Visitor]) -> None:
        self._table = table
        self._seated = set(table.seats.exclude(user=None).values_list("user", flat=True))
        members = RoomMember.objects.filter(room=table.room_id).values_list("user", flat=True)
        self._let_in = {*self._seated, *members} if is_for_members_only(table) else None  # None for anybody
        blocks = Block.objects.filter(blocker__in=[user.pk for user in users if user.pk])
        self._blocks = set(blocks.values_list("blocker", "blocked"))

    def sees(self, user: Visitor, message: Message) -> bool:
        is_blocked = (user.pk, message.author_id) in self._blocks
        return self.was_said_to(user, message) and not is_blocked and self.may_read_words(user, message)

    def was_said_to(self, user: Visitor, message: Message) -> bool:
        """Whether they could be there when it was said. Nobody else learns even that it exists."""
        if message.readers is not None:
            return user.pk in message.readers
        if self._let_in is not None and user.pk not in self._let_in:
            return False
        club_was_opened = self._table.admits_strangers and not message.public
        return user.pk in self._seated or not (_is_for_players_only(self._table) or club_was_opened)

    def may_read_words(self, user: Visitor, message: Message) -> bool:
        """What was typed among strangers stays hidden from guests, even once the table is out of the lobby."""
        if message.phrase:
            return True
        return not why_phrases_only(self._table, user) and not (message.public and not _is_registered(user))


def speakers_heard_by(table: Table, user: Visitor) -> set[int]:
    readers = Readers(table, [user])
    latest = table.messages.order_by("-id")[:LOOKED_THROUGH]
    return {message.author_id for message in latest if readers.was_said_to(user, message)}


def keep_to_those_present(table: Table) -> None:
    """Keeps all that has been said from whoever comes later. Call it when the table is listed in the lobby."""
    seated = table.seats.exclude(user=None).values_list("user", flat=True)
    spoke = table.messages.values_list("author", flat=True)
    table.messages.filter(readers__isnull=True).update(readers=sorted({*seated, *spoke}))


def shown_to(table: Table, user: Visitor, muted: Collection[int]) -> list[Message]:
    """The latest messages, oldest first, without those of the `muted` authors."""
    messages = table.messages.filter(removed=False, created_at__gte=_oldest_kept()).exclude(author__in=muted)
    latest = messages.select_related("author").order_by("-id")[:LOOKED_THROUGH]
    readers = Readers(table, [user])
    return list(islice((message for message in latest if readers.sees(user, message)), SHOWN))[::-1]


def render_new(message_ids: Collection[int], visitors: Collection[Visitor]) -> dict[int | None, list[str]]:
    """These lines of one table as HTML, by the id of each visitor. None stands for all who are not logged in."""
    messages = Message.objects.filter(id__in=message_ids, removed=False)
    messages = messages.select_related("author", "table__club", "table__room")
    if not messages:
        return {}
    table = messages[0].table
    # Read again, since a socket's copy may be from before its user turned family mode on.
    users: list[Visitor] = [
        AnonymousUser(),
        *User.objects.filter(pk__in=[visitor.pk for visitor in visitors if visitor.pk]),
    ]
    readers = Readers(table, users)

    @cache
    def html(message: Message, is_own: bool) -> str:
        context = {"table": table, "line": message, "user": message.author if is_own else None}
        return render_to_string("games/room/chat_line.html", context).strip()

    return {
        user.pk: [html(message, message.author_id == user.pk) for message in messages if readers.sees(user, message)]
        for user in users
    }


def forget_old() -> None:
    with all_clubs():
        Message.objects.filter(created_at__lt=_oldest_kept()).delete()


@receiver(account_deleted)
def forget_author(user: User, **kwargs: Any) -> None:
    with all_clubs():
        Message.objects.filter(author=user).delete()


@receiver(guest_merged)
def merge_chat(guest: User, user: User, **kwargs: Any) -> None:
    with all_clubs():
        # Their seats may be the account's already.
        sat_at = TableSeat.objects.filter(user__in=[guest, user]).values("table")
        spoke_at = Message.objects.filter(author=guest).values("table")
        for message in Message.objects.filter(Q(table__in=sat_at) | Q(table__in=spoke_at), readers__isnull=False):
            if guest.pk in message.readers:
                message.readers.append(user.pk)
                message.save(update_fields=["readers"])
    move(Message, "author", guest, user)


@receiver(collect_data)
def chat_data(user: User, **kwargs: Any) -> dict[str, Any]:
    with all_clubs():
        said = Message.objects.filter(author=user)
        return {"chat": [{"table": line.table_id, "said": line.words, "when": line.created_at} for line in said]}


def _is_for_players_only(table: Table) -> bool:
    """A finished match is shared by the same id, so from then on having the link proves no invitation."""
    return not table.is_running and not table.is_public


def _is_registered(user: Visitor) -> bool:
    return isinstance(user, User) and not user.is_guest


def _one_line(text: str) -> str:
    line = clean_line(text)
    if len(line) > MAX_LENGTH:
        raise ValidationError(
            _("A message can have %(most)s characters, and this one has %(length)s."),
            "too_long",
            {"most": MAX_LENGTH, "length": number_format(len(text.strip()), force_grouping=True)},
        )
    if not line:
        raise ValidationError(_("Type a message first."))
    return line


def _oldest_kept() -> datetime:
    return timezone.now() - timedelta(days=settings.CHAT_DAYS)
