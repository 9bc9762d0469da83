from typing import Any, ClassVar

from django.contrib.auth import models as auth
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.names import GUEST_MARK, check_spelling, tidy
from accounts.text import clean_address, name_key, readable_address

DELETED_NAME = "Deleted player"


class NameKeyField(models.TextField[str, str]):
    """Follows the name, in bulk inserts too."""

    def pre_save(self, model_instance: Any, add: bool) -> str:
        model_instance.name_key = name_key(model_instance.username)
        return model_instance.name_key


class SeenBy(models.TextChoices):
    """Who may see that a player is online."""

    FRIENDS = "friends", gettext_lazy("Only my friends")
    EVERYBODY = "everybody", gettext_lazy("Everybody")
    NOBODY = "nobody", gettext_lazy("Nobody")


class UserManager(auth.UserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        if user := self.with_name_like(username or "", self.filter(is_guest=False)):
            return user
        raise self.model.DoesNotExist

    @staticmethod
    def with_name_like(typed: str, among: models.QuerySet["User"]) -> "User | None":
        """For a login, where the password says who is meant. Elsewhere, use `search.player_named`."""
        # 0.1 took the apostrophe ʼ for a letter, so two of its names may differ only in their apostrophes.
        exact, tidied = name_key(typed), name_key(tidy(typed))
        return (
            among.filter(name_key__in=[exact, tidied])
            .order_by(models.Case(models.When(name_key=exact, then=0), default=1))
            .first()
        )

    def mark_namesakes(self, key: str) -> bool:
        """Notes on the guests with this name key whether a registered player has it too, and returns that."""
        is_registered = self.filter(name_key=key, is_guest=False).exists()
        self.filter(name_key=key, is_guest=True, has_namesake=not is_registered).update(has_namesake=is_registered)
        return is_registered

    @classmethod
    def normalize_email(cls, email: str | None) -> str:
        return clean_address(email or "")


class User(auth.AbstractUser):
    """A player. A guest is one without a password, and a deleted account stays as a row without a name.

    Only registered players' names are unique. Show a user by `str`, which marks a guest who could pass for one.
    """

    username = models.CharField(gettext_lazy("name"), max_length=40, db_index=True, validators=[check_spelling])
    name_key = NameKeyField(db_index=True, editable=False)
    is_guest = models.BooleanField(default=False)
    has_namesake = models.BooleanField(default=False, editable=False)  # a guest with a registered player's name
    is_sample = models.BooleanField(default=False, help_text="Made by nertz demo.")
    has_played = models.BooleanField(default=False, help_text="Guests who never played expire.")
    family_mode = models.BooleanField(default=False, help_text="Quick phrases only: no free text is shown or sent.")
    family_pin = models.CharField(max_length=128, blank=True, editable=False)  # a hash; empty unless it is locked
    seen_by = models.CharField("seen online by", max_length=10, choices=SeenBy, default=SeenBy.FRIENDS.value)
    preferences = models.JSONField(default=dict, blank=True)
    language = models.CharField(max_length=10, blank=True, help_text="As chosen. Empty follows the browser.")
    browser_language = models.CharField(max_length=10, default="en", editable=False)  # at their last visit, for mail
    deleted_at = models.DateTimeField(null=True, blank=True, editable=False)
    # The account that a guest's browser logged in to, until it says whether the guest's games are its own.
    offered_to = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, editable=False, related_name="+")
    merged_into = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, editable=False, related_name="+")
    access_changed_at = models.DateTimeField(null=True, blank=True, editable=False)

    objects: ClassVar[UserManager] = UserManager()

    class Meta:
        verbose_name = "user"
        verbose_name_plural = "users"
        constraints = [
            models.UniqueConstraint(fields=["name_key"], condition=models.Q(is_guest=False), name="one_account_a_name")
        ]

    def __str__(self) -> str:
        if self.is_deleted:
            return DELETED_NAME
        return f"{self.username} {GUEST_MARK}" if self.is_guest and self.has_namesake else self.username

    def save(self, **options: Any) -> None:
        fields = options.get("update_fields")
        if "username" in (fields or ()):
            options["update_fields"] = {*options["update_fields"], "name_key"}
        super().save(**options)
        if fields is None or "username" in fields:
            self.has_namesake = User.objects.mark_namesakes(self.name_key) and self.is_guest

    @classmethod
    def normalize_username(cls, username: Any) -> Any:
        return tidy(username) if isinstance(username, str) else username

    @property
    def shown_name(self) -> str:
        """The same as `str`, in the reader's language. What is stored uses `str`, which is always English."""
        if self.is_deleted:
            return _("Deleted player")
        if self.is_guest and self.has_namesake:
            return f"{self.username} {_(GUEST_MARK)}"
        return self.username

    @property
    def readable_email(self) -> str:
        return readable_address(self.email)

    @property
    def is_deleted(self) -> bool:
        return self.deleted_at is not None


class FormerName(models.Model):
    """A name that a moderator reset. It still logs its player in, who may not know their new one."""

    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="former_names")
    key = models.TextField(db_index=True)
    as_guest = models.BooleanField(default=False, help_text="Guests share names, so others may still have it.")
    reset_at = models.DateTimeField(auto_now=True)
    forgiven = models.BooleanField(default=False, help_text="Its player may take it again.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "key"], name="each_former_name_once")]

    def __str__(self) -> str:
        return self.key


class Block(models.Model):
    blocker = models.ForeignKey(User, on_delete=models.CASCADE, related_name="blocks")
    blocked = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["blocker", "blocked"], name="one_block_a_pair"),
            models.CheckConstraint(condition=~models.Q(blocker=models.F("blocked")), name="nobody_blocks_themselves"),
        ]

    def __str__(self) -> str:
        return f"{self.blocker} blocks {self.blocked}"


class Friendship(models.Model):
    """One direction of a friendship. There is always a row for the other direction too."""

    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+", db_index=False)
    friend = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+")
    since = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["user", "friend"], name="each_friend_once"),
            models.CheckConstraint(condition=~models.Q(user=models.F("friend")), name="nobody_befriends_themselves"),
        ]

    def __str__(self) -> str:
        return f"{self.friend} is a friend of {self.user}"


class FriendRequest(models.Model):
    """It outlasts a no and a cancellation, so that asking again can't be used to pester."""

    sender = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+", db_index=False)
    receiver = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+")
    changed_at = models.DateTimeField(default=timezone.now, db_index=True)
    canceled = models.BooleanField(default=False)
    declined = models.BooleanField(default=False, help_text="Its sender is never told.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["sender", "receiver"], name="one_friend_request_a_pair")]

    def __str__(self) -> str:
        return f"{self.sender} asks {self.receiver}"


class QueuedMail(models.Model):
    """A mail that no mail server has taken yet."""

    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+")
    address = models.EmailField()
    subject = models.TextField()
    body = models.TextField()
    headers = models.JSONField(default=dict)
    tries = models.PositiveSmallIntegerField(default=0)
    due_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return self.subject


class SiteSettings(models.Model):
    """What an administrator can change while the site runs. There is one row."""

    registration_open = models.BooleanField(default=True)
    notice = models.CharField(max_length=300, blank=True, help_text="Shown at the top of every page.")

    class Meta:
        verbose_name_plural = "site settings"

    def __str__(self) -> str:
        return "Site settings"

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.pk = 1
        super().save(*args, **kwargs)

    @classmethod
    def current(cls) -> "SiteSettings":
        return cls.objects.first() or cls()
