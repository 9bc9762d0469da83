"""What a player is told while they are away. The inbox is site-wide, like the account."""

from django.conf import settings
from django.db import models


class Notice(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    # Not part of the text, so that a new name or a deleted account shows.
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, related_name="+")
    text = models.CharField(max_length=300, help_text="Any {actor} in it stands for that player’s name.")
    path = models.CharField(max_length=200)
    deadline = models.DateTimeField(null=True, blank=True)
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)
    read = models.BooleanField(default=False)

    class Meta:
        ordering = ["-id"]
        indexes = [models.Index(fields=["user", "read"])]

    def __str__(self) -> str:
        return self.text.replace("{actor}", str(self.actor), 1) if self.actor else self.text


class Subscription(models.Model):
    """A player who has asked for their notices by e-mail too."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    time_zone = models.CharField(max_length=64)
    origin = models.CharField(max_length=300, help_text="Where they reached the site, for when NERTZ_URL is not set.")

    def __str__(self) -> str:
        return f"Mail for {self.user}"
