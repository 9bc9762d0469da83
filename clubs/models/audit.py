from typing import Any, NoReturn

from django.conf import settings
from django.db import models

from clubs.models.club import Club, ClubOwnedManager, check_scope


class AppendOnlyError(Exception):
    """Something tried to change or delete an entry of the audit log."""


class AppendOnlyQuerySet(models.QuerySet):
    def update(self, **kwargs: Any) -> NoReturn:
        raise AppendOnlyError

    def delete(self) -> NoReturn:
        raise AppendOnlyError


class AuditManager(ClubOwnedManager["AuditEntry"]):
    _queryset_class = AppendOnlyQuerySet


class AuditEntry(models.Model):
    """One act of a moderator, owner or administrator. Without a club, it concerns the whole site.

    People are referred to and never named in the text, so that deleting an account takes the name out of the log.
    """

    club = models.ForeignKey(Club, null=True, on_delete=models.CASCADE, related_name="+")
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.SET_NULL, related_name="+")
    code = models.CharField(max_length=40, blank=True, help_text="Empty for an action that was given as plain text.")
    params = models.JSONField(default=dict, blank=True)
    action = models.CharField(max_length=60, help_text="The code’s wording, as it was then.")
    target = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.SET_NULL, related_name="+")
    detail = models.TextField(blank=True)
    created = models.DateTimeField(auto_now_add=True)

    objects = AuditManager()

    class Meta:
        ordering = ["-id"]
        verbose_name_plural = "audit entries"

    def __str__(self) -> str:
        return self.action

    def save(self, *args: Any, **kwargs: Any) -> None:
        if self.pk is not None:
            raise AppendOnlyError
        check_scope(self)
        super().save(*args, **kwargs)

    def delete(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise AppendOnlyError
