from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar
from zoneinfo import ZoneInfo

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django_scopes import ScopedManager, ScopeError, get_scope

from accounts.text import split_list
from accounts.words import bad_word

DEFAULT_SLUG = "main"
DEFAULT_NAME = "Nertz"
NOTICE_LENGTH = 500


class Accent(models.TextChoices):
    """The colors of felt in tokens.css, each dark enough for the text on it."""

    GREEN = "green", _("Green")
    TEAL = "teal", _("Teal")
    BLUE = "blue", _("Blue")
    INDIGO = "indigo", _("Indigo")
    PLUM = "plum", _("Plum")
    WINE = "wine", _("Wine")
    WALNUT = "walnut", _("Walnut")
    SLATE = "slate", _("Slate")


class Joining(models.TextChoices):
    OPEN = "open", _("Open to join")
    REQUEST = "request", _("Join on request")
    INVITE = "invite", _("By invitation")


def sprint_rules() -> dict[str, int]:
    return {"target": 50}


class Club(models.Model):
    slug = models.SlugField(unique=True)
    name = models.CharField(max_length=60)
    description = models.TextField(max_length=500, blank=True)
    notice = models.TextField(max_length=NOTICE_LENGTH, blank=True, help_text="Pinned to its home page by its staff.")
    notice_at = models.DateTimeField(null=True, blank=True, editable=False)
    accent = models.CharField(max_length=10, choices=Accent, default=Accent.GREEN.value)
    time_zone = models.CharField(max_length=64, default="UTC")
    listed = models.BooleanField(default=True)
    joining = models.CharField(max_length=10, choices=Joining, default=Joining.OPEN.value)
    # The house rules that differ from Classic.
    default_rules = models.JSONField(default=dict, blank=True)
    ranked_rules = models.JSONField(default=sprint_rules, blank=True)
    family_mode = models.BooleanField(default=False)
    extra_words = models.TextField(max_length=5000, blank=True, help_text="Words to filter, one on each line.")
    allowed_words = models.TextField(max_length=5000, blank=True, help_text="Words to let through, one on each line.")
    closed = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    @property
    def is_default(self) -> bool:
        return self.slug == DEFAULT_SLUG

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    def bad_word_in(self, text: str) -> str | None:
        """A word that the site or this club stops, and that this club does not allow."""
        return bad_word(text, split_list(self.extra_words), split_list(self.allowed_words))

    def url(self, route: str, *args: object) -> str:
        """The address of one of this club's pages."""
        return reverse(route, args=args if self.is_default else (self.slug, *args))


def check_scope(row: Any) -> None:
    """django-scopes guards only reads; this guards a write."""
    scope = get_scope()
    if scope.get("_enabled", True) and (scope.get("club") is None or scope["club"].pk != row.club_id):
        raise ScopeError(f"{type(row).__name__} written outside its club's scope")


if TYPE_CHECKING:
    from django.db.models import Manager as InScope
else:  # django-scopes makes its manager's class at run time, out of mypy's sight.
    InScope = type(ScopedManager(club="club"))

Row = TypeVar("Row", bound=models.Model)


class ClubOwnedManager(InScope[Row]):
    def bulk_create(self, objs: Iterable[Row], *args: Any, **kwargs: Any) -> list[Row]:
        rows = list(objs)
        for row in rows:
            check_scope(row)
        return super().bulk_create(rows, *args, **kwargs)


class Scoped(models.Model):
    """A row that can be read or written only in the scope of its `club`."""

    objects: ClassVar[ClubOwnedManager[Self]] = ClubOwnedManager()

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        check_scope(self)
        super().save(*args, **kwargs)

    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        check_scope(self)
        return super().delete(*args, **kwargs)


class ClubOwned(Scoped):
    """A row that belongs to one club."""

    club = models.ForeignKey(Club, on_delete=models.CASCADE, related_name="+")

    class Meta:
        abstract = True


class SiteOrClubOwned(Scoped):
    """Like `ClubOwned`, but a row without a club concerns the whole site, and is in no club's scope."""

    club = models.ForeignKey(Club, models.CASCADE, null=True, blank=True, related_name="+")

    class Meta:
        abstract = True
