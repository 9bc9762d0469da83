from typing import Any

from django.db import models
from django.urls import reverse
from django_scopes import ScopedManager, ScopeError, get_scope

DEFAULT_SLUG = "main"


class Club(models.Model):
    slug = models.SlugField(unique=True)
    name = models.CharField(max_length=60)

    def __str__(self) -> str:
        return self.name

    @property
    def is_default(self) -> bool:
        return self.slug == DEFAULT_SLUG

    def url(self, route: str, *args: object) -> str:
        """The address of one of this club's pages."""
        return reverse(route, args=args if self.is_default else (self.slug, *args))


class ClubOwned(models.Model):
    """A row that belongs to one club, and can be read or written only in that club's scope."""

    club = models.ForeignKey(Club, on_delete=models.CASCADE, related_name="+")

    objects = ScopedManager(club="club")

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        scope = get_scope()
        if scope.get("_enabled", True) and scope.get("club") != self.club:
            raise ScopeError(f"{type(self).__name__} saved outside its club's scope")
        super().save(*args, **kwargs)
